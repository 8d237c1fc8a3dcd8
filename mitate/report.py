"""`mitate report`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.reports.class_report import class_report
from mitate.stored_results import OutputLanguage, StoredTest, write_results

app = typer.Typer()


@app.command()
def report(
    test: StoredTest = None,
    out: Annotated[Path | None, typer.Option(help="An .html file; named after the test by default.")] = None,
    language: OutputLanguage = None,
) -> None:
    """Write a test's class report, with item analysis, as one HTML file."""
    write_results(
        "report",
        test,
        out,
        language,
        ("html", "htm"),
        lambda cohort, voice, _: {"": class_report(cohort, voice)},
    )
