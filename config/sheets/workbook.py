"""xlsx, xls and ods, through calamine."""

import datetime
import zlib
from io import BytesIO
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from config.errors import InputError, fault
from config.limits import MEGABYTE
from config.sheets.extent import extent
from config.sheets.grid import Allowance, CoveredCell, DateCell, ErrorCell, Grid, Row
from config.sheets.xlsx_parts import Extras, extras, shown, with_small_figures
from config.text import format_number


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").strip()
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        return format_number(value)
    if isinstance(value, CellError):
        return ErrorCell(value.value)
    assert isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    return DateCell(value)


def _inspect_archive(data: bytes, source: str, allowance: Allowance) -> dict[str, Extras]:
    """Refuse what would fill the memory before calamine opens it, and find what it leaves out."""
    with ZipFile(BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        cells, text = extent(archive) if size <= allowance.unpacked else (0, size)
        if cells > allowance.cells:
            raise InputError(fault("sheets.too_many_cells", source=source, limit=allowance.cells))
        if text > allowance.unpacked:
            limit = allowance.unpacked // MEGABYTE
            raise InputError(fault("sheets.unpacks_large", source=source, limit=limit))
        return extras(archive)


def _cover(rows: list[list[str]], column: int) -> None:
    """Let the lower cells of a merged range know its text."""
    if len(rows) > 1 and column < len(rows[0]) and rows[0][column]:
        covered = CoveredCell()
        covered.above = rows[0][column]
        for row in rows[1:]:
            if row[column] or isinstance(row[column], CoveredCell):
                return
            row[column] = covered


def _grids(data: bytes, source: str, allowance: Allowance) -> list[Grid]:
    by_sheet = _inspect_archive(data, source, allowance) if data.startswith(b"PK") else {}
    is_xlsx = bool(by_sheet)
    workbook = CalamineWorkbook.from_filelike(BytesIO(with_small_figures(data) if is_xlsx else data))
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    grids, cells = [], 0
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=is_xlsx)
        cells += (sheet.total_height + 1) * (sheet.total_width + 1)
        if cells > allowance.cells:
            raise InputError(fault("sheets.too_many_cells", source=source, limit=allowance.cells))
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        texts = [list(map(_text, row)) for row in values]
        formats, pictures = by_sheet.get(name, Extras())
        for (row, column), code in formats.items():
            if (
                row < len(values)
                and column < len(values[row])
                and isinstance(value := values[row][column], float)
            ):
                texts[row][column] = shown(value, code)
        merged = sheet.merged_cell_ranges if is_xlsx else None
        for (top, column), (bottom, _) in merged or ():
            _cover(texts[top : bottom + 1], column)
        rows = [Row(number, row) for number, row in enumerate(texts, 1) if any(row)]
        grids.append(
            Grid(f"{source} [{name}]".strip() if len(names) > 1 else source, name, rows, pictures=pictures)
        )
    return grids


def read_workbook(data: bytes, source: str, allowance: Allowance) -> list[Grid]:
    try:
        return _grids(data, source, allowance)
    except PasswordError:
        raise InputError(fault("sheets.password", source=source)) from None
    except (
        CalamineError,
        BadZipFile,
        ParseError,
        zlib.error,
        EOFError,
        KeyError,
        OSError,
        OverflowError,
        RuntimeError,  # An encrypted member, or a compression that zipfile lacks.
        ValueError,
    ):
        raise InputError(fault("sheets.damaged", source=source)) from None
