"""`mitate plan`: solve a test and show how well it does."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from mitate.options import Cost, MaxQuestions, MeanQuestions, Questions, Seed, refuse_overwriting, with_length
from mitate.sheet_options import AsJson

app = typer.Typer()

_BUDGET, _PICTURES = "Budget", "Pictures"
_LINES_OF_TREE = 16
_ENDS_IN_PICTURE = 28


@app.command()
def plan(
    test: Annotated[str, typer.Argument(metavar="TEST", help="A bundled test's name, or a file.")],
    after: Annotated[
        str | None, typer.Option(help="Answers so far, like e5=1,e8=0; e3= is a declined item.")
    ] = None,
    questions: Questions = None,
    max_questions: MaxQuestions = None,
    cost: Cost = None,
    mean_questions: MeanQuestions = None,
    seconds: Annotated[
        int, typer.Option(min=1, max=86_400, help="The time allowed for the plan.", rich_help_panel=_BUDGET)
    ] = 60,
    memory: Annotated[
        int, typer.Option(min=100, max=10**7, help="The memory allowed, in MB.", rich_help_panel=_BUDGET)
    ] = 3000,
    prices: Annotated[
        bool, typer.Option(help="Plan again without each rule, to show its price.", rich_help_panel=_BUDGET)
    ] = True,
    tree: Annotated[
        Path | None, typer.Option(help="Draw the policy in this PNG file.", rich_help_panel=_PICTURES)
    ] = None,
    curve: Annotated[
        Path | None,
        typer.Option(help="Draw error against length in this PNG file.", rich_help_panel=_PICTURES),
    ] = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Solve a test and show how well it does."""
    from config.errors import InputError, fault
    from config.modelling import build_model
    from config.readers import load_exam
    from engine import tradeoffs
    from engine.planner import make_plan
    from engine.policy import Policy
    from engine.tree import policy_tree
    from mitate.plan.answers import parse_answers
    from mitate.plan.report import describe, summary

    for picture in filter(None, (tree, curve)):
        refuse_overwriting(picture, Path(test))
        if picture.suffix.lower() != ".png":
            raise InputError(fault("planning.picture_kind", source=str(picture)))
    reading = load_exam(test)
    for skipped in reading.skipped:
        typer.echo(f"Skipped: {skipped.describe()}", err=True)
    exam = with_length(reading.exam, questions, max_questions, cost, mean_questions)
    model = build_model(exam)
    answers = None if after is None else parse_answers(exam, after)
    seed, size = seed or 0, memory * 1e6

    with _progress_bar("Planning") as progress:
        solution = make_plan(model, seconds=seconds, memory=size, seed=seed, after=answers, progress=progress)
    policy = Policy(model, solution.plan)
    priced = []
    if prices and answers is None:
        with _progress_bar("Pricing the rules") as progress:
            priced = tradeoffs.prices(
                model, solution, seconds=seconds, memory=size, seed=seed, progress=progress
            )
    if tree:
        from mitate.plan.pictures import tree_picture

        tree.write_bytes(tree_picture(exam, policy_tree(policy, _ENDS_IN_PICTURE, answers or {}, seed)))
    if curve:
        from mitate.plan.pictures import curve_picture

        longest = max(8, round(2.5 * solution.expected_questions))
        with _progress_bar("Planning other lengths") as progress:
            curves = tradeoffs.curves(
                model, longest, seconds=seconds, memory=size, seed=seed, progress=progress
            )
        curve.write_bytes(curve_picture(exam, curves, solution))

    fields = summary(exam, policy, solution, priced, answers, seed)
    if as_json:
        print(json.dumps(fields, ensure_ascii=False, allow_nan=False))
    else:
        print(describe(exam, fields, policy_tree(policy, _LINES_OF_TREE, answers or {}, seed)))


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=1)
        yield lambda done: bar.update(task, completed=done)
