"""Questions as a teacher types them. Moodle's Aiken format is the strictest case."""

import re
from dataclasses import dataclass, field, replace

from config import limits
from config.errors import InputError, fault
from config.exam import Item, Prompt
from config.readers.draft import Draft, choice_item, essay_prompt, excerpt, unusable
from config.readers.keys import Style, choose_key, key_readings, spellings, written_item
from config.readers.typed_lines import Line, lines_of
from config.readers.typed_statements import with_statements_in_stems
from config.text import narrow

_KEY_ENTRY = re.compile(
    r"(?:q|問)?(\d{1,4})(?: ?[.):=-] ?| |(?=[A-Lア-シ]))((?:[A-Lア-シ](?:, ?)?)+)[,;、]? ?", re.I
)
_LENGTH = re.compile(
    r"(?:(\d{1,6})\D{0,2}?(?:-|~|to|から|以上) ?)?(\d{1,6}) ?(words?|語|characters?|文字|字)?(?:以内|以下)?"
)
_MOST_LINES = 30 * limits.ITEMS


@dataclass
class _Question:
    row: int
    number: int | None = None
    """Zero-based; -1 after a bare "Q:"."""
    stem: list[str] = field(default_factory=list)
    choices: list[Line] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """The answer, explanation and the like, in the order typed."""
    disorder: str = ""
    """The first choice that does not follow from the one before it."""

    def add_choice(self, line: Line) -> None:
        if line.position == 0 and self.choices and self.choices[0].mark == ":" != line.mark:
            # What looked like choices was a dialogue between A and B.
            self.stem += [turn.whole for turn in self.choices]
            self.choices, self.disorder = [], ""
        if line.role != "bullet" and line.position != len(self.choices):
            self.disorder = self.disorder or line.whole
        self.choices.append(line)


def _is_choice(line: Line, question: _Question, following: Line | None) -> bool:
    """Whether a line that has a label is a choice of this question. `1.` may also begin a question."""
    if "answer" in question.fields or "essay" in question.fields:
        return False
    if line.role != "number":
        return True
    if following and following.role in ("letter", "circled", "number") and following.position == 0:
        return False
    if not question.choices:
        second = following is not None and (following.role, following.position) == ("number", 1)
        return line.position == 0 and second
    last = question.choices[-1]
    return (last.role, last.mark, last.position + 1) == (line.role, line.mark, line.position)


def _continues(line: Line, question: _Question, following: Line | None) -> bool:
    """Take a plain line into the question, if it belongs there."""
    last_field = next(reversed(question.fields), None)
    choices_follow = following is not None and (
        (following.position == 0 and following.role != "question") or following.role in ("bullet", "answer")
    )
    if last_field in ("explanation", "reference") and not line.after_blank and not choices_follow:
        question.fields[last_field] += "\n" + line.whole
    elif question.choices or (last_field and last_field != "essay"):
        last = question.choices[-1] if question.choices and not last_field else None
        # A choice that runs over a line is followed by the next choice or by the answer.
        if last is None or line.after_blank or following is None:
            return False
        is_next = following.role == last.role and following.position == last.position + 1
        if following.role != "answer" and not is_next:
            return False
        question.choices[-1] = replace(last, text=f"{last.text} {line.whole}")
    elif line.after_blank and question.number is None:
        return False
    else:
        question.stem.append("\n" * line.after_blank + line.whole)
    return True


def _key_entries(line: Line) -> list[tuple[int, str]]:
    """The answers on a line of a key at the end: `1. B  2. C`, or `3. Paris`."""
    text = narrow(line.text if line.role == "answer" else line.whole)
    if text and not _KEY_ENTRY.sub("", text[:5000]):
        return [(int(number) - 1, answer.rstrip(", ")) for number, answer in _KEY_ENTRY.findall(text)]
    numbered = re.split(r"(?:^|\s)(\d{1,4})[.)](?!\d)", text)
    numbers = [int(number) for number in numbered[1::2]]
    if len(numbers) > 1 and not numbered[0] and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return [
            (number - 1, answer.strip(" ,")) for number, answer in zip(numbers, numbered[2::2], strict=True)
        ]
    return [(line.position, line.text)] if line.role in ("number", "question") else []


def _take_key(lines: list[Line]) -> tuple[list[Line], dict[int, str]]:
    """Cut off an answer key that ends the text."""
    headings = [at for at, line in enumerate(lines) if line.role == "answer"]
    if not headings:
        return lines, {}
    heading, *rest = lines[headings[-1] :]
    rows: dict[int, Line] = {}
    for line in [heading] * bool(heading.text) + rest:
        # `1. B. 2. C.` may have been cut as if it held choices.
        rows[line.row] = (
            Line(line.row, f"{rows[line.row].whole} {line.whole}", "plain", "") if line.row in rows else line
        )
    entries = [_key_entries(line) for line in rows.values()]
    if not all(entries) or sum(map(len, entries)) < 2:
        return lines, {}
    return lines[: headings[-1]], dict(entry for found in entries for entry in found)


