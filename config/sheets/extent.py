"""How much memory a zipped workbook will take, found before calamine opens it.

calamine allocates each sheet's whole rectangle, and a copy of a text for every cell that shares it.
A failed allocation there ends the process, so it cannot be caught afterwards.
"""

import re
from typing import NamedTuple
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from config.sheets.xlsx_parts import FILLED_CELL, column_number

_SHARED_CELL = re.compile(rb' t="s"[^<>]*><(?:\w+:)?v>(\d{1,9})<')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class Extent(NamedTuple):
    cells: int
    """Of all sheets, each counted from A1 to its last filled row and column."""
    text: int
    """Roughly, in bytes."""


def _xlsx(archive: ZipFile) -> Extent:
    names = archive.namelist()
    shared = b"".join(archive.read(name) for name in names if name.lower().endswith("sharedstrings.xml"))
    sizes = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si\b", shared)[1:])))
    cells = text = 0
    for sheet in (archive.read(name) for name in names if "worksheets/" in name and name.endswith(".xml")):
        columns, last_row = {b""}, 0
        for cell in FILLED_CELL.finditer(sheet):
            columns.add(cell[1])
            last_row = max(last_row, int(cell[2]))
        cells += max(map(column_number, columns)) * last_row
        text += sum(sizes.get(int(index), 0) for index in _SHARED_CELL.findall(sheet))
    return Extent(cells, text)


def _ods(archive: ZipFile) -> Extent:
    cells = text = row = last_row = last_column = 0
    with archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == _ODS + "table":
                cells += last_row * last_column
                row = last_row = last_column = 0
            elif element.tag == _ODS + "table-row":
                height, column = abs(int(element.get(_ODS + "number-rows-repeated", 1))), 0
                row += height
                for cell in element:
                    width = abs(int(cell.get(_ODS + "number-columns-repeated", 1)))
                    column += width
                    if _ODS_VALUE in cell.attrib:
                        last_row, last_column = row, max(last_column, column)
                        text += height * width * sum(map(len, cell.itertext()))
                element.clear()
    return Extent(cells, text)


def extent(archive: ZipFile) -> Extent:
    return _ods(archive) if "content.xml" in archive.namelist() else _xlsx(archive)
