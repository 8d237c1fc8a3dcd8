"""Moodle's GIFT format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from config import limits
from config.exam import Item, Prompt
from config.readers.draft import Draft, choice_item, essay_prompt, excerpt, true_false_item, unusable
from config.readers.html_text import html_text
from config.text import format_number, parse_number

# While a question is cut up, its escaped characters are held as Unicode's noncharacters.
_ESCAPES = {character: chr(0xFDD0 + index) for index, character in enumerate("\\:#={}~n")}
_RESTORE = str.maketrans({held: character for character, held in _ESCAPES.items()} | {_ESCAPES["n"]: "\n"})
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?\d+(?:[.,]\d+)?)%")
_HTML_TAG = re.compile(r"<br ?/?>|</(p|b|i|u|em|strong|span|sub|sup|div)>|<img ")
_BLANK = "_____"
_LONGEST_BLOCK = 30_000  # With its HTML.


@dataclass(frozen=True)
class _Answer:
    marked: bool
    """Whether it began with `=`."""
    weight: float
    text: str
    feedback: str


def looks_like_gift(text: str) -> bool:
    answers = re.findall(
        r"\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])|^::.|^\$CATEGORY:|\{\}$", text, re.MULTILINE
    )
    return len(answers) > len(re.findall(r"^(?:answer|正解)\s?[:：]", text, re.MULTILINE | re.IGNORECASE))


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Each question's first line number, text and comments. A blank line ends a question."""
    start, lines, comments = 0, list[str](), list[str]()
    for number, line in enumerate([*text.split("\n"), ""], 1):
        stripped = line.strip()
        if stripped.startswith("//"):
            comments.append(stripped)
        elif stripped.startswith("$CATEGORY:") and not lines:
            yield number, stripped, ""
        elif stripped:
            start = start if lines else number
            lines.append(line)
        else:
            if lines:
                yield start, "\n".join(lines), " ".join(comments)
            lines, comments = [], []


def _text(raw: str, markup: str) -> tuple[str, list[tuple[str, str]]]:
    if found := _FORMAT.match(raw):
        markup, raw = found[1], raw[found.end() :]
    text = raw.translate(_RESTORE)
    if markup == "html" or (markup == "moodle" and _HTML_TAG.search(text)):
        return html_text(text)
    return "\n".join(line.rstrip() for line in text.split("\n")).strip(), []


def _answers(body: str, markup: str) -> list[_Answer]:
    answers = []
    first, *rest = re.split(r"(?=[=~])", body)
    if len(rest) > limits.SPELLINGS:
        raise unusable("too_many_spellings", limit=limits.SPELLINGS)
    for piece in ["=" + first] * bool(first.strip()) + rest:
        marked, piece = piece[0] == "=", piece[1:]
        weight = _WEIGHT.match(piece)
        raw, _, feedback = piece[weight.end() if weight else 0 :].partition("#")
        text, media = _text(raw, markup)
        if media:
            raise unusable("choice_media")
        share = float(weight[1].replace(",", ".")) if weight else 100.0 * marked
        answers.append(_Answer(marked, share, text, _text(feedback, markup)[0]))
    if first.strip() and any(not answer.marked for answer in answers):
        raise unusable("gift_unmarked", text=first.translate(_RESTORE))
    return answers


def _interval(text: str) -> tuple[float, float]:
    """The middle and the tolerance of `3.14:0.01` or `3.13..3.15`."""
    is_range = ".." in text
    first, _, second = text.partition(".." if is_range else ":")
    one, other = parse_number(first), parse_number(second or "0")
    if one is None or other is None:
        raise unusable("key_not_a_number", answer=text)
    return (one / 2 + other / 2, round(abs(other / 2 - one / 2), 12)) if is_range else (one, abs(other))


