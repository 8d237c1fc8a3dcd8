"""What calamine does not tell of an xlsx file: its number formats, superscripts and pictures.

Excel stores a typed `25%` as 0.25, and a student number shown as `00123` may be stored as 123.
"""

import posixpath
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from config.sheets.grid import Picture
from config.text import format_number, raised_or_lowered

Formats = dict[tuple[int, int], str]
"""Zero-based (row, column) → format code."""

_BUILT_IN = {"9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_CHANGES_MEANING = re.compile(r"0(\.0+)?%|00+|(# )?\?+/\?+")
_SHARED_TEXTS = "xl/sharedStrings.xml"
_SMALL_RUN = re.compile(r'(<vertAlign val="(sup|sub)\w*" ?/>(?:<[^<>]*/>){0,9}</rPr><t[^<>]*>)([^<]+)')
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')


class Extras(NamedTuple):
    formats: Formats = {}
    """The cells shown as a percentage, a fraction or with leading zeros."""
    pictures: tuple[Picture, ...] = ()


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _styles(archive: ZipFile) -> dict[bytes, str]:
    """The styles whose format changes what a number says, by index."""
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN | {
        one.attrib["numFmtId"]: one.attrib["formatCode"] for one in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % index: code for index, code in enumerate(used) if _CHANGES_MEANING.fullmatch(code)}


def _links(archive: ZipFile, part: str) -> dict[str, str]:
    """The parts that a part refers to, by the id of the reference."""
    folder, name = posixpath.split(part)
    if (listing := f"{folder}/_rels/{name}.rels") not in archive.namelist():
        return {}
    return {
        link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        for link in fromstring(archive.read(listing))
        if link.get("TargetMode") != "External"
    }


def _linked(element: Element, attribute: str, links: dict[str, str]) -> str | None:
    return next((links.get(value) for key, value in element.items() if key.endswith("}" + attribute)), None)


def _formats(sheet: bytes, styles: dict[bytes, str]) -> Formats:
    return {
        (int(cell[2]) - 1, column_number(cell[1]) - 1): styles[style[1]]
        for cell in FILLED_CELL.finditer(sheet)
        if (style := re.search(rb' s="(\d+)"', cell[0])) and style[1] in styles
    }


def _pictures(archive: ZipFile, sheet: str) -> Iterator[Picture]:
    read = cache(archive.read)  # One picture may lie on many rows.
    for drawing in set(_links(archive, sheet).values()):
        if not re.search(r"drawings/drawing\d*\.xml$", drawing):
            continue
        links = _links(archive, drawing)
        for anchor in fromstring(archive.read(drawing)):
            rows = [int(row.text or 0) for row in anchor.iterfind("*/{*}row")]
            for image in anchor.iterfind(".//{*}blip"):
                if rows and (name := _linked(image, "embed", links)):
                    yield Picture(sum(rows) // len(rows) + 1, posixpath.splitext(name)[1], read(name))


def extras(archive: ZipFile) -> dict[str, Extras]:
    """By the sheet's name. Empty for a workbook that is not xlsx."""
    if not (links := _links(archive, "xl/workbook.xml")):
        return {}
    styles = _styles(archive) if "xl/styles.xml" in archive.namelist() else {}
    return {
        sheet.attrib["name"]: Extras(
            _formats(archive.read(part), styles) if styles else {}, tuple(_pictures(archive, part))
        )
        for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        if (part := _linked(sheet, "id", links))
    }


def with_small_figures(data: bytes) -> bytes:
    """The workbook with raised and lowered text spelled out, or 10² would be read as 102."""
    with ZipFile(BytesIO(data)) as archive:
        texts = archive.read(_SHARED_TEXTS) if _SHARED_TEXTS in archive.namelist() else b""
        if b"<vertAlign" not in texts:
            return data
        spelled = _SMALL_RUN.sub(lambda run: run[1] + raised_or_lowered(run[3], run[2]), texts.decode())
        rewritten = BytesIO()
        with ZipFile(rewritten, "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, spelled if name == _SHARED_TEXTS else archive.read(name))
    return rewritten.getvalue()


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
