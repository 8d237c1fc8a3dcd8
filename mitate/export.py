"""`mitate export`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.reports.export import export_files
from mitate.stored_results import OutputLanguage, StoredTest, write_results

app = typer.Typer()


@app.command()
def export(
    test: StoredTest = None,
    out: Annotated[
        Path | None, typer.Option(help="An .xlsx or .csv file; named after the test by default.")
    ] = None,
    language: OutputLanguage = None,
) -> None:
    """Write a test's results: a row for each student, and every answer and essay."""
    write_results("export", test, out, language, ("xlsx", "csv"), export_files)
