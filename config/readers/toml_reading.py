"""A test in TOML. A fault anywhere in it makes the file unusable."""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from config.catalogue import LANGUAGES, Language
from config.errors import InputError, fault
from config.exam import Exam, Health, Item, Level, Prompt, Wording
from config.readers.draft import Draft, choice_item, length_unit, oral_item, unusable
from config.readers.folders import Folder
from config.readers.keys import choose_key, key_readings, written_item
from config.readers.ratings import rating_item, scale_of, whole_number
from config.readers.toml_writing import FORMAT_VERSION
from config.sheets import read_table

Fields = dict[str, Any]

_SYNONYMS = {
    "question": "text",
    "answer": "correct",
    "type": "kind",
    "options": "choices",
    "advice": "meaning",
}
_TEXTS = ("id", "text", "name", "title", "topic")


class _SharedScale(BaseModel, extra="forbid"):
    choices: tuple[str, ...] = ()
    points: tuple[int, ...] = ()
    translations: dict[Language, Wording] = {}


class _ItemExtras(BaseModel):
    """What an item may say beyond Item's own fields."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    reverse: bool = False
    safety: bool | str = False


def _as_text(value: object) -> object:
    """TOML lets `choices = [1, 2]` and `correct = true` go without quotation marks."""
    return str(value) if isinstance(value, int | float) else value


def _fields(table: object) -> Fields:
    """A table under the schema's names, with `ja.text` and the like as its translations."""
    if not isinstance(table, dict):
        raise unusable("not_a_table", value=str(table))
    fields = {_SYNONYMS.get(name, str(name)): value for name, value in table.items() if name not in LANGUAGES}
    if translations := {name: table[name] for name in LANGUAGES if name in table}:
        fields["translations"] = translations
    for name in fields.keys() & _TEXTS:
        fields[name] = _as_text(fields[name])
    for name in fields.keys() & {"choices", "correct"}:
        fields[name] = list(map(_as_text, fields[name] if isinstance(fields[name], list) else [fields[name]]))
    return fields


@contextmanager
def _reading(draft: Draft, row: int | None, prefix: str = "") -> Iterator[None]:
    with draft.reading(row):
        try:
            yield
        except ValidationError as error:
            found = error.errors()[0]
            key = prefix + ".".join(str(step) for step in found["loc"] if step != "translations")
            problem = {"extra_forbidden": "unknown_key", "missing": "missing_key"}.get(
                found["type"], "bad_value"
            )
            raise unusable(problem, key=key, cause=found["msg"]) from None


def _rating(given: Item, extras: _ItemExtras, shared: _SharedScale) -> Item:
    if given.choices:
        scale, translations = scale_of(given.choices, given.points), given.translations
    else:
        scale = scale_of(shared.choices, given.points or shared.points)
        translations = given.translations | {
            language: given.translations.get(language, wording).model_copy(
                update={"choices": wording.choices}
            )
            for language, wording in shared.translations.items()
        }
    safety = "yes" if extras.safety is True else extras.safety or ""
    item = rating_item(given.text, scale, reverse=extras.reverse, safety=safety)
    return item.model_copy(update={"translations": translations, "correct": given.correct})


def _keyed(given: Item) -> Item:
    kind = given.kind if "kind" in given.model_fields_set else None
    if kind == "oral":
        return given if given.choices else oral_item(given.id)
    if not given.choices:
        return (
            given if kind in ("text", "single", "multiple") else written_item(given.text, given.correct, kind)
        )
    correct: list[str] = []
    for answer in given.correct:
        if answer in given.choices:
            correct.append(answer)
        else:
            key = choose_key(answer, given.choices, key_readings(answer, given.choices), None)
            correct += [given.choices[position] for position in key]
    item = choice_item(given.text, given.choices, correct, kind)
    return item.model_copy(update={"kind": kind or item.kind})


def _item(table: object, shared: _SharedScale) -> Item:
    fields = _fields(table)
    extras = _ItemExtras(**{name: fields.pop(name) for name in _ItemExtras.model_fields if name in fields})
    if fields.get("kind") == "oral":
        fields.setdefault("text", fields.get("id", ""))
    given = Item.model_validate({"id": ""} | fields)
    unkeyed = "kind" not in fields and not given.correct
    if given.kind == "rating" or (unkeyed and (given.points or (shared.choices and not given.choices))):
        item, settled = _rating(given, extras, shared), {"choices", "points", "translations"}
    elif extras.reverse or extras.safety:
        raise unusable("only_for_ratings")
    else:
        item, settled = _keyed(given), {"correct"}
    return item.model_copy(update={name: getattr(given, name) for name in fields.keys() - settled})


