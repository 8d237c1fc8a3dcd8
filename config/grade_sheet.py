"""The sheet that an instructor fills in with grades and sends back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from config.errors import Fault, InputError, fault
from config.sheets import Row, Table, find_table, fold, parse_number, read_grids

_COLUMNS = {"id": ("essay id", "小論文ID"), "grade": ("評点",), "essay": ("本文",)}
# The sheet of names and scores that goes out beside those to fill in.
_READ_ONLY = {"flags": ("flagged because", "要確認の理由")}
_CODE = re.compile(r"#?([a-z0-9]{12})(?:/(-?\d{1,9}))?", re.ASCII)


def essay_code(essay_id: str, grade: int | None) -> str:
    """Names the essay and its grade when the sheet was made, so that an untouched row changes nothing.

    The `#` keeps a spreadsheet from reading an id as a number.
    """
    return f"#{essay_id}" if grade is None else f"#{essay_id}/{grade}"


@dataclass(frozen=True)
class KnownEssay:
    text: str
    scale: tuple[int, int]


@dataclass(frozen=True)
class Entry:
    essay: str
    grade: int | None
    was: int | None
    """The grade that the sheet was made with."""
    source: str
    row: int

    def fault(self, key: str, /, **values: int) -> Fault:
        return fault(key, source=self.source, row=self.row, **values)


def typed_grade(text: str) -> float | None:
    return parse_number(text.strip().removesuffix("点"))


def whole_grade(value: float, scale: tuple[int, int], source: str, row: int) -> int:
    if not (scale[0] <= value <= scale[1] and value == int(value)):
        low, high = scale
        raise InputError(
            fault("grade_sheet.off_scale", source=source, row=row, value=f"{value:g}", low=low, high=high)
        )
    return int(value)


def _entry(table: Table, row: Row, known: Mapping[str, KnownEssay], texts: set[str]) -> Entry:
    code = _CODE.fullmatch(fold(table.get(row, "id")))
    if code is None:
        raise InputError(table.fault("grade_sheet.no_id", row))
    if code[1] not in known:
        raise InputError(table.fault("grade_sheet.unknown", row))
    essay, text = known[code[1]], fold(table.get(row, "essay"))
    if text in texts and text != fold(essay.text):
        raise InputError(table.fault("grade_sheet.shuffled", row))
    value = typed_grade(table.get(row, "grade"))
    value = table.number(row, "grade") if value is None else value
    grade = None if value is None else whole_grade(value, essay.scale, table.source, row.number)
    return Entry(code[1], grade, None if code[2] is None else int(code[2]), table.source, row.number)


def read_grade_sheet(
    content: bytes, filename: str, known: Mapping[str, KnownEssay]
) -> tuple[list[Entry], list[Fault]]:
    """Every row of every sheet that has ids and grades is in an entry or a fault, or repeats an entry."""
    grids = read_grids(content, filename)
    tables = [table for grid in grids if (table := find_table(grid, _COLUMNS, ("id", "grade")))]
    if not tables:
        raise InputError(fault("grade_sheet.no_columns", source=filename))
    texts = {fold(essay.text) for essay in known.values()} - {""}
    rows: list[Entry] = []
    faults = [
        fault("grade_sheet.sheet_unread", source=grid.source)
        for grid in grids
        if not find_table(grid, _COLUMNS, ("id", "grade")) and not find_table(grid, _READ_ONLY, ("flags",))
    ]
    for table in tables:
        heading = table.header[table.columns["grade"]]
        if table.header.count(heading) > 1:
            raise InputError(table.fault("sheets.column_twice", None, column=heading))
        faults += table.overlong
        for row in table.rows:
            try:
                rows.append(_entry(table, row, known, texts))
            except InputError as error:
                faults += error.faults
    entries = []
    for _, group in groupby(sorted(rows, key=lambda entry: entry.essay), key=lambda entry: entry.essay):
        same = list(group)
        filled = [entry for entry in same if entry.grade is not None]
        if len({entry.grade for entry in filled}) > 1:
            faults += [entry.fault("grade_sheet.twice") for entry in filled]
        else:
            entries.append((filled or same)[0])
    return entries, faults