class _Question:
    def __init__(self, draft: Draft, row: int, markup: str) -> None:
        self.draft, self.row, self.markup = draft, row, markup

    def read(self, text: str, body: str) -> Item | Prompt:
        body, _, general = body.partition("####")
        body = body.strip()
        if not body:
            return essay_prompt(text)
        verdict, *feedback = (part.strip() for part in body.split("#"))
        if verdict.upper() in ("T", "F", "TRUE", "FALSE"):
            item, remarks = true_false_item(text, verdict), [_text(one, self.markup)[0] for one in feedback]
        else:
            answers = _answers(body.removeprefix("#"), "plain" if body.startswith("#") else self.markup)
            item = self._number(text, answers) if body.startswith("#") else self._keyed(text, answers)
            remarks = [
                answer.feedback
                for answer in sorted(answers, key=lambda one: -one.weight)
                if answer.weight > 0
            ]
            if any(answer.feedback for answer in answers if answer.weight <= 0):
                self.draft.note("feedback_unused", self.row)
        # One explanation is shown after a mistake: the general one, or else the key's.
        explanation = _text(general, self.markup)[0] or next(filter(None, remarks), "")
        return item.model_copy(update={"explanation": _text(explanation, "moodle")[0]})

    def _best(self, answers: list[_Answer]) -> list[_Answer]:
        most = max((answer.weight for answer in answers), default=0)
        if most <= 0:
            raise unusable("gift_no_key")
        for answer in answers:
            if 0 < answer.weight < most:
                self.draft.note("partial_credit", self.row, answer=excerpt(answer.text))
        return [answer for answer in answers if answer.weight == most]

    def _number(self, text: str, answers: list[_Answer]) -> Item:
        values, tolerances = zip(*(_interval(answer.text) for answer in self._best(answers)), strict=True)
        if len(set(tolerances)) > 1:
            raise unusable("gift_tolerances")
        return Item(
            id="",
            kind="number",
            text=text,
            correct=tuple(map(format_number, values)),
            tolerance=tolerances[0],
        )

    def _keyed(self, text: str, answers: list[_Answer]) -> Item:
        if all(answer.marked for answer in answers):
            if len(answers) > 1 and all("->" in answer.text for answer in answers):
                raise unusable("matching")
            accepted = [answer.text for answer in self._best(answers)]
            if any(re.search(r"(?<!\\)\*", one) for one in accepted):
                self.draft.note("wildcard", self.row)
            return Item(
                id="", kind="text", text=text, correct=tuple(one.replace("\\*", "*") for one in accepted)
            )
        choices = [answer.text for answer in answers]
        shares = [answer for answer in answers if answer.weight > 0]
        if len(shares) > 1 and all(answer.weight < 100 for answer in shares):
            return choice_item(text, choices, [answer.text for answer in shares], "multiple")
        return choice_item(text, choices, [answer.text for answer in self._best(answers)], "single")


def _read_block(draft: Draft, row: int, block: str, comments: str, topic: str) -> None:
    if len(block) > _LONGEST_BLOCK:
        raise unusable("too_long", text=block, length=len(block), limit=_LONGEST_BLOCK)
    block = re.sub(r"\\([\\:#={}~n])", lambda found: _ESCAPES[found[1]], block).strip()
    title = ""
    if block.startswith("::") and "::" in block[2:]:
        title, _, block = block[2:].partition("::")
    markup = found[1] if (found := _FORMAT.match(block)) else "moodle"
    before, opened, rest = block.partition("{")
    body, closed, after = rest.partition("}")
    if not opened and "}" not in block:
        raise unusable("description", text=_text(block, markup)[0])
    if not closed:
        raise unusable("gift_braces")
    if "{" in rest:
        raise unusable("gift_two_answers")
    # Braces inside a sentence are a blank in it; a lone full stop after a question is not.
    tail = _text(after, markup)[0]
    is_blank = tail and not (tail == "." and before.rstrip().endswith(("?", ".")))
    text, media = _text(before + _BLANK + after if is_blank else before, markup)
    part = _Question(draft, row, markup).read(text, body)
    details = {use: unquote(name[15:]) if name.startswith("@@PLUGINFILE@@/") else name for use, name in media}
    if media and isinstance(part, Prompt):
        raise unusable("essay_media")
    if len(details) < len(media):
        raise unusable("choice_media")
    if isinstance(part, Item):
        details["topic"] = topic
    if found := re.search(r"\[id:([^\[\]]+)\]", comments):
        details["id"] = found[1].strip()
    draft.add(part.model_copy(update=details), row, label=title.translate(_RESTORE).strip())


def read_gift(draft: Draft, text: str) -> None:
    topic = ""
    for row, block, comments in _blocks(text):
        if block.startswith("$CATEGORY:"):
            topic = block.removeprefix("$CATEGORY:").rpartition("/")[2].strip()
        else:
            with draft.reading(row):
                _read_block(draft, row, block, comments, topic)
