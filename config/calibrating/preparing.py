"""From a sheet, and perhaps a test, to what a calibration takes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from config.calibrating.cuts import with_cuts, with_known_levels
from config.errors import InputError, fault
from config.exam import Exam
from config.levels import levels_of
from config.responses.cells import Ratings
from config.responses.form import columns_in_order, infer_form
from config.responses.sheet import Recorded, ResponseSheet, listing, match_columns, read_levels, read_outcomes
from engine.arrays import Ints


def prepare(
    sheet: ResponseSheet,
    exam: Exam | None,
    *,
    title: str = "",
    cuts: Sequence[int] | None = None,
    key: Mapping[str, str] | None = None,
    scale: tuple[int, ...] = (),
    by_position: bool = False,
    level_heading: str | None = None,
    ignored: Sequence[str] = (),
    ratings: Ratings | None = None,
) -> tuple[Exam, Recorded, Ints | None]:
    """The test to fit with its levels written out, the outcomes, and people's known levels if they count."""
    # A `level` column beside a test's own bands is most likely what those bands gave.
    has_own_cuts = exam is not None and any(level.from_total is not None for level in exam.levels)
    level_column = None if cuts or (has_own_cuts and not level_heading) else sheet.level_column(level_heading)
    not_items = {sheet.require(heading) for heading in ignored} | (
        {level_column} if level_column is not None else set()
    )

    columns: Sequence[int | None]
    if exam is None:
        form = infer_form(sheet, title, key, not_items, scale)
        exam, columns, notices = form.exam, form.columns, form.notices
    elif not exam.items:
        raise InputError(fault("measurement.no_items"))
    else:
        matched = columns_in_order(sheet, exam) if by_position else match_columns(sheet, exam)
        columns = [None if column in not_items else column for column in matched]
        absent = [item.id for item, column in zip(exam.items, columns, strict=True) if column is None]
        notices = [fault("responses.items_without_data", ids=listing(absent))] if absent else []
    recorded = read_outcomes(sheet, exam, columns, ratings or ("points" if scale else None))

    levels = None
    if cuts:
        exam = with_cuts(exam, cuts)
    elif level_column is not None and sheet.counts[level_column]:
        exam = with_known_levels(exam, sheet, level_column, recorded)
        levels = read_levels(sheet, exam, level_column)
        notices.append(fault("responses.levels_from_column", column=sheet.table.header[level_column]))
    exam = exam.model_copy(update={"levels": levels_of(exam)})
    return exam, replace(recorded, notices=[*notices, *recorded.notices]), levels
