"""Workbooks for authors to fill in. Each is a working test as it stands."""

import tomllib
from importlib.resources import files
from typing import Literal

from config.catalogue import Language
from config.sheets import Sheet, write_xlsx


def template(kind: Literal["quiz", "questionnaire"], language: Language) -> bytes:
    """An xlsx file, with example rows and a sheet that explains the columns."""
    text = (files("config") / "bundled" / "templates" / f"{language}.toml").read_text("utf-8")
    sheets = []
    for sheet in tomllib.loads(text)[kind]:
        header, *rows = sheet["rows"]
        options = {header.index(column): values for column, values in sheet.get("options", {}).items()}
        sheets.append(Sheet(sheet["name"], header, rows, wrap=True, options=options, as_text=True))
    return write_xlsx(sheets)
