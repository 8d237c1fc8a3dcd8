"""Choices as cells hold them: several to a cell, or each with a label of its own."""

import ast
import re
from collections.abc import Sequence

from config import limits
from config.readers.keys import label_position
from config.readers.typed_lines import cut_at_labels

_SEPARATORS = ("\n", r"[|｜]", r"[;；]", " / |／", r"[,，、]", r"(?<=\D)/(?=\D)")
_LABELLED = re.compile(r"([(（]?\w[)）]|\w[.．](?!\d|[A-Za-z]\.)|[^\W\d][:：]|[①-⑫])\s*(\S.*)", re.DOTALL)
_LIST_ENTRY = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?""")


def without_labels(choices: Sequence[str]) -> list[str]:
    """Without `A)`, `B)`… if every choice has its own: after a shuffle they would contradict ours."""
    bare = []
    for position, choice in enumerate(choices):
        found = _LABELLED.fullmatch(choice)
        label = label_position(found[1]) if found else None
        if choice and not (label and label[1] == position):
            return list(choices)
        bare.append(found[2] if found else "")
    return bare


def _listed(cell: str) -> list[str]:
    """The entries of `['go', 'goes']`, as a program writes a list into a cell."""
    if len(cell) > limits.QUESTION_CHARACTERS or not re.fullmatch(r"\[[\s,]*\]", _LIST_ENTRY.sub("", cell)):
        return []
    try:
        return [str(entry).strip() for entry in ast.literal_eval(cell)]
    except (SyntaxError, ValueError, TypeError):
        return []


def split_choices(cell: str) -> list[str]:
    """Choices that share a cell, cut at their labels or at the most deliberate separator."""
    if listed := _listed(cell):
        return listed
    labelled = [piece.rstrip(" ,;|，、；｜") for piece in cut_at_labels(cell)]
    if len(labelled) > 1 and without_labels(labelled) != labelled:
        return labelled
    between = next((mark for mark in _SEPARATORS if re.search(mark, cell)), "\n")
    return [part.strip() for part in re.split(between, cell, maxsplit=2 * limits.CHOICES) if part.strip()]
