"""Labelled statements in a question, whose choices then combine them: `1 and 2`, `アとウ`, `I only`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from config import limits
from config.readers.keys import label_position
from config.readers.typed_lines import Line
from config.text import narrow

_LABELLED = ("letter", "number", "circled")
_ENDS_A_STEM = ("?", ".", ":", "。")
_LONE_LABEL = re.compile(r"(?<![A-Za-z\dァ-ー])(?:[A-La-lア-シ]|\d\d?)(?![A-Za-z\dァ-ー])|[①-⑫]")
_VERDICTS = re.compile(r"[正誤○〇×TF](?:[ ,、・-]*[正誤○〇×TF])+ ?\*?")


def _run(lines: Sequence[Line], start: int) -> Sequence[Line]:
    """The lines from `start` whose labels count up from the first."""
    run: list[Line] = []
    for line in lines[start : start + limits.CHOICES]:
        if line.role not in _LABELLED or (line.role, line.position) != (lines[start].role, len(run)):
            break
        run.append(line)
    return run


def _refers_to(choice: Line, statements: Sequence[Line]) -> bool:
    style = "letter" if statements[0].role == "letter" else "number"
    labels = {label_position(label) for label in _LONE_LABEL.findall(choice.text)}
    named = any((style, line.position) in labels for line in statements)
    return named or bool(_VERDICTS.fullmatch(narrow(choice.text)))


def _statements(lines: Sequence[Line], start: int) -> Sequence[Line]:
    first, before = lines[start], lines[start - 1]
    if first.role == "letter" and first.position == ord("i") - ord("a"):
        is_roman = any(re.match(r"\(?ii[.)]", line.whole, re.I) for line in lines[start + 1 : start + 2])
        return [first] if is_roman else []
    # After a title, `1.` and `2.` are questions.
    if before.role not in ("question", "number") and not narrow(before.whole).endswith(_ENDS_A_STEM):
        return []
    statements = _run(lines, start)
    choices = _run(lines, start + len(statements))
    referring = sum(_refers_to(choice, statements) for choice in choices) if len(statements) > 1 else 0
    return statements if referring > 1 and 2 * referring > len(choices) else []


def with_statements_in_stems(lines: Sequence[Line]) -> list[Line]:
    """The lines, with such statements as plain text, which would otherwise pass for choices or questions."""
    changed = list(lines)
    for start in range(1, len(lines)):
        for at, line in enumerate(_statements(changed, start), start):
            changed[at] = replace(line, role="plain", text=line.whole, position=-1, after_blank=False)
    return changed
