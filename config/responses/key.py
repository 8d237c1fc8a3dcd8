"""An answer key, and the items that it makes of a sheet of raw choices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase

from config import limits
from config.errors import InputError, fault
from config.exam import Item
from config.marking import truth_of
from config.responses.cells import whole_number
from config.responses.scale import MOSTLY, scale_of
from config.responses.sheet import ResponseSheet, listing
from config.sheets import read_table
from config.text import narrow

_KEY_COLUMNS = {"item": ("id", "question", "問題", "問題番号"), "key": ("answer", "correct", "正解", "正答")}


def read_key(path: Path) -> dict[str, str]:
    """Item id → its right choice, from columns `item` and `key`, or from one row under the items' ids."""
    table = read_table(path, columns=_KEY_COLUMNS)
    if table.columns.keys() == _KEY_COLUMNS.keys():
        key: dict[str, str] = {}
        for row in table.rows:
            item, choice = table.get(row, "item"), table.get(row, "key")
            if not item or not choice or key.setdefault(item, choice) != choice:
                raise InputError(table.fault("responses.bad_key_row", row, item=item))
        return key
    if len(table.rows) != 1:
        raise InputError(table.fault("responses.bad_key_sheet", None))
    return {item: choice for item, choice in zip(table.header, table.rows[0].cells, strict=True) if choice}


def keyed_items(sheet: ResponseSheet, columns: Sequence[int], keys: Mapping[int, str]) -> list[Item]:
    """Single-choice items whose choices are the letters or numbers that the sheet uses."""
    items = []
    used = {_label(cell) for column in columns for cell in sheet.counts[column]}
    if used <= {"0", "1"} and not {_label(keys[column]) for column in columns} <= used:
        raise InputError(fault("responses.already_marked", source=sheet.table.source))
    shared = _labels(sheet, columns, used | {_label(keys[column]) for column in columns})
    for column in columns:
        name, correct = sheet.table.header[column], _label(keys[column])
        choices = shared or tuple(sorted({correct, *map(_label, sheet.counts[column])}))
        if not 2 <= len(choices) <= limits.CHOICES:
            raise InputError(
                sheet.table.fault("responses.not_choices", None, column=name, limit=limits.CHOICES)
            )
        if correct not in choices or (correct not in used and correct.isdecimal() != min(used).isdecimal()):
            raise InputError(
                fault(
                    "responses.key_not_a_choice",
                    source=sheet.table.source,
                    item=name,
                    key=correct,
                    choices=listing(sorted(used)),
                )
            )
        items.append(Item(id=name, text=name, choices=choices, correct=(correct,), shuffle=False))
    return items


def _label(cell: str) -> str:
    number = whole_number(cell)
    return str(number) if number is not None else narrow(cell).upper() if len(cell) == 1 else narrow(cell)


def _labels(sheet: ResponseSheet, columns: Sequence[int], used: set[str]) -> tuple[str, ...]:
    """The choices that every item shares, or none if the cells hold the choices' own texts."""
    cells = Counter[str]()
    for column in columns:
        cells.update(sheet.counts[column])
    if sum(n for cell, n in cells.items() if whole_number(cell) is not None) >= MOSTLY * cells.total():
        return tuple(map(str, scale_of(sheet, columns)))
    letters = used & set(ascii_uppercase[: limits.CHOICES])
    if letters and not all(truth_of(label) is not None for label in used) and 2 * len(letters) > len(used):
        return tuple(ascii_uppercase[: ascii_uppercase.index(max(letters)) + 1])
    return ()
