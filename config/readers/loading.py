"""Finds a test and tells which format it is in."""

import re
from pathlib import Path, PurePath

from config import limits
from config.catalogue import Language
from config.errors import InputError, fault
from config.readers.draft import Draft
from config.readers.folders import Folder, disk_folder, no_folder, unzip
from config.readers.gift import looks_like_gift, read_gift
from config.readers.question_sheet import has_question_header, read_question_sheets
from config.readers.reading import Reading, finish
from config.readers.toml_reading import read_toml
from config.readers.typed import read_typed
from config.sheets import decode, is_workbook, read_bytes, read_grids
from config.sheets.delimited import read_delimited
from config.sheets.reading import check_size

_BUNDLED = Path(__file__).parent.parent / "bundled"
_TOML_TABLE = re.compile(r"^[ \t]*(\[\[(items|prompts)\]\]|items[ \t]*=)", re.MULTILINE)
_FORMATS = {".toml": "toml", ".gift": "gift", ".csv": "sheet", ".tsv": "sheet", ".aiken": "typed"}
_OTHER_DOCUMENTS = (".pdf", ".doc", ".docx", ".rtf", ".odt", ".ppt", ".pptx", ".pages", ".numbers", ".xml")


def bundled_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _BUNDLED.glob("*.toml")))


def _format_of(text: str) -> str:
    if _TOML_TABLE.search(text):
        return "toml"
    if has_question_header(text):
        return "sheet"
    return "gift" if looks_like_gift(text) else "typed"


def _read_into(draft: Draft, data: bytes, source: str, folder: Folder | None) -> None:
    """Without a folder, this is the file of items that a TOML file names."""
    suffix = PurePath(source).suffix.lower()
    if suffix in _OTHER_DOCUMENTS:
        raise InputError(fault("readers.other_document", source=source))
    if is_workbook(data):
        read_question_sheets(draft, read_grids(data, source))
        return
    check_size(len(data), limits.TEST_TEXT_BYTES, source)
    text = decode(data, source)
    if not text.strip():
        raise InputError(fault("sheets.empty", source=source))
    match _FORMATS.get(suffix) or _format_of(text):
        case "toml" if folder is not None:
            read_toml(
                draft, text, folder, lambda inner, content: _read_into(inner, content, inner.source, None)
            )
        case "sheet":
            read_question_sheets(draft, [read_delimited(text, source)])
        case "gift":
            read_gift(draft, text)
        case _:
            read_typed(draft, text)


def _read(data: bytes, source: str, folder: Folder, language: Language) -> Reading:
    check_size(len(data), limits.UPLOAD_BYTES, source)
    source, data, folder = unzip(data, source) or (source, data, folder)
    draft = Draft(source)
    _read_into(draft, data, source, folder)
    return finish(draft, folder, language)


def read_exam(data: bytes, filename: str = "", language: Language = "en") -> Reading:
    """An upload, or pasted text (as UTF-8, with no name). No file on this machine is opened.

    `language` is the author's. It is the test's too, unless the file says otherwise or is in Japanese.
    """
    return _read(data, filename, no_folder, language)


def load_exam(name_or_path: str | Path) -> Reading:
    """A bundled test by its name, or a file, with the files that it names beside it."""
    path = Path(name_or_path)
    if name_or_path in bundled_names():
        path = _BUNDLED / f"{name_or_path}.toml"
    elif not path.suffix and not path.exists():
        raise InputError(fault("readers.no_such_test", source=str(path), names=", ".join(bundled_names())))
    return _read(read_bytes(path, limits.UPLOAD_BYTES), path.name, disk_folder(path.parent), "en")
