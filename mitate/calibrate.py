"""`mitate calibrate`: fit a test to recorded answers."""

import json
import re
from dataclasses import asdict
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mitate.options import Seed, refuse_overwriting
from mitate.sheet_options import AsJson, ByPosition, LevelColumn, Missing, Ratings, Responses

if TYPE_CHECKING:
    from config.calibrating.fitting import Calibration

app = typer.Typer()


def _parse_cuts(text: str) -> list[int]:
    """A total is whole, so a level that begins at 9.5 begins at 10."""
    from config.errors import InputError, fault
    from config.text import narrow, parse_number

    cuts = [parse_number(part) for part in narrow(text).replace(",", " ").split()]
    if not cuts or None in cuts:
        raise InputError(fault("calibration.bad_cuts", cuts=text))
    return [ceil(cut) for cut in cuts if cut is not None]


def _parse_scale(text: str) -> tuple[int, ...]:
    from config.errors import InputError, fault
    from config.limits import CHOICES

    ends = re.fullmatch(r"(-?\d{1,2})-(\d{1,2})", text.strip())
    scale = tuple(range(int(ends[1]), int(ends[2]) + 1)) if ends else ()
    if not 2 <= len(scale) <= CHOICES:
        raise InputError(fault("calibration.bad_scale", scale=text, limit=CHOICES))
    return scale


@app.command()
def calibrate(
    responses: Responses,
    out: Annotated[Path, typer.Option(help="The test file to write, ending in .toml.")],
    cuts: Annotated[
        str | None, typer.Option(help="The totals at which levels begin, such as 10,15.", metavar="10[,15]")
    ] = None,
    test: Annotated[str | None, typer.Option(help="Keep this test's wording, key and levels.")] = None,
    key: Annotated[Path | None, typer.Option(help="A sheet of item and key, to mark raw choices.")] = None,
    scale: Annotated[
        str | None, typer.Option(help="The ratings' range, if the sheet does not show it.", metavar="0-3")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(help="A column that is no item. Repeatable.")] = None,
    source: Annotated[str | None, typer.Option(help="Credit for the data, kept in the test.")] = None,
    by_position: ByPosition = False,
    level_column: LevelColumn = None,
    missing: Missing = None,
    ratings: Ratings = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Fit a test to recorded answers."""
    from config.calibrating import fitting
    from config.calibrating.preparing import prepare
    from config.errors import InputError, fault
    from config.readers import exam_faults, load_exam, write_toml
    from config.responses.key import read_key
    from config.responses.sheet import ResponseSheet

    refuse_overwriting(out, responses, key)
    if out.suffix.lower() != ".toml":
        raise InputError(fault("calibration.out_not_toml", source=str(out)))
    for one, other, both in (
        ("--key", "--test", key and test),
        ("--scale", "--test" if test else "--key", scale and (test or key)),
        ("--cuts", "--level-column", cuts and level_column),
    ):
        if both:
            raise InputError(fault("calibration.either_flag", one=one, other=other))

    reading = load_exam(test) if test else None
    if test and reading and reading.media and not out.parent.samefile(Path(test).parent):
        raise InputError(fault("calibration.out_away_from_media", source=str(out)))
    sheet = ResponseSheet.read(responses, missing or ())
    exam, recorded, levels = prepare(
        sheet,
        reading.exam if reading else None,
        title=out.stem,
        cuts=None if cuts is None else _parse_cuts(cuts),
        key=read_key(key) if key else None,
        scale=() if scale is None else _parse_scale(scale),
        by_position=by_position,
        level_heading=level_column,
        ignored=ignore or (),
        ratings=ratings.value if ratings else None,
    )
    if faults := exam_faults(exam):
        raise InputError(*faults)
    calibration = fitting.calibrate(
        exam, recorded.outcomes, recorded.chosen, source or responses.name, levels=levels, seed=seed or 0
    )
    out.write_text(write_toml(calibration.exam), encoding="utf-8")
    notices = [notice.describe() for notice in (*(reading.skipped if reading else ()), *recorded.notices)]
    print(json.dumps(_fields(calibration, notices)) if as_json else _report(calibration, notices, out))


def _fields(calibration: "Calibration", notices: list[str]) -> dict[str, object]:
    from config.modelling import is_provisional, levels_of

    return {
        **asdict(calibration.evidence),
        "items": [item.id for item in calibration.exam.items],
        "levels": [level.model_dump(include={"name", "from_total"}) for level in levels_of(calibration.exam)],
        "provisional": is_provisional(calibration.exam),
        "findings": [asdict(finding) | {"text": finding.describe()} for finding in calibration.findings],
        "discriminations": calibration.discriminations,
        "notices": notices,
    }


def _report(calibration: "Calibration", notices: list[str], out: Path) -> str:
    from config.catalogue import plain
    from config.levels import total_range
    from config.modelling import is_provisional, levels_of, stop_rule

    exam = calibration.exam
    levels = [
        level.name if level.from_total is None else f"{level.name} (from {level.from_total})"
        for level in levels_of(exam)
    ]
    lowest, highest = total_range(exam)
    lines = [
        *notices,
        f"{len(exam.items)} items, with totals from {lowest} to {highest}. Levels: {', '.join(levels)}.",
        *calibration.evidence.describe(),
        *([plain("en", "calibration.provisional")] if is_provisional(exam) else []),
    ]
    if calibration.findings:
        lines += ["", "Items to look at:", *(f"  {finding.describe()}" for finding in calibration.findings)]
    return "\n".join([*lines, "", f"Wrote {out}. {plain('en', f'calibration.stops_{stop_rule(exam)}')}"])
