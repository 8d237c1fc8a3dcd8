"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from config.errors import InputError, fault
from config.limits import FILE_BYTES
from config.sheets.grid import UPLOAD, Allowance, Grid, Row

_DELIMITERS = "\t;,|"  # Rarest in ordinary text first, which settles a tie.
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 60

csv.field_size_limit(FILE_BYTES)


def _evenness(sample: str, delimiter: str) -> int:
    """How well a delimiter makes a table of the sample."""
    rows = islice(csv.reader(StringIO(sample), delimiter=delimiter, skipinitialspace=True), _SAMPLE_ROWS)
    widths = [len(row) for row in rows if row]
    split = Counter(width for width in widths if width > 1)
    if delimiter != "," and 4 * split.total() < len(widths):
        return 0  # One column of prose, with the odd semicolon in it.
    return split.total() + max(split.values(), default=0)


def _delimiter(text: str) -> str:
    scores = {delimiter: _evenness(text[:_SAMPLE_CHARACTERS], delimiter) for delimiter in _DELIMITERS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _split_typed_line(line: str, delimiter: str) -> list[str]:
    """A line whose quotation marks are partly text, as in `"Hello" means?,hi,bye`."""
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?:^|{mark})(?: *"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))', line.rstrip("\n"))
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]


def _records(text: str, delimiter: str, source: str) -> Iterator[Row]:
    stream = StringIO(text)
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number, start, line = number + 1, stream.tell(), reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            record = text[start : stream.tell()]
            if reader.line_num > line + 1 or record.count('"') % 2:
                raise InputError(fault("sheets.open_quote", source=source, row=number)) from None
            cells = _split_typed_line(record, delimiter)
        yield Row(number, list(map(str.strip, cells)))


def read_delimited(text: str, source: str, allowance: Allowance = UPLOAD) -> Grid:
    delimiter = _delimiter(text)
    if text.count(delimiter) + text.count("\n") > allowance.cells:
        raise InputError(fault("sheets.too_many_cells", source=source, limit=allowance.cells))
    rows, empty_rows = [], []
    for row in _records(text, delimiter, source):
        if any(row.cells):
            rows.append(row)
        elif len(row.cells) > 1:
            empty_rows.append(row.number)
    return Grid(source, "", rows, delimiter, tuple(empty_rows))
