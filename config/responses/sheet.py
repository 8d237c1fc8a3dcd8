"""A sheet of recorded people: a row a person, a column an item."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from config.errors import Fault, InputError, fault
from config.exam import Exam, Item
from config.levels import levels_of, outcome_points
from config.readers.reading import shown_id
from config.responses.cells import (
    AmbiguousRatings,
    Decision,
    Ratings,
    reading_of_questions,
    reading_of_ratings,
)
from config.sheets import Row, Table, fold, header_key, read_table
from config.text import is_blank
from engine.arrays import Ints
from engine.calibration.mixture import MISSING

_KEY_LABELS = frozenset({"key", "answerkey", "正解", "正答"})
_LEVEL_HEADINGS = frozenset({"level", "knownlevel", "truelevel", "レベル"})
_SUMMARY_LABEL = re.compile(
    r"(class|grand|item)?(totals?|sum|average|avg|mean)(score)?|(%|percent|total|number)correct"
    r"|max(imum)?(points|score|marks)|pointspossible|合計|総?計|平均[点値]?|正[答解](率|者?数)|配点|満点"
)
_MOST_FAULTS = 10


@dataclass(frozen=True)
class ResponseSheet:
    table: Table
    missing: Collection[str] = ()
    """Codes that stand for a blank in this sheet, such as 9."""
    key_row: Row | None = None
    """A row labelled as the key, as scanners write it."""
    summary_rows: Sequence[Row] = ()
    """Rows such as Total or Average, which are not people."""

    @classmethod
    def read(cls, path: Path, missing: Collection[str] = ()) -> Self:
        table = read_table(path)
        keys = [row for row in table.rows[:2] + table.rows[-1:] if header_key(row.cells[0]) in _KEY_LABELS]
        summaries = _summary_rows(table)
        not_people = {row.number for row in (*keys, *summaries)}
        table = replace(table, rows=[row for row in table.rows if row.number not in not_people])
        if not table.rows:
            raise InputError(table.fault("responses.no_people", None))
        return cls(table, {fold(code) for code in missing}, keys[0] if keys else None, summaries)

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*(row.cells for row in self.table.rows), strict=True))

    @cached_property
    def counts(self) -> list[Counter[str]]:
        """How often each column holds each text, blanks apart."""
        return [
            Counter({cell: count for cell, count in Counter(column).items() if not self._is_blank(cell)})
            for column in self.columns
        ]

    def find(self, heading: str) -> int | None:
        """The column with this heading; failing that, the one that differs only in case, width or spacing."""
        found = self._headings.get(heading) or self._folded_headings.get(fold(heading), [])
        if len(found) > 1:
            raise InputError(self.table.fault("sheets.column_twice", None, column=heading))
        return found[0] if found else None

    def require(self, heading: str) -> int:
        if (column := self.find(heading)) is None:
            raise InputError(self.table.fault("responses.no_such_column", None, column=heading))
        return column

    def level_column(self, heading: str | None) -> int | None:
        """The column of known levels: the one named, or else one that calls itself so."""
        if heading is not None:
            return self.require(heading)
        keys = map(header_key, self.table.header)
        return next((column for column, key in enumerate(keys) if key in _LEVEL_HEADINGS), None)

    def cell_fault(self, key: str, column: int, cell: str, /, **values: str | int | float) -> Fault:
        """A fault at the first row where a column holds this text."""
        row = self.table.rows[self.columns[column].index(cell)]
        return self.table.fault(key, row, column=self.table.header[column], value=cell[:40], **values)

    def _is_blank(self, cell: str) -> bool:
        return is_blank(cell) or fold(cell) in self.missing

    @cached_property
    def _headings(self) -> dict[str, list[int]]:
        return _positions(self.table.header)

    @cached_property
    def _folded_headings(self) -> dict[str, list[int]]:
        return _positions([fold(heading) for heading in self.table.header])


@dataclass(frozen=True)
class Recorded:
    """People × the test's items, MISSING where a cell is blank."""

    outcomes: Ints
    chosen: Ints
    """The choice picked on a single-choice item, where the sheet holds raw answers."""
    columns: list[int | None]
    """Each item's column."""
    notices: list[Fault]


