"""Reading what an instructor was sent, with readers that share no code with the writers."""

import csv
import html
import re
from io import BytesIO, StringIO

from python_calamine import CalamineWorkbook


def workbook(content):
    """Each sheet's rows, as dicts by heading."""
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    grids = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }
    return {name: [dict(zip(grid[0], row, strict=True)) for row in grid[1:]] for name, grid in grids.items()}


def csv_rows(content):
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"), newline="")))


def page_text(content):
    body = content.decode("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())