def _questions(draft: Draft, lines: list[Line]) -> list[_Question]:
    questions: list[_Question] = []
    for index, line in enumerate(lines):
        question = questions[-1] if questions else None
        following = lines[index + 1] if index + 1 < len(lines) else None
        labelled = line.role in ("letter", "number", "circled", "bullet")
        is_closed = question is None or "answer" in question.fields
        if line.role == "answer" and is_closed and following and following.position == 0 and line.text:
            questions.append(_Question(line.row, stem=[line.whole]))  # "Correct: He go to school."
        elif line.role == "title" and line.text:
            draft.settings["title"] = line.text
        elif line.role in ("answer", "explanation", "length", "reference", "topic"):
            if question is None or line.role in question.fields:
                questions.append(question := _Question(line.row))
            question.fields[line.role] = line.text
        elif question and question.fields.get("answer") == "" and not line.after_blank:
            question.fields["answer"] = line.whole
        elif question and labelled and _is_choice(line, question, following):
            question.add_choice(line)
        elif line.role in ("number", "question"):
            questions.append(_Question(line.row, line.position, [line.text]))
        elif line.role == "essay":
            questions.append(_Question(line.row, stem=[line.text], fields={"essay": ""}))
        elif not (question and _continues(line, question, following)):
            # "A. Lincoln was born in" begins a question if choices follow it from the start.
            stray = line.role == "letter" and not (following and following.position == 0)
            questions.append(
                _Question(line.row, choices=[line]) if stray else _Question(line.row, stem=[line.whole])
            )
    return questions


def _prompt(text: str, fields: dict[str, str]) -> Prompt:
    details: dict[str, object] = {"reference": fields.get("reference", fields.get("answer", "")).strip()}
    if length := fields.get("length"):
        found = _LENGTH.fullmatch(narrow(length).lower())
        if found is None:
            raise unusable("bad_length", value=length)
        details |= {"min_length": int(found[1] or 1), "max_length": int(found[2])}
        if found[3]:
            details["unit"] = "words" if found[3][0] in "w語" else "characters"
    return essay_prompt(text).model_copy(update=details)


def _chosen(text: str, question: _Question, answer: str) -> Item:
    if question.disorder:
        raise unusable("choice_order", line=question.disorder)
    labels: Style = "letter" if question.choices[0].role == "letter" else "number"
    if not answer:
        marked = [line.as_choice() for line in question.choices]
        return choice_item(
            text, [choice for choice, _ in marked], [choice for choice, right in marked if right]
        )
    # With an answer line, an asterisk is part of its choice, as in `int *`.
    choices = [line.text for line in question.choices]
    usual = None if question.choices[0].role == "bullet" else labels
    key = choose_key(answer, choices, key_readings(answer, choices), usual)
    if any(line.starred and at not in key for at, line in enumerate(question.choices)):
        raise unusable("two_keys")
    return choice_item(text, choices, [choices[at] for at in key])


def _part(question: _Question, key: dict[int, str]) -> Item | Prompt:
    text, fields = "\n".join(question.stem).strip(), question.fields
    if not text:
        raise unusable("no_text")
    if not question.choices and fields.keys() & {"essay", "length", "reference"}:
        return _prompt(text, fields)
    answer = fields.get("answer") or ("" if question.number is None else key.get(question.number, ""))
    if not answer and [(line.position, line.mark) for line in question.choices] == [(0, ":")]:
        item = written_item(text, spellings(question.choices[0].text), None)  # "Q: …", then "A: …".
    elif question.choices:
        if len(question.choices) < 2:
            raise unusable("too_few_choices")
        item = _chosen(text, question, answer)
    elif not answer:
        raise unusable("not_a_question", text=text)
    elif re.fullmatch("[A-E]", narrow(answer)) and len(question.stem) > 2:
        raise unusable("unlabelled_choices")
    else:
        item = written_item(text, spellings(answer), None)
    return item.model_copy(update={name: fields.get(name, "").strip() for name in ("explanation", "topic")})


def read_typed(draft: Draft, text: str) -> None:
    if text.count("\n") > _MOST_LINES:
        raise InputError(fault("readers.too_many_items", source=draft.source, limit=limits.ITEMS))
    lines, key = _take_key(list(lines_of(text)))
    questions = _questions(draft, with_statements_in_stems(lines))
    first = questions[0] if len(questions) > 1 else None
    if (
        first
        and first == _Question(first.row, stem=first.stem[:1])
        and not first.stem[0].endswith(("?", "？"))
    ):
        draft.settings.setdefault("title", excerpt(questions.pop(0).stem[0].removeprefix("# ")))
    numbers = [question.number for question in questions if question.number is not None]
    if key and len(set(numbers)) < len(numbers):
        raise InputError(fault("readers.numbers_repeat", source=draft.source))
    for question in questions:
        with draft.reading(question.row):
            draft.add(_part(question, key), question.row)
