"""What an author's answer means: `B`, `b`, `2`, `イ`, the choice's text, or several of them."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import Literal

from config import limits
from config.exam import Item
from config.marking import choices_named, truth_of
from config.readers.draft import is_quantity, states_truth, true_false_item, unusable
from config.text import fold, format_number, narrow, number_readings, parse_number

Style = Literal["text", "letter", "number"]
Key = tuple[int, ...]
"""Zero-based positions among the choices."""

KANA_LABELS = "アイウエオカキクケコサシ"

_LABEL = re.compile(r"(?:option|choice|answer|選択肢)?_?\(?([a-zア-シ]|\d{1,2})(?:\.0|[.):番])?")
_LABEL_AND_TEXT = re.compile(r"([(（]?\w[.):．）：]|[①-⑫]|[A-Lア-シ](?=\s))\s*(?:[-–]\s+)?(.+)")
_BETWEEN_LABELS = re.compile(r"(?:[\s,;|、・&/+]|\band\b|と)+")
_BETWEEN_TEXTS = (r"[|｜\n]", r"[;；]", r"[,，、]")
_ASKS_TRUTH = re.compile(r"\btrue ?(or|/) ?false\b|\bt/f\b", re.IGNORECASE)
_LONGEST_LABELS = 80


def label_position(label: str) -> tuple[Style, int] | None:
    """The place that a label such as `B`, `(2)`, `イ` or `Option 2` names."""
    found = _LABEL.fullmatch(fold(label))
    if found is None:
        return None
    if found[1].isdecimal():
        return "number", int(found[1]) - 1
    position = max(ascii_lowercase.find(found[1]), KANA_LABELS.find(found[1]))
    return ("letter", position) if position >= 0 else None


def _as_labels(answer: str, choices: Sequence[str]) -> dict[Style, Key]:
    text = narrow(answer)
    splits = [_BETWEEN_LABELS.split(text), [text]]
    if re.fullmatch(r"[A-Lア-シ]+|[①-⑫]+", answer if "①" <= answer[0] <= "⑫" else text):
        splits.append(list(answer))
    if re.fullmatch(r"\d\.[1-9]", text) and not any(map(number_readings, choices)):
        splits.append(text.split("."))  # A decimal-comma Excel stores "1,3" as 1.3.
    for parts in splits:
        labels = [label_position(part) for part in parts if part]
        styles = {label[0] for label in labels if label}
        key = {label[1] for label in labels if label and 0 <= label[1] < len(choices) and choices[label[1]]}
        if len(styles) == 1 and len(key) == len(labels):
            return {styles.pop(): tuple(sorted(key))}
    return {}


def _as_text(answer: str, choices: Sequence[str]) -> Key:
    for parts in ([answer], *(re.split(between, answer) for between in _BETWEEN_TEXTS)):
        if len(parts) <= len(choices):
            named = [choices_named(part, choices) for part in parts if part.strip()]
            if named and all(len(found) == 1 for found in named):
                return tuple(sorted({found[0] for found in named}))
    if len(choices) == 2 and all(map(states_truth, choices)) and (truth := truth_of(answer)) is not None:
        return tuple(index for index, choice in enumerate(choices) if truth_of(choice) is truth)
    both = _LABEL_AND_TEXT.fullmatch(answer)
    if both and (label := label_position(both[1])):
        texts = (both[2], both[2].removeprefix("(").removesuffix(")"))
        if any(label[1] in choices_named(text, choices) for text in texts):
            return (label[1],)
    return ()


def key_readings(answer: str, choices: Sequence[str]) -> dict[Style, Key]:
    """Each way to read an answer. Blank choices keep their places, since letters name columns."""
    readings = _as_labels(answer, choices) if 0 < len(answer) <= _LONGEST_LABELS else {}
    if key := _as_text(answer, choices):
        readings["text"] = key
    return readings


def usual_style(readings: Iterable[dict[Style, Key]]) -> Style | None:
    """The one way in which a file writes all those answers that have a single reading."""
    styles = {style for found in readings if len(found) == 1 for style in found}
    return styles.pop() if len(styles) == 1 else None


def choose_key(answer: str, choices: Sequence[str], readings: dict[Style, Key], usual: Style | None) -> Key:
    if not answer:
        raise unusable("no_answer")
    if not readings:
        raise unusable("key_not_a_choice", answer=answer, choices=" | ".join(filter(None, choices)))
    if usual in readings:
        return readings[usual]
    keys = set(readings.values())
    if len(keys) > 1:
        by_text = readings["text"]
        by_place = keys.difference([by_text]).pop()
        letters = ["".join(f"({ascii_lowercase[at].upper()}) " for at in key) for key in (by_text, by_place)]
        raise unusable("key_ambiguous", answer=answer, by_text=letters[0], by_place=letters[1])
    return keys.pop()


def spellings(answer: str) -> list[str]:
    """Accepted answers, typed with `|` or `;` between them."""
    return list(
        dict.fromkeys(
            filter(None, map(str.strip, re.split(r"[|｜;；\n]", answer, maxsplit=2 * limits.SPELLINGS)))
        )
    )


def _number(text: str, decimal_comma: bool) -> str:
    readings = number_readings(text)
    if len(readings) > 1 and not decimal_comma:
        raise unusable("ambiguous_number", value=text)
    return format_number(readings[-1]) if readings and "%" not in narrow(text) else narrow(text)


def written_item(text: str, answers: Sequence[str], kind: str | None, *, decimal_comma: bool = False) -> Item:
    """An item with no choices: true/false, a number or a short text, as its kind or its answers say."""
    if not answers:
        raise unusable("no_answer")
    asks_truth = _ASKS_TRUTH.search(narrow(text)) and truth_of(answers[0]) is not None
    if kind == "truefalse" or (
        kind is None and len(answers) == 1 and (asks_truth or states_truth(answers[0]))
    ):
        return true_false_item(text, answers[0])
    values, margins = zip(*(re.split(r"±|\+/?-", f"{answer}±")[:2] for answer in answers), strict=True)
    tolerance = parse_number(max(margins) or "0")
    if kind == "number" or (kind is None and all(map(is_quantity, values)) and tolerance is not None):
        if tolerance is None or tolerance < 0 or "%" in narrow(max(margins)):
            raise unusable("bad_tolerance", value=max(margins))
        correct = tuple(_number(value, decimal_comma) for value in values)
        return Item(id="", kind="number", text=text, correct=correct, tolerance=tolerance)
    return Item(id="", kind="text", text=text, correct=tuple(answers))
