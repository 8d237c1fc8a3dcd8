"""The levels that a calibration is asked for: at cuts of the total, or as a column names them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from config import limits
from config.catalogue import plain
from config.errors import InputError
from config.exam import Exam, Level
from config.levels import levels_of, outcome_points, total_range
from config.responses.sheet import Recorded, ResponseSheet
from config.sheets import fold, parse_number


def with_cuts(exam: Exam, cuts: Sequence[int]) -> Exam:
    """Levels that begin at these totals. The test's own names stay if it has as many levels."""
    starts = [total_range(exam)[0], *cuts]
    levels = exam.levels
    if len(levels) != len(starts):
        names = [
            plain(exam.language, "responses.band_below", end=cuts[0]),
            *(plain(exam.language, "responses.band_between", start=a, last=b - 1) for a, b in pairwise(cuts)),
            plain(exam.language, "responses.band_from", start=cuts[-1]),
        ]
        levels = tuple(Level(name=name) for name in names)
    parameters = exam.parameters
    return exam.model_copy(
        update={
            "levels": tuple(
                level.model_copy(update={"from_total": start})
                for level, start in zip(levels, starts, strict=True)
            ),
            "parameters": parameters
            and parameters.model_copy(update={"state_levels": None, "ability_cuts": None}),
        }
    )


def with_known_levels(exam: Exam, sheet: ResponseSheet, column: int, recorded: Recorded) -> Exam:
    """The levels that a column names: numbers in their own order, names by the points that people earned."""
    names = {fold(cell): cell for cell in reversed(sheet.counts[column])}
    if exam.levels or (exam.parameters and names.keys() <= {fold(level.name) for level in levels_of(exam)}):
        return exam
    if not 2 <= len(names) <= limits.LEVELS:
        raise InputError(
            sheet.table.fault(
                "responses.level_count",
                None,
                column=sheet.table.header[column],
                count=len(names),
                limit=limits.LEVELS,
            )
        )
    points = np.zeros(recorded.outcomes.shape)
    for index, item in enumerate(exam.items):
        points[:, index] = np.array([*outcome_points(item), 0])[recorded.outcomes[:, index]]
    cells = np.array([fold(cell) for cell in sheet.columns[column]])
    numbers = {name: parse_number(name) for name in names}

    def standing(name: str) -> float:
        if None not in numbers.values():
            return numbers[name] or 0
        return float(points[cells == name].sum() / max((recorded.outcomes[cells == name] >= 0).sum(), 1))

    levels = tuple(Level(name=names[name]) for name in sorted(names, key=standing))
    return exam.model_copy(update={"levels": levels, "parameters": None})
