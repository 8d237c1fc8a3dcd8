"""The arguments and options that the essay commands share."""

from pathlib import Path
from typing import Annotated

import typer

GradedSheet = Annotated[
    Path, typer.Argument(metavar="GRADED", help="A sheet with the columns text and grade: .csv or .xlsx.")
]
EssaySheetPath = Annotated[Path, typer.Argument(metavar="ESSAYS", help="A sheet with a text column.")]
ScorerPath = Annotated[Path, typer.Argument(metavar="SCORER", help="A file made by `essays train`.")]
ScaleText = Annotated[
    str | None,
    typer.Option("--scale", metavar="LOW-HIGH", help="By default 1-5, or as the grades require."),
]
EncoderName = Annotated[
    str | None, typer.Option("--encoder", metavar="NAME_OR_FOLDER", help="A Hugging Face model.")
]
MovedEncoder = Annotated[
    str | None, typer.Option("--encoder", metavar="FOLDER", help="Where the scorer's encoder is now.")
]
OnePrompt = Annotated[
    str | None, typer.Option("--prompt", metavar="ID", help="Treat every essay as an answer to this prompt.")
]
Cache = Annotated[bool, typer.Option(help="Keep essays' vectors in your cache folder, to encode each once.")]
