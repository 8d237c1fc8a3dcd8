"""Two things about an xlsx file that calamine does not tell: its extent, and its number formats.

Excel stores a typed `25%` as 0.25, and a student number shown as `00123` may be stored as 123.
"""

import re
from fractions import Fraction
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from config.text import format_number

Formats = dict[tuple[int, int], str]
"""Zero-based (row, column) → format code."""

_BUILT_IN = {"9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_CHANGES_MEANING = re.compile(r"0(\.0+)?%|00+|(# )?\?+/\?+")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def area(archive: ZipFile) -> int:
    """The cells of all sheets, counted from A1 to the last filled row and column."""
    total = 0
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            columns, last_row = {b""}, 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                columns.add(cell[1])
                last_row = max(last_row, int(cell[2]))
            total += max(map(_column_number, columns)) * last_row
    return total


def _styles(archive: ZipFile) -> dict[bytes, str]:
    """The styles whose format changes what a number says, by index."""
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN | {
        one.attrib["numFmtId"]: one.attrib["formatCode"] for one in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % index: code for index, code in enumerate(used) if _CHANGES_MEANING.fullmatch(code)}


def number_formats(archive: ZipFile) -> dict[str, Formats]:
    """For each sheet's name, the cells shown as a percentage, a fraction or with leading zeros."""
    if "xl/styles.xml" not in archive.namelist() or not (styles := _styles(archive)):
        return {}
    targets = {
        link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/xl/")
        for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    formats: dict[str, Formats] = {}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        formats[sheet.attrib["name"]] = {
            (int(cell[2]) - 1, _column_number(cell[1]) - 1): styles[style[1]]
            for cell in _FILLED_CELL.finditer(archive.read(targets[link]))
            if (style := re.search(rb' s="(\d+)"', cell[0])) and style[1] in styles
        }
    return formats


def shown(value: float, code: str) -> str:
    """The number as its format shows it, but never rounded."""
    if code.endswith("%"):
        return format_number(round(value * 100, 12)) + "%"
    if "/" not in code:
        return format_number(value).zfill(len(code))
    whole, part = divmod(Fraction(abs(value)).limit_denominator(999), 1)
    if not part or abs(whole + part - abs(value)) > 1e-9:
        return format_number(value)
    return "-" * (value < 0) + (f"{whole} {part}" if whole and code.startswith("#") else f"{whole + part}")
