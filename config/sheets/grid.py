"""A sheet's cells, before anything is known of their meaning."""

from dataclasses import dataclass
from typing import NamedTuple

from config import limits


class DateCell(str):
    """A cell that the spreadsheet holds as a date or a time, in ISO form."""


class ErrorCell(str):
    """A cell whose formula failed, such as `#NAME?`."""


class CoveredCell(str):
    """An empty cell that is merged with one above it."""

    above: str


class Row(NamedTuple):
    number: int
    """As a spreadsheet program shows it."""
    cells: list[str]


class Picture(NamedTuple):
    row: int
    """The number of the row under its middle."""
    suffix: str
    content: bytes


@dataclass(frozen=True)
class Grid:
    source: str
    """The file's name, and the sheet's if there are several."""
    name: str
    rows: list[Row]
    """Without the blank ones. Cells are stripped."""
    delimiter: str = ""
    """Empty for a workbook."""
    empty_rows: tuple[int, ...] = ()
    """The numbers of a text file's lines that hold nothing but delimiters."""
    pictures: tuple[Picture, ...] = ()


class Allowance(NamedTuple):
    size: int
    unpacked: int
    cells: int


UPLOAD = Allowance(limits.UPLOAD_BYTES, limits.UPLOAD_UNPACKED_BYTES, limits.UPLOAD_CELLS)
LOCAL = Allowance(limits.FILE_BYTES, limits.FILE_UNPACKED_BYTES, limits.FILE_CELLS)