def match_columns(sheet: ResponseSheet, exam: Exam) -> list[int | None]:
    """Each item's column: headed by its id or, as a form's export has it, by its text."""
    texts = Counter(item.text for item in exam.items)
    columns = [sheet.find(item.id) for item in exam.items]
    for index, item in enumerate(exam.items):
        if columns[index] is None and texts[item.text] == 1 and sheet.find(item.text) not in columns:
            columns[index] = sheet.find(item.text)
        # The bot's export numbers the items whose ids the reader made up.
        if columns[index] is None:
            numbered = sheet.find(shown_id(item.id, index + 1))
            columns[index] = None if numbered in columns else numbered
    if all(column is None for column in columns):
        ids, found = listing([item.id for item in exam.items]), listing(sheet.table.header)
        raise InputError(sheet.table.fault("responses.no_item_columns", None, ids=ids, found=found))
    return columns


def read_outcomes(
    sheet: ResponseSheet, exam: Exam, columns: Sequence[int | None], ratings: Ratings | None = None
) -> Recorded:
    present = [(index, column) for index, column in enumerate(columns) if column is not None]
    cells = [(exam.items[index], sheet.counts[column]) for index, column in present]
    of_questions = reading_of_questions([cell for cell in cells if cell[0].kind != "rating"])
    try:
        of_ratings = reading_of_ratings([cell for cell in cells if cell[0].kind == "rating"], ratings)
    except AmbiguousRatings:
        raise InputError(fault("responses.ambiguous_ratings", source=sheet.table.source)) from None

    meanings = np.full((2, len(sheet.table.rows), len(exam.items)), MISSING, dtype=np.int16)
    faults = []
    for index, column in present:
        item = exam.items[index]
        decision = of_ratings if item.kind == "rating" else of_questions
        read = {cell: decision.read(item, cell) for cell in sheet.counts[column]}
        faults += [_unreadable(sheet, column, cell, item, decision) for cell in read if read[cell] is None]
        if len(faults) >= _MOST_FAULTS:
            break
        codes = {cell: code for code, cell in enumerate(read)}
        known = np.array([*(meaning or (MISSING, MISSING) for meaning in read.values()), (MISSING, MISSING)])
        meanings[:, :, index] = known[[codes.get(cell, -1) for cell in sheet.columns[column]]].T
    if faults:
        raise InputError(*sorted(faults, key=lambda found: found.row or 0)[:_MOST_FAULTS])

    notices = [sheet.table.fault("responses.summary_row", row) for row in sheet.summary_rows]
    if ratings is None and of_ratings.name != "points":
        notices.append(fault("responses.read_as_positions", first=of_ratings.name[-1]))
    return Recorded(meanings[0], meanings[1], list(columns), notices)


def read_levels(sheet: ResponseSheet, exam: Exam, column: int) -> Ints:
    """Each person's known level, or MISSING."""
    names = [level.name for level in levels_of(exam)]
    indices = {fold(name): index for index, name in enumerate(names)}
    for cell in sheet.counts[column]:
        if fold(cell) not in indices:
            raise InputError(sheet.cell_fault("responses.unknown_level", column, cell, levels=listing(names)))
    known = {cell: indices[fold(cell)] for cell in sheet.counts[column]}
    return np.array([known.get(cell, MISSING) for cell in sheet.columns[column]])


def listing(names: Sequence[str], most: int = 8) -> str:
    return ", ".join([*(name[:30] for name in names[:most]), *(["…"] if len(names) > most else [])])


def _summary_rows(table: Table) -> list[Row]:
    """A mark book has them at its top or its foot, labelled where a name or a number would be."""
    # "Average" may also be an answer, but answers repeat where names do not.
    firsts = [row.cells[0] for row in table.rows if row.cells[0]]
    ends = table.rows[:2] + table.rows[2:][-5:] if 10 * len(set(firsts)) > 7 * len(firsts) else []
    return [row for row in ends if _SUMMARY_LABEL.fullmatch(header_key(next(filter(None, row.cells))))]


def _positions(headings: Sequence[str]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for column, heading in enumerate(headings):
        positions.setdefault(heading, []).append(column)
    return positions


def _unreadable(sheet: ResponseSheet, column: int, cell: str, item: Item, decision: Decision) -> Fault:
    if item.kind == "rating":
        points = listing([str(point) for point in outcome_points(item)], 12)
        return sheet.cell_fault("responses.not_a_rating", column, cell, points=points)
    if decision.name == "marks" or item.kind == "oral":
        return sheet.cell_fault("responses.not_a_mark", column, cell)
    return sheet.cell_fault("responses.not_an_answer", column, cell, choices=listing(item.choices))
