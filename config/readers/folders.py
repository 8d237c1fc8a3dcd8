"""The files that a test may name: those beside it on disk, or in the zip that it came in."""

import zlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path, PurePosixPath
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from config import limits
from config.errors import InputError, fault
from config.sheets import decode, read_bytes

Folder = Callable[[str], bytes | None]
"""A file's bytes by its name; None if there is no such file."""

_TEST_SUFFIXES = ((".toml",), (".xlsx", ".xls", ".ods", ".csv", ".tsv", ".gift", ".txt"))
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
_NAME_IS_UTF8 = 0x800


def no_folder(name: str) -> None:
    """An upload's folder: nothing is beside it."""


def disk_folder(folder: Path) -> Folder:
    """The files in a folder and below it, and no others."""

    def read(name: str) -> bytes | None:
        try:
            path = (folder / name.replace("\\", "/")).resolve()
            found = path.is_relative_to(folder.resolve()) and path.is_file()
        except (OSError, ValueError):
            return None
        return read_bytes(path, limits.UPLOAD_BYTES) if found else None

    return read


def _key(path: PurePosixPath) -> str:
    # Windows ignores case, and macOS stores が as two characters.
    return normalize("NFC", str(path)).casefold()


def _members(data: bytes, source: str) -> dict[PurePosixPath, bytes] | None:
    with ZipFile(BytesIO(data)) as archive:
        if _DOCUMENT_PARTS.intersection(archive.namelist()):
            return None
        if sum(member.file_size for member in archive.infolist()) > limits.UPLOAD_UNPACKED_BYTES:
            limit = limits.UPLOAD_UNPACKED_BYTES // limits.MEGABYTE
            raise InputError(fault("sheets.unpacks_large", source=source, limit=limit))
        files = {}
        for member in archive.infolist():
            name = member.filename
            if not member.flag_bits & _NAME_IS_UTF8 and not name.isascii():
                name = decode(name.encode("cp437"), source)  # Windows zips names in its own code page.
            path = PurePosixPath(name.replace("\\", "/"))
            if not member.is_dir() and not any(
                part.startswith((".", "~$", "__MACOSX")) for part in path.parts
            ):
                files[path] = archive.read(member)
        return files


def unzip(data: bytes, source: str) -> tuple[str, bytes, Folder] | None:
    """The name, bytes and folder of the test in a zipped folder. None if the data is something else."""
    if not data.startswith(b"PK\x03\x04"):
        return None
    try:
        files = _members(data, source)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise InputError(fault("sheets.damaged", source=source)) from None
    if files is None:
        return None
    groups = ([path for path in files if path.suffix.lower() in suffixes] for suffixes in _TEST_SUFFIXES)
    tests = next(filter(None, groups), [])
    if len(tests) != 1:
        raise InputError(fault("readers.zip_needs_one_test", source=source, found=len(tests)))
    by_key = {_key(path): content for path, content in files.items()}
    folder = tests[0].parent
    return tests[0].name, files[tests[0]], lambda name: by_key.get(_key(folder / name.replace("\\", "/")))
