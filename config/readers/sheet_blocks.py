"""The small tables around a sheet of questions: levels, shared choices and settings.

Each may have a sheet of its own, or stand above or below the questions, as it must in a CSV file.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from config.exam import Exam, Health, Level
from config.marking import truth_of
from config.measurement import Length
from config.readers import headings
from config.readers.draft import Draft, unusable
from config.readers.ratings import Scale, whole_number
from config.sheets import DateCell, Grid, Row, Table, find_table, header_key
from config.text import fold, narrow, parse_number

_BLOCKS = {
    "levels": (headings.LEVEL_COLUMNS, {"level"}),
    "scale": (headings.SCALE_COLUMNS, {"choice", "points"}),
    "settings": (headings.SETTING_COLUMNS, {"setting", "value"}),
}
_BLOCK_HEADINGS = {name: headings.lookup(columns) for name, (columns, _) in _BLOCKS.items()}
_QUESTION_HEADINGS = headings.lookup(headings.QUESTION_COLUMNS)
_QUESTION_WORDS = {header_key(word) for word in ("question", *headings.QUESTION_COLUMNS["question"])}
_TICKS = ("1", "x", "r", "✓", "✔", "*", "on", "あり", "する", "逆転", "reverse", "reversed")


def flag(cell: str) -> bool:
    """A yes or a no. An x in a column is a tick."""
    if fold(cell) in _TICKS:
        return True
    if fold(cell) in ("", "0", "-", "off", "なし", "しない"):
        return False
    if (truth := truth_of(cell)) is None:
        raise unusable("not_yes_or_no", value=cell)
    return truth


def _is_question_header(keys: list[str]) -> bool:
    known = sum(key in _QUESTION_HEADINGS or headings.choice_position(key) is not None for key in keys)
    return bool(_QUESTION_WORDS.intersection(keys)) and (known > 1 or len(keys) <= 2)


def _block_begun_by(row: Row, inside: str) -> str | None:
    filled = [cell for cell in row.cells if cell]
    if len(filled) <= 4:
        keys = [header_key(cell) for cell in filled]
        for name, known in _BLOCK_HEADINGS.items():
            found = {known[key] for key in keys if key in known}
            # Within the questions, only a row of nothing but headings is one.
            strays = 0 if inside == "questions" or _QUESTION_WORDS.intersection(keys) else 1
            if len(found) >= max(2, len(keys) - strays) and _BLOCKS[name][1] <= found:
                return name
    if inside == "questions":
        return None
    keys = [header_key(cell) for cell in filled[:60]]
    is_setting = len(keys) == 2 and keys[0] in headings.SETTINGS and keys[1] not in _QUESTION_HEADINGS
    return "questions" if not is_setting and _is_question_header(keys) else None


def blocks(grid: Grid) -> Iterator[tuple[str, Grid]]:
    """The grid cut at each header. What stands above the first is named `preamble`."""
    name, start = "preamble", 0
    for index, row in enumerate(grid.rows):
        begun = _block_begun_by(row, name)
        # A lone "Questions" above the real header is a title.
        if begun == "questions" and sum(map(bool, row.cells)) == 1:
            below = grid.rows[index + 1 : index + 6]
            begun = None if any(_block_begun_by(other, name) for other in below) else begun
        if begun:
            if index > start:
                yield name, replace(grid, rows=grid.rows[start:index])
            name, start = begun, index
    yield name, replace(grid, rows=grid.rows[start:])


def _table(draft: Draft, name: str, block: Grid) -> Table:
    columns, required = _BLOCKS[name]
    table = find_table(block, columns, required)
    assert table is not None
    draft.skipped += table.overlong
    return table


def _lowest_total(cell: str) -> int | None:
    """The start of `5`, `5-9`, `5+` or `5点以上`."""
    if isinstance(cell, DateCell):
        raise unusable("date", value=cell)
    found = re.fullmatch(r"(?:≥|>=)? ?(-?\d+) ?点?(?:\+|以上|or more| ?(?:-|~|to) ?\d* ?点?)?", narrow(cell))
    return whole_number(found[1] if found else cell) if cell else None


def read_levels(draft: Draft, block: Grid) -> None:
    table = _table(draft, "levels", block)
    for row in table.rows:
        with draft.reading(row.number, table.source):
            start = _lowest_total(table.get(row, "from"))
            # Without its total, a level would silently begin at a default, or fall to the bottom.
            if start is None:
                raise unusable("level_without_total")
            name, meaning = table.get(row, "level"), table.get(row, "meaning")
            draft.levels.append(Level(name=name, meaning=meaning, from_total=start))
    draft.levels.sort(key=lambda level: level.from_total or 0)


def read_scale(draft: Draft, block: Grid) -> Scale:
    table = _table(draft, "scale", block)
    points = []
    for row in table.rows:
        with draft.reading(row.number, table.source):
            if isinstance(choice := table.get(row, "choice"), DateCell):
                raise unusable("date", value=choice)
            points.append(whole_number(table.get(row, "points")))
    return Scale(tuple(table.get(row, "choice") for row in table.rows), tuple(points))


def _set(settings: dict[str, Any], name: str, cell: str) -> None:
    if name in Length.model_fields:
        given = settings.get("length", Length()).model_dump()
        settings["length"] = Length.model_validate(given | {name: parse_number(cell) or cell})
    elif name == "health":
        settings[name] = settings.get(name) or Health() if flag(cell) else None
    elif name in Health.model_fields:
        if health := settings.get("health", Health()):
            value = flag(cell) if name == "alert_names_person" else str(cell)
            settings["health"] = health.model_copy(update={name: value})
    elif name in ("review", "anonymous"):
        settings[name] = flag(cell)
    else:
        cell = headings.LANGUAGE_NAMES.get(header_key(cell), cell) if name == "language" else cell
        given = {"title": "", name: whole_number(cell) if name == "keep_days" else cell}
        settings[name] = getattr(Exam.model_validate(given), name)


def read_settings(draft: Draft, block: Grid, *, headed: bool) -> bool:
    """Rows of a name and a value; whether there was one. With no header, other rows are titles."""
    rows = _table(draft, "settings", block).rows if headed else block.rows
    found = False
    for row in rows:
        first = next(index for index, cell in enumerate(row.cells) if cell)
        label, value, *_ = (*row.cells[first:], "")
        name = headings.SETTINGS.get(header_key(label))
        with draft.reading(row.number, block.source):
            if name is None and headed:
                raise unusable("unknown_setting", name=label)
            # "Questions: 20" in a title row is a count, not a request.
            if name and value and (headed or header_key(label) != "questions"):
                found = True
                try:
                    _set(draft.settings, name, value)
                except ValidationError as error:
                    raise unusable("bad_value", key=label, cause=error.errors()[0]["msg"]) from None
    return found
