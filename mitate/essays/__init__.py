"""`mitate essays`: train, run and evaluate essay scorers."""

import typer

from mitate.essays.choose import choose
from mitate.essays.evaluate import evaluate
from mitate.essays.explain import explain
from mitate.essays.score import score
from mitate.essays.train import train

app = typer.Typer(help="Train, run and evaluate essay scorers.", no_args_is_help=True)
app.command()(train)
app.command()(score)
app.command()(evaluate)
app.command("next")(choose)
app.command()(explain)
