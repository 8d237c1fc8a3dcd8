"""A test as TOML that reads back as the same test."""

import re
from typing import Any

import tomli_w

from config.exam import Exam
from config.readers.draft import order_matters

FORMAT_VERSION = 1

_NUMBER_LIST = re.compile(r"\[\n((?: +\[?-?\d[\d.e+\-, \]]*,\n)+) *\]")


def _table(part: dict[str, Any]) -> dict[str, Any]:
    """A part with its translations as `ja.text` and the like."""
    translations: dict[str, Any] = part.pop("translations", {})
    return part | translations


def _one_line(found: re.Match[str]) -> str:
    return f"[{' '.join(found[1].split()).rstrip(',')}]"


def write_toml(exam: Exam) -> str:
    """Whatever the reader would otherwise infer is written out."""
    fields = exam.model_dump(mode="json", exclude_defaults=True)
    for item, table in zip(exam.items, fields.get("items", []), strict=True):
        table["kind"] = item.kind
        if item.shuffle and (item.kind in ("truefalse", "rating", "oral") or order_matters(item.choices)):
            table["shuffle"] = True
    for prompt, table in zip(exam.prompts, fields.get("prompts", []), strict=True):
        table["unit"] = prompt.unit
    for name in fields.keys() & {"items", "levels", "prompts"}:
        fields[name] = [_table(part) for part in fields[name]]
    if exam.health is not None:
        fields["health"] = _table(fields["health"])
    elif any(item.kind == "rating" for item in exam.items):
        fields["health"] = False
    text = tomli_w.dumps({"version": FORMAT_VERSION, "language": exam.language} | _table(fields))
    # An item's probabilities, a list of lists, read better on one line than on a line each.
    return _NUMBER_LIST.sub(_one_line, _NUMBER_LIST.sub(_one_line, text))
