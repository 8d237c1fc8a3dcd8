"""`mitate replay`: give a test to recorded people."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mitate.options import Cost, MaxQuestions, MeanQuestions, Questions, Seed, refuse_overwriting, with_length
from mitate.sheet_options import AsJson, ByPosition, LevelColumn, Missing, Ratings, Responses

if TYPE_CHECKING:
    from config.exam import Exam
    from config.responses.people import People
    from engine.arrays import Ints
    from engine.replay import Replay

app = typer.Typer()


@app.command()
def replay(
    test: Annotated[str, typer.Argument(metavar="TEST", help="A bundled test's name, or a file.")],
    responses: Responses,
    out: Annotated[Path | None, typer.Option(help="Write a row for each person: .csv or .xlsx.")] = None,
    questions: Questions = None,
    max_questions: MaxQuestions = None,
    cost: Cost = None,
    mean_questions: MeanQuestions = None,
    by_position: ByPosition = False,
    level_column: LevelColumn = None,
    missing: Missing = None,
    ratings: Ratings = None,
    seconds: Annotated[float, typer.Option(min=0, max=86_400, help="The time allowed for planning.")] = 30,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Give a test to recorded people."""
    from config.modelling import build_model
    from config.planning import plan_exam
    from config.readers import load_exam
    from config.responses.people import read_people
    from config.responses.sheet import ResponseSheet
    from engine import replay as engine
    from engine.policy import Policy

    refuse_overwriting(out, responses, Path(test))
    reading = load_exam(test)
    for skipped in reading.skipped:
        typer.echo(f"Skipped: {skipped.describe()}", err=True)
    exam = with_length(reading.exam, questions, max_questions, cost, mean_questions)
    model = build_model(exam)
    sheet = ResponseSheet.read(responses, missing or ())
    people = read_people(sheet, exam, by_position, level_column, ratings.value if ratings else None)

    plan = None if model.asks_everything else plan_exam(exam, seconds=seconds, seed=seed or 0).plan
    given = engine.replay(Policy(model, plan), people.outcomes, seed or 0)
    truth = engine.full_form_levels(model, people.outcomes) if people.levels is None else people.levels
    if out is not None:
        _write_rows(out, exam, people, given, truth)
    summary = _summary(exam, people, given, truth)
    print(json.dumps(summary) if as_json else _report(summary))


def _write_rows(out: Path, exam: "Exam", people: "People", given: "Replay", truth: "Ints") -> None:
    from config.modelling import levels_of
    from config.sheets import Cell, save_table
    from engine.model import UNASKED

    names = [level.name for level in levels_of(exam)]
    columns: dict[str, list[Cell]] = {
        "questions": given.questions.tolist(),
        "level": [names[level] for level in given.levels],
        "level_index": given.levels.tolist(),
        "confidence": given.confidence.round(6).tolist(),
        "true_level": [names[level] if level >= 0 else None for level in truth],
        "asked": [
            " ".join(item.id for item, seen in zip(exam.items, row, strict=True) if seen != UNASKED)
            for row in given.seen.tolist()
        ],
    }
    if people.labels is not None:
        columns["person"] = list(people.labels)
    save_table(out, list(columns), zip(*columns.values(), strict=True))


def _summary(exam: "Exam", people: "People", given: "Replay", truth: "Ints") -> dict[str, Any]:
    from config.modelling import is_provisional, levels_of
    from engine.replay import agreement, agreement_by_thirds

    found = agreement(given.levels, given.confidence, truth)
    return {
        "people": len(truth),
        "items": len(exam.items),
        "mean_questions": float(given.questions.mean()),
        "most_questions": int(given.questions.max()),
        "mean_confidence": float(given.confidence.mean()),
        "levels": {level.name: int((given.levels == at).sum()) for at, level in enumerate(levels_of(exam))},
        "compared_with": "the full form" if people.levels is None else "the known level",
        "agreement": asdict(found) if found else None,
        "thirds": [asdict(third) for third in agreement_by_thirds(given.levels, given.confidence, truth)],
        "provisional": is_provisional(exam),
        "notices": [notice.describe() for notice in people.notices],
    }


def _report(summary: dict[str, Any]) -> str:
    provisional = " (provisional)" if summary["provisional"] else ""
    saved = 1 - summary["mean_questions"] / summary["items"]
    lines = [
        *summary["notices"],
        f"People: {summary['people']:,}",
        f"Questions: {summary['mean_questions']:.2f} of {summary['items']} on average ({saved:.0%} saved),"
        f" {summary['most_questions']} at most",
        "Levels: " + "; ".join(f"{name}: {count:,}" for name, count in summary["levels"].items()),
        f"Mean confidence: {summary['mean_confidence']:.2%}{provisional}",
    ]
    if found := summary["agreement"]:
        thirds = "; ".join(f"{third['stated']:.1%} / {third['observed']:.1%}" for third in summary["thirds"])
        lines += [
            f"Agreement with {summary['compared_with']}: {found['observed']:.2%} of {found['people']:,}"
            f" (named too low: {found['too_low']:.2%}; too high: {found['too_high']:.2%})",
            f"Stated / observed, from the least sure third to the surest: {thirds}",
        ]
    return "\n".join(lines)
