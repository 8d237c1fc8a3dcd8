"""Files as authors make them, and what the readers say about them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from xlsxwriter import Workbook

from config.catalogue import LANGUAGES
from config.errors import InputError
from config.readers import read_exam


def workbook(**sheets):
    """An xlsx file. A cell is a value, or a (value, number format) pair."""
    data = BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            page = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, code = cell if isinstance(cell, tuple) else (cell, None)
                    page.write(row, column, value, code and book.add_format({"num_format": code}))
    return data.getvalue()


def zipped(files):
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(content, name=""):
    return read_exam(content.encode() if isinstance(content, str) else content, name)


def told(faults):
    """Each fault's row and key, once it has been put into words in every language."""
    assert all(found.describe(language) for found in faults for language in LANGUAGES)
    return [(found.row, found.key.partition(".")[2]) for found in faults]


def refusal(function, *args, **kwargs):
    with pytest.raises(InputError) as caught:
        function(*args, **kwargs)
    return told(caught.value.faults)


def keys(reading):
    return [item.correct for item in reading.exam.items]
