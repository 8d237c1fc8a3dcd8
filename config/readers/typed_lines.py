"""What each line of typed questions looks like, before its neighbours are considered."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from config import limits
from config.readers.keys import label_position
from config.text import narrow

_FIELDS = {
    "answer": r"(?:correct |right )?(?:answers?|ans\.?)(?: key)?|key|correct|正解|正答|答え?|解答",
    "explanation": r"explanation|feedback|解説",
    "essay": r"essay(?: question| prompt)?|prompt|小論文|作文|課題",
    "length": r"length|字数|文字数|語数",
    "reference": r"reference(?: answer)?|model answer|模範解答",
    "title": r"title|タイトル|題名",
    "topic": r"topic|分野",
}
_FIELD = re.compile(
    r"[【\[]?(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _FIELDS.items()) + r")"
    r"(?:\s*[:：=＝】\]]|\s+[-–]\s|\s+(?=[A-Lア-シ①-⑫\d]$)|$)\s*",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"(?:[【\[]?(?:q|question|Ｑ|問|問題|設問)\s?(\d{1,4})(?:\s*[.):．）：、】\]]|\s|$)"
    r"|【?第(\d{1,4})問[.:．：】]?|(?:q|question|Ｑ|問|問題)\s?[:：])\s*",
    re.IGNORECASE,
)
_LABEL = (
    r"[(（]?(?P<label>[A-La-lＡ-Ｌａ-ｌア-シ]|\d{1,4})"
    r"(?P<mark>[)）:：、]|(?<=\D)[.．](?![a-zA-Z]\.)|[.．](?!\d))"
)
_LABELLED = re.compile(
    rf"(?P<star>[*＊✓✔✅○◯]\s*)?(?:{_LABEL}|(?P<bare>[①-⑫]|[ア-シ](?=\s))|(?P<bullet>[-•●*]\s|・))\s*"
)
_LATER_LABEL = re.compile(r"(?<=\s)[*＊]?(?:[(（]?([A-La-lＡ-Ｌａ-ｌア-シ])[)）.．]|([①-⑫]|[ア-シ](?=\s)))")
_LATER_NUMBER = re.compile(r"(?<=\s)[*＊]?[(（]?(\d\d?)(?:[)）]|[.．](?!\d))")
_TICK = re.compile(
    r"^[*＊✓✔✅]\s?(?=[^*\s])|(?<=[^*\s])\s?(?:[*＊✓✔✅]|[(（](?:correct|正解)[)）])$", re.IGNORECASE
)


@dataclass(frozen=True)
class Line:
    row: int
    whole: str
    role: str
    """`plain`, `question`, `letter`, `number`, `circled`, `bullet`, or a key of `_FIELDS`."""
    text: str
    """Without its label."""
    position: int = -1
    """Zero-based."""
    mark: str = ""
    starred: bool = False
    after_blank: bool = False

    def as_choice(self) -> tuple[str, bool]:
        """The choice's text, and whether it is marked as correct."""
        text = without_tick(self.text)
        return text, self.starred or text != self.text


def without_tick(choice: str) -> str:
    return _TICK.sub("", choice) if choice.count("*") < 2 else choice


def _classify(row: int, line: str) -> Line:
    if found := _FIELD.match(line):
        return Line(row, line, found.lastgroup or "", line[found.end() :])
    if found := _QUESTION.match(line):
        return Line(row, line, "question", line[found.end() :], int(found[1] or found[2] or 0) - 1)
    if found := _LABELLED.match(line):
        label, text, starred = found["label"] or found["bare"], line[found.end() :], bool(found["star"])
        if found["bullet"]:
            return Line(row, line, "bullet", text, starred=starred)
        if label.isdecimal():
            return Line(
                row,
                line,
                "number",
                text,
                int(label) - 1,
                narrow(line[0] + found["mark"]).lstrip("0123456789"),
                starred,
            )
        if place := label_position(label):
            return Line(
                row,
                line,
                "letter" if place[0] == "letter" else "circled",
                text,
                place[1],
                narrow(found["mark"] or ""),
                starred,
            )
    return Line(row, line, "plain", line)


def _labels(pattern: re.Pattern[str], line: str) -> list[tuple[int, int]]:
    """Where each label begins, counted from 1, and the place that it names."""
    return [
        (found.start(), place[1])
        for found in islice(pattern.finditer(" " + line), 2 * limits.CHOICES)
        if (place := label_position(found[found.lastindex or 0]))
    ]


def cut_at_labels(line: str) -> list[str]:
    """A line such as `She ___. a) go b) goes`, cut before each label if they run in order."""
    labels = _labels(_LATER_LABEL, line)
    numbers = _labels(_LATER_NUMBER, line)
    # Sentences hold numbers too, so they are labels only from a line's start, and `1. … 2.` may be chance.
    if len(labels) < 2 and numbers[:1] == [(1, 0)] and (len(numbers) > 2 or line[0] in "(（"):
        labels = numbers
    begins_line = bool(labels) and labels[0][0] == 1
    first = labels[0][1] if begins_line else 0
    if len(labels) < 2 or [place for _, place in labels] != list(range(first, first + len(labels))):
        return [line]
    starts = [0, *(start - 1 for start, _ in labels)]
    pieces = [line[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return [piece for piece in pieces if piece]


def _without_markdown(line: str) -> str:
    """A line such as `**Answer:** B`, `## Question 1` or `- A) go`, as copied from Markdown."""
    if re.fullmatch("-{3,}", line):
        return ""
    if found := re.match(r"#{2,6} +|- (?=\(?[A-La-l]\) )", line):  # One # may be a comment in code.
        line = line[found.end() :]
    return line.replace("**", "", 2) if line.startswith("**") and line.count("**") > 1 else line


def _begins_choices(line: Line) -> bool:
    return line.role in ("letter", "circled") and line.position == 0


def lines_of(text: str) -> Iterator[Line]:
    """The lines that are not blank. Choices that share a line come as a line each."""
    stripped = (_without_markdown(raw.strip()) for raw in text.split("\n"))
    raws = [(row, raw) for row, raw in enumerate(stripped, 1) if raw]
    previous = 0
    for index, (row, raw) in enumerate(raws):
        whole = _classify(row, raw)
        lines = [whole] if whole.role in _FIELDS else [_classify(row, piece) for piece in cut_at_labels(raw)]
        # In "Is (a) longer than (b)?" the labels belong to the question, if choices follow it.
        if len(lines) > 1 and whole.role not in ("letter", "circled", lines[1].role):
            following = [_classify(*other) for other in raws[index + 1 : index + 2]]
            lines = [whole] if any(map(_begins_choices, following)) else lines
        if len(lines) > 1 and not all(line.text for line in lines[1:]):
            lines = [whole]
        yield replace(lines[0], after_blank=row > previous + 1)
        yield from lines[1:]
        previous = row
