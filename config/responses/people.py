"""The people of a response sheet, as a replay takes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from config.errors import Fault, InputError, fault
from config.exam import Exam
from config.levels import has_bands
from config.responses.cells import Ratings
from config.responses.form import columns_in_order
from config.responses.sheet import ResponseSheet, listing, match_columns, read_levels, read_outcomes
from engine.arrays import Ints
from engine.calibration.mixture import MISSING


@dataclass(frozen=True)
class People:
    outcomes: Ints
    levels: Ints | None
    """Known levels, if the sheet has them."""
    labels: Sequence[str] | None
    """The first column, if it is no item: most likely ids or names."""
    notices: list[Fault]


def read_people(
    sheet: ResponseSheet,
    exam: Exam,
    by_position: bool = False,
    level_heading: str | None = None,
    ratings: Ratings | None = None,
) -> People:
    columns = columns_in_order(sheet, exam) if by_position else match_columns(sheet, exam)
    if absent := [item.id for item, column in zip(exam.items, columns, strict=True) if column is None]:
        raise InputError(sheet.table.fault("responses.items_without_column", None, ids=listing(absent)))
    recorded = read_outcomes(sheet, exam, columns, ratings)
    outcomes, notices = recorded.outcomes, recorded.notices

    # Bands are judged against the full form, unless a column is named.
    level_column = sheet.level_column(level_heading) if level_heading or not has_bands(exam) else None
    levels = None if level_column is None else read_levels(sheet, exam, level_column)
    labels = None if 0 in (*columns, level_column) else sheet.columns[0]
    if len(columns) == len(sheet.columns) and sheet.table.empty_rows:
        # With no column of names, a row of blanks is someone who declined everything.
        before = np.searchsorted([row.number for row in sheet.table.rows], sheet.table.empty_rows)
        outcomes = np.insert(outcomes, before, MISSING, axis=0)
        notices = [*notices, fault("responses.empty_rows", count=len(before))]
    return People(outcomes, levels, labels, notices)
