"""From a file or an upload to grids of cells."""

import math
from pathlib import Path

from config.errors import InputError, fault
from config.limits import FILE_BYTES, MEGABYTE
from config.sheets.delimited import read_delimited
from config.sheets.grid import LOCAL, UPLOAD, Grid

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def check_size(size: int, limit: int, source: str) -> None:
    if size > limit:
        raise InputError(fault("sheets.too_large", source=source, limit=limit // MEGABYTE))


def read_bytes(path: Path, limit: int = FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            check_size(path.stat().st_size, limit, path.name)
            data = file.read(limit + 1)  # A pipe has no size to check beforehand.
    except FileNotFoundError:
        raise InputError(fault("sheets.missing", source=str(path))) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(fault("sheets.unreadable", source=str(path), cause=cause)) from None
    check_size(len(data), limit, path.name)
    return data


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_SIGNATURES)


def decode(data: bytes, source: str = "") -> str:
    """The text of a file, with `\\n` for every line ending."""
    from charset_normalizer import from_bytes

    # Questions are full of symbols (①, ___, ±) that the default threshold takes for a wrong decoding.
    matches = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp932", "cp1252"],
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    match = next((one for one in matches if "utf_8" in one.could_be_from_charset), matches.best())
    if match is None or "\0" in str(match):
        raise InputError(fault("sheets.not_text", source=source))
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    # Text copied from a chat or a README may come with its code fence.
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        return text[text.index("\n") : text.rindex("```")]
    return text


def read_grids(file: Path | bytes, filename: str = "") -> list[Grid]:
    """Every visible sheet that holds something. Bytes are an upload, and get an upload's limits."""
    if isinstance(file, Path):
        data, source, allowance = read_bytes(file), filename or file.name, LOCAL
    else:
        data, source, allowance = file, filename, UPLOAD
        check_size(len(data), allowance.size, source)
    if is_workbook(data):
        from config.sheets.workbook import read_workbook

        grids = read_workbook(data, source, allowance)
    else:
        grids = [read_delimited(decode(data, source), source, allowance)]
    grids = [grid for grid in grids if grid.rows]
    if not grids:
        raise InputError(fault("sheets.empty", source=source))
    return grids
