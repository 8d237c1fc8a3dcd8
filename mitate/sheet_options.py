"""The arguments that `calibrate` and `replay` share for a sheet of recorded people."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

_PANEL = "Reading the sheet"


class RatingNumbers(StrEnum):
    POINTS = "points"
    FROM_0 = "from-0"
    FROM_1 = "from-1"


Responses = Annotated[
    Path, typer.Argument(metavar="RESPONSES", help="A sheet with a row a person and a column an item.")
]
Missing = Annotated[
    list[str] | None,
    typer.Option(
        "--missing", help="A code that means no answer, such as 9. Repeatable.", rich_help_panel=_PANEL
    ),
]
Ratings = Annotated[
    RatingNumbers | None,
    typer.Option(
        "--ratings",
        help="What a number in a rating's column is: its points, or the choice's position.",
        rich_help_panel=_PANEL,
    ),
]
ByPosition = Annotated[
    bool,
    typer.Option(
        "--by-position", help="Match columns to the test's items by order, not id.", rich_help_panel=_PANEL
    ),
]
LevelColumn = Annotated[
    str | None,
    typer.Option(
        "--level-column", help="The column of known levels, if not headed `level`.", rich_help_panel=_PANEL
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