def _beside(name: str, folder: Folder) -> bytes:
    data = folder(name)
    if data is None:
        raise unusable("file_not_beside", name=name)
    return data


def _prompt(table: object, folder: Folder) -> Prompt:
    fields = _fields(table)
    if isinstance(name := fields.get("samples"), str):
        columns = {"text": ("essay", "本文"), "grade": ("score", "評価")}
        sheet = read_table(_beside(name, folder), name, columns=columns, required=columns)
        fields["samples"] = [
            {"text": sheet.get(row, "text"), "grade": whole_number(sheet.get(row, "grade"))}
            for row in sheet.rows
        ]
    return Prompt.model_validate({"id": "", "unit": length_unit(str(fields.get("text")))} | fields)


def _row_of(text: str, start: str) -> list[int]:
    pattern = re.compile(rf"\s*{start}")
    return [number for number, line in enumerate(text.split("\n"), 1) if pattern.match(line)]


def _tables(fields: Fields, text: str, name: str) -> Iterator[tuple[object, int | None]]:
    """Each `[[name]]` with the line on which it begins."""
    tables = fields.pop(name, [])
    tables = tables if isinstance(tables, list) else [tables]
    rows: list[int | None] = [*_row_of(text, rf"\[\[\s*{name}\s*\]\]")]
    if len(rows) != len(tables):
        rows = [next(iter(_row_of(text, rf"\[?{name}\b")), None)] * len(tables)
    return zip(tables, rows, strict=True)


def _parse(text: str, source: str) -> Fields:
    try:
        fields = _fields(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        row = int(line[1]) if line else None
        raise InputError(fault("readers.not_toml", source=source, row=row, cause=str(error)[:200])) from None
    if fields.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(fault("readers.other_version", source=source, version=FORMAT_VERSION))
    return fields


def _read_settings(draft: Draft, fields: Fields, text: str) -> None:
    for name, value in islice(fields.items(), 2 * len(Exam.model_fields)):  # Any more are unknown too.
        row = next(iter(_row_of(text, rf"\[?{re.escape(name)}\b")), None)
        if name == "health":
            with _reading(draft, row, "health."):
                given = {} if isinstance(value, bool) else _fields(value)
                draft.settings[name] = None if value is False else Health.model_validate(given)
        else:
            with _reading(draft, row):
                draft.settings[name] = getattr(Exam.model_validate({"title": "", name: value}), name)


def read_toml(draft: Draft, text: str, folder: Folder, read_items: Callable[[Draft, bytes], None]) -> None:
    """`read_items` reads the file that `items = "questions.xlsx"` names."""
    fields = _parse(text, draft.source)
    beside = Draft(fields.pop("items") if isinstance(fields.get("items"), str) else "")
    if beside.source:
        with draft.reading(next(iter(_row_of(text, r"items\b")), None)):
            data = _beside(beside.source, folder)
        if draft.skipped:
            raise InputError(*draft.skipped)
        read_items(beside, data)
        draft.entries, draft.settings, draft.media = beside.entries, beside.settings, beside.media
    shared = _SharedScale()
    for table, row in _tables(fields, text, "scale"):
        with _reading(draft, row, "scale."):
            shared = _SharedScale.model_validate(_fields(table))
    for table, row in _tables(fields, text, "items"):
        with _reading(draft, row):
            draft.add(_item(table, shared), row)
    for table, row in _tables(fields, text, "prompts"):
        with _reading(draft, row):
            draft.add(_prompt(table, folder), row)
    for table, row in _tables(fields, text, "levels"):
        with _reading(draft, row):
            draft.levels.append(
                Level.model_validate({"name": table} if isinstance(table, str) else _fields(table))
            )
    _read_settings(draft, fields, text)
    # The rows of a sheet beside the file are skipped or refused as they would be in the sheet alone.
    draft.strict = bool(draft.skipped) or not beside.source or beside.strict
    draft.levels = draft.levels or beside.levels
    draft.skipped += beside.skipped
    draft.notes += beside.notes
