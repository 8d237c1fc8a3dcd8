"""xlsx and CSV in which people's text stays text."""

import csv
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from itertools import chain
from pathlib import Path
from unicodedata import east_asian_width
from zipfile import ZIP_DEFLATED, ZipFile

Cell = str | int | float | None

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-](\d+([.,]\d*)?|\.\d+)([eE][+-]?\d+)?|-", re.ASCII)
_EXCEL_WOULD_CONVERT = re.compile(r"0\d+|\d{12,}|\d+[eE]\d+|\d{1,4}[-/]\d{1,4}")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_CELL_CHARACTERS = 32_767
_SHEET_ROWS = 1_048_575  # Below the header.


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    wrap: bool = False
    """Show long texts whole, for a sheet that is read or filled in."""
    options: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """Column → the values of its drop-down list."""
    as_text: bool = False
    """Format the columns as text, so that Excel does not turn a typed `1/2` into a date."""


def _csv_cell(cell: Cell, for_excel: bool) -> Cell:
    if not isinstance(cell, str):
        return None if isinstance(cell, float) and math.isnan(cell) else cell
    if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    # Excel reads a cell that begins with a tab as text, and does not show the tab.
    return "\t" + cell if for_excel and _EXCEL_WOULD_CONVERT.fullmatch(cell) else cell


def write_csv(rows: Iterable[Sequence[Cell]], *, for_excel: bool = True) -> bytes:
    """UTF-8 CSV. For Excel it has a byte-order mark and keeps leading zeros; for programs it is plain."""
    text = StringIO()
    csv.writer(text).writerows([_csv_cell(cell, for_excel) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8", errors="replace")


class _CellXml(dict[Cell, str]):
    """The rest of a cell's element after its address, made once for each value."""

    def __init__(self, style: int) -> None:
        self.style = f' s="{style}"' if style else ""

    def __missing__(self, cell: Cell) -> str:
        if isinstance(cell, str) and cell:
            text = cell[:_CELL_CHARACTERS].replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            xml = f'{self.style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        elif cell is None or isinstance(cell, str) or not math.isfinite(cell):
            xml = f"{self.style}/>"
        else:
            xml = f"{self.style}><v>{float(cell):.16g}</v></c>"
        self[cell] = xml
        return xml


def _with_rows(part: str, rows: Sequence[Sequence[Cell]], style: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    letters = [xl_col_to_name(column) for column in range(max(map(len, rows), default=0))]
    cells = _CellXml(style)
    lines = []
    for number, row in enumerate(rows, 2):
        end = f'{number}"'
        placed = zip(letters, row, strict=False)
        line = "".join([f'<c r="{at}{end}{cells[cell]}' for at, cell in placed if cell is not None])
        lines.append(f'<row r="{end}>{line}</row>')
    part = re.sub(r"<dimension [^>]*>", "", part)  # Optional, and no longer true.
    return part.replace("</sheetData>", "".join(lines) + "</sheetData>")


def _width(cells: Iterable[Cell]) -> int:
    texts = (f"{cell:.6g}" if isinstance(cell, float) else str(cell or "")[:60] for cell in cells)
    widest = max(sum(1 + (east_asian_width(character) in "WF") for character in text) for text in texts)
    return min(max(widest + 3, 9), 60)


def _sheet_name(name: str, taken: set[str]) -> str:
    stem = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:26].strip("' ") or "Sheet"
    names = chain([stem], (f"{stem} {number}" for number in range(2, len(taken) + 2)))
    name = next(one for one in names if one.lower() not in taken)
    taken.add(name.lower())
    return name


def write_xlsx(sheets: Iterable[Sheet]) -> bytes:
    """A workbook with a frozen header on each sheet. Rows past Excel's last go on to another sheet.

    XlsxWriter makes the workbook, but the rows are written here: its cell-by-cell calls are most of
    the time of a large export.
    """
    from xlsxwriter import Workbook

    shell = BytesIO()
    book = Workbook(shell, {"in_memory": True})
    heading = book.add_format({"bold": True, "bg_color": "#DDE7F0"})
    taken: set[str] = set()
    bodies = {}
    for sheet in sheets:
        rows = list(sheet.rows)
        body = book.add_format({"text_wrap": sheet.wrap, "valign": "top", "num_format": 49 * sheet.as_text})
        for start in range(0, max(len(rows), 1), _SHEET_ROWS):
            page = book.add_worksheet(_sheet_name(sheet.name, taken))
            page.freeze_panes(1, 0)
            for column, title in enumerate(sheet.header):
                page.write_string(0, column, title, heading)
                sample = [title, *(row[column] for row in rows[:100] if column < len(row))]
                page.set_column(column, column, _width(sample), body)
            for column, values in sheet.options.items():
                rule = {"validate": "list", "source": list(values), "error_type": "information"}
                page.data_validation(1, column, _SHEET_ROWS, column, rule)
            bodies[f"xl/worksheets/sheet{len(taken)}.xml"] = rows[start : start + _SHEET_ROWS], body
    book.close()

    result = BytesIO()
    with ZipFile(shell) as parts, ZipFile(result, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in parts.namelist():
            part = parts.read(name).decode("utf-8")
            if name in bodies:
                rows, body = bodies[name]
                part = _with_rows(part, rows, body.xf_index or 0)
            archive.writestr(name, part)
    return result.getvalue()


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A command's output: xlsx if the name says so, and otherwise CSV for programs."""
    if path.suffix.lower() == ".xlsx":
        path.write_bytes(write_xlsx([Sheet(path.stem, header, rows)]))
    else:
        path.write_bytes(write_csv(chain([header], rows), for_excel=False))
