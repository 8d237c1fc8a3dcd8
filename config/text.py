"""Words and numbers as people type them."""

import math
import re
import unicodedata

_LOOKALIKES = str.maketrans("‘’‛`“”‐‑‒–—−〜", "''''\"\"------~", "\u200b\u200e\u200f\u2060\ufeff")
_BLANKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", ".", "-"})
_LONGEST_NUMBER = 64
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?", re.ASCII),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}([. ']\d{3})+(,\d+)?", re.ASCII),
}
_SMALL_FIGURES = {
    "sup": ("^", dict(zip("0123456789+-−n ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-− ", "₀₁₂₃₄₅₆₇₈₉₊₋₋ ", strict=True))),
}
_KANA_AND_KANJI = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")


def narrow(text: str) -> str:
    """The text with one width of character, one kind of quote and dash, and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("´", "'")).translate(_LOOKALIKES)
    return " ".join(text.split())


def fold(text: str) -> str:
    """What is left of a text when case, width and spacing are ignored."""
    return narrow(text).casefold().replace(" ", "")


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds what people and statistics programs write for nothing."""
    return fold(cell) in _BLANKS


def is_japanese(text: str) -> bool:
    """Whether a text is mostly Japanese. A Japanese character says about as much as three letters."""
    return 4 * len(_KANA_AND_KANJI.findall(text)) > len(text)


def raised_or_lowered(text: str, place: str) -> str:
    """A superscript (`sup`) or subscript (`sub`) in plain text: `²`, or `^(2x)` if it has no such sign."""
    mark, small = _SMALL_FIGURES[place]
    if set(text) <= small.keys():
        return "".join(map(small.__getitem__, text))
    return text if text.strip() in ("st", "nd", "rd", "th") else f"{mark}({text})"


def number_readings(text: str) -> tuple[float, ...]:
    """Every number that the text may mean: none, one, or two for the likes of `1,234`."""
    if len(text) > _LONGEST_NUMBER:
        return ()
    text = narrow(text).lower()
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    if _PLAIN.fullmatch(text):
        spellings = [text]
    else:
        spellings = [
            re.sub(rf"[^\d+\-{point}]", "", text).replace(",", ".")
            for point, grouped in _GROUPED.items()
            if grouped.fullmatch(text)
        ]
        if _PLAIN.fullmatch(text.replace(",", ".")):
            spellings.append(text.replace(",", "."))
    values = (float(spelling) / scale for spelling in spellings)
    return tuple(dict.fromkeys(value for value in values if math.isfinite(value)))


def parse_number(text: str) -> float | None:
    """The number in `0.5`, `0,5`, `０．５` or `50%`; None for anything else, or anything ambiguous."""
    readings = number_readings(text)
    return readings[0] if len(readings) == 1 else None


def format_number(value: float) -> str:
    """A number as a spreadsheet shows it: `3`, not `3.0`, and without binary noise."""
    return str(int(value)) if value == int(value) and abs(value) < 1e16 else f"{value:.15g}"
