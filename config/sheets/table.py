"""A grid with its header found and its columns named."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

from config.errors import Fault, InputError, fault
from config.sheets.grid import CoveredCell, DateCell, Grid, Row
from config.sheets.reading import read_grids
from config.text import fold, number_readings

Columns = Mapping[str, Iterable[str]]
"""Our name for a column → the headings that people give it, the best first. The name is one too."""

_HEADER_WITHIN = 60
_REMARK = re.compile(r"(?<=.)(\([^()]{2,}\)|\(s\)|\[[^\[\]]{2,}\])")
_MOST_FAULTS = 20


def header_key(heading: str) -> str:
    """A heading without its case, width, spacing, punctuation, or a remark in brackets."""
    heading = re.split(r"\s[-–]\s", heading[:200])[0]  # Kahoot: "Answer 1 - max 75 characters".
    return re.sub(r"[_\-.:*?()]", "", _REMARK.sub("", fold(heading)))


@dataclass(frozen=True)
class Table:
    source: str
    header: list[str]
    header_row: int
    rows: list[Row]
    """Each exactly as wide as the header."""
    columns: dict[str, int]
    above: list[Row]
    """Title rows."""
    overlong: list[Fault]
    """Rows left out because they have more cells than the header."""
    delimiter: str
    empty_rows: list[int]
    """The numbers of the lines below the header that hold nothing but delimiters."""

    def get(self, row: Row, name: str) -> str:
        """The cell in a named column; empty if the sheet has no such column."""
        return row.cells[self.columns[name]] if name in self.columns else ""

    def shared(self, row: Row, name: str) -> str:
        """As `get`, for what one merged cell may give to several rows, such as a passage."""
        cell = self.get(row, name)
        return cell.above if isinstance(cell, CoveredCell) else cell

    def number(self, row: Row, column: int | str) -> float | None:
        """The number in a cell, or None if it is blank. Anything else raises InputError."""
        if isinstance(column, str):
            if column not in self.columns:
                return None
            column = self.columns[column]
        cell = row.cells[column]
        if not cell:
            return None
        readings = number_readings(cell)
        # Semicolons are what a spreadsheet writes where the comma is the decimal point.
        if len(readings) == 1 or (readings and self.delimiter == ";"):
            return readings[-1]
        key = "ambiguous_number" if readings else "date" if isinstance(cell, DateCell) else "not_a_number"
        raise InputError(self.fault(f"sheets.{key}", row, column=self.header[column], value=cell[:40]))

    def fault(self, key: str, row: Row | None, /, **values: str | int | float) -> Fault:
        return Fault(key=key, values=values, source=self.source, row=row.number if row else self.header_row)


def _extent(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells) if cell) + 1


def _first_full_row(rows: list[Row]) -> int:
    """The first row that is as full as the data is. Titles above it are shorter."""
    sample = rows[:_HEADER_WITHIN]
    filled = [sum(map(bool, row.cells)) for row in sample]
    usual = median_low(filled[len(filled) // 2 :])
    # A column of row labels may have no heading.
    return next(
        index
        for index, row in enumerate(sample)
        if filled[index] >= usual or (filled[index] == usual - 1 > 1 and not row.cells[0])
    )


def _match(cells: list[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    positions = {header_key(cell): index for index, cell in reversed(list(enumerate(cells))) if cell}
    found: dict[str, int] = {}
    for name, keys in headings.items():
        free = (positions[key] for key in keys if key in positions and positions[key] not in found.values())
        if (index := next(free, None)) is not None:
            found[name] = index
    return found


def _table(grid: Grid, at: int, columns: dict[str, int]) -> Table:
    header, body = grid.rows[at], grid.rows[at + 1 :]
    width = _extent(header.cells)
    rows, overlong = [], []
    for row in body:
        cells = row.cells
        if grid.delimiter and any(cells[len(header.cells) :]):
            overlong.append(
                fault("sheets.overlong", source=grid.source, row=row.number, delimiter=grid.delimiter)
            )
        elif cells != header.cells and any(cells[:width]):  # Joined files repeat their header.
            padded = cells if len(cells) == width else cells[:width] + [""] * (width - len(cells))
            rows.append(Row(row.number, padded))
    return Table(
        grid.source,
        header.cells[:width],
        header.number,
        rows,
        columns,
        grid.rows[:at],
        overlong,
        grid.delimiter,
        [number for number in grid.empty_rows if number > header.number],
    )


def find_table(grid: Grid, columns: Columns | None = None, required: Iterable[str] = ()) -> Table | None:
    """The table under the row with the most known headings; None if no row has the required ones.

    With nothing required, the header is the first full row.
    """
    headings = {
        name: [header_key(one) for one in (name, *others)] for name, others in (columns or {}).items()
    }
    needed = set(required)
    if not needed:
        at = _first_full_row(grid.rows)
        return _table(grid, at, _match(grid.rows[at].cells, headings))
    matches = [_match(row.cells, headings) for row in grid.rows[:_HEADER_WITHIN]]
    candidates = [at for at, found in enumerate(matches) if needed <= found.keys()]
    if not candidates:
        return None
    at = max(candidates, key=lambda at: len(matches[at]))
    return _table(grid, at, matches[at])


def read_table(
    file: Path | bytes, filename: str = "", *, columns: Columns | None = None, required: Iterable[str] = ()
) -> Table:
    """The table of a CSV, TSV, xlsx, xls or ods file.

    Of several sheets, it is the first with the required columns or, if none is required, the largest.
    """
    grids, required = read_grids(file, filename), tuple(required)
    if not required:
        grids.sort(key=lambda grid: -len(grid.rows) * len(grid.rows[0].cells))
    table = next(filter(None, (find_table(grid, columns, required) for grid in grids)), None)
    if table is None:
        nearest = find_table(grids[0], columns)
        assert nearest is not None
        missing = ", ".join(name for name in required if name not in nearest.columns)
        found = ", ".join(cell[:30] for cell in nearest.header[:12] if cell)
        raise InputError(nearest.fault("sheets.no_column", None, missing=missing, found=found))
    for index in table.columns.values():
        if table.header.count(table.header[index]) > 1:
            raise InputError(table.fault("sheets.column_twice", None, column=table.header[index]))
    if table.overlong:
        raise InputError(*table.overlong[:_MOST_FAULTS])
    return table
