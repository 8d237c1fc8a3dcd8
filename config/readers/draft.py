"""What a reader has found so far, and the rules that all formats share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from config import limits
from config.catalogue import LANGUAGES, Language, plain
from config.errors import Fault, InputError, fault
from config.exam import Item, Kind, Level, Prompt, Unit
from config.marking import truth_of
from config.text import fold, is_japanese, narrow, number_readings

_REFERS_TO_OTHERS = re.compile(
    r"\b(all|none|both|neither|any|either) of (the above|these|them)\b|\b(all|none) the above\b"
    r"|^(both |neither |only )?\(?[a-f]\)?((,| and| or| nor| &|, and|と) ?\(?[a-f]\)?)+( only|の両方)?\.?$"
    r"|(上記|以上)の?(すべて|全て|いずれ|どれ|以外)|^(いずれ|どれ)(でも|も)|^(すべて|全て)(正しい|誤り)",
    re.IGNORECASE,
)
_STATES_TRUTH = frozenset("true false ○ ◯ 〇 ⭕ × ✕ ✖ ❌ 正 誤 正しい 誤り".split())  # noqa: SIM905


@dataclass(frozen=True)
class Entry:
    part: Item | Prompt
    """With an empty id if the file gives none."""
    source: str
    row: int | None
    label: str = ""
    """A number or title in the file, which serves as the id if every entry has its own."""


@dataclass
class Draft:
    source: str
    entries: list[Entry] = field(default_factory=list)
    levels: list[Level] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    """The other fields of the Exam."""
    media: dict[str, bytes] = field(default_factory=dict)
    """Pictures that the file itself holds."""
    skipped: list[Fault] = field(default_factory=list)
    notes: list[Fault] = field(default_factory=list)
    strict: bool = False
    """Whether a faulty item makes the whole file unusable."""

    def add(self, part: Item | Prompt, row: int | None, *, source: str = "", label: str = "") -> None:
        self.entries.append(Entry(part, source or self.source, row, label))
        self._check_count()

    def skip(self, found: Fault) -> None:
        self.skipped.append(found)
        self._check_count()

    def note(self, key: str, row: int | None, /, **values: str | int) -> None:
        self.notes.append(Fault(key=f"readers.{key}", values={**values}, source=self.source, row=row))

    @contextmanager
    def reading(self, row: int | None, source: str = "") -> Iterator[None]:
        """List what the block raises as skipped, at this row."""
        try:
            yield
        except InputError as error:
            for found in error.faults:
                if found.key == "readers.too_many_items":
                    raise
                self.skip(found.model_copy(update={"source": source or self.source, "row": row}))

    def _check_count(self) -> None:
        if max(len(self.entries) - limits.PROMPTS, len(self.skipped)) > limits.ITEMS:
            too_many = fault("readers.too_many_items", source=self.source, limit=limits.ITEMS)
            raise InputError(too_many, *self.skipped[:3])


def unusable(key: str, /, **values: str | int | float) -> InputError:
    """A fault whose file and row `Draft.reading` will fill in."""
    short = {name: excerpt(value) if isinstance(value, str) else value for name, value in values.items()}
    return InputError(Fault(key=f"readers.{key}", values=short))


def excerpt(text: str) -> str:
    line = " ".join(text[:200].split())
    return line if len(line) <= 80 else line[:79] + "…"


def order_matters(choices: Sequence[str]) -> bool:
    """Whether a choice such as "All of the above" would lose its meaning in a shuffle."""
    return any(_REFERS_TO_OTHERS.search(narrow(choice[:200])) for choice in choices)


def states_truth(text: str) -> bool:
    """Whether this can only be a true/false answer. "No" and "right" may be a short answer."""
    return fold(text).removesuffix("\ufe0f") in _STATES_TRUTH


def choice_item(text: str, choices: Sequence[str], correct: Sequence[str], kind: Kind | None = None) -> Item:
    if len(choices) == 2 and all(map(states_truth, choices)) and len(correct) == 1:
        kind = "truefalse" if truth_of(choices[0]) != truth_of(choices[1]) else kind
    kind = kind or ("multiple" if len(correct) > 1 else "single")
    shuffle = kind != "truefalse" and not order_matters(choices)
    return Item(id="", kind=kind, text=text, choices=tuple(choices), correct=tuple(correct), shuffle=shuffle)


def _two_words(language: Language, first: str, second: str) -> tuple[str, str]:
    return plain(language, f"readers.{first}"), plain(language, f"readers.{second}")


def true_false_item(text: str, answer: str) -> Item:
    truth = truth_of(answer)
    if truth is None:
        raise unusable("not_true_or_false", answer=answer)
    choices = _two_words("ja" if is_japanese(text) else "en", "true", "false")
    return choice_item(text, choices, [choices[0 if truth else 1]])


def oral_item(name: str) -> Item:
    """An item that an examiner puts and marks. Only its id is known."""
    choices = _two_words("en", "right", "wrong")
    translations = {other: {"choices": _two_words(other, "right", "wrong")} for other in LANGUAGES[1:]}
    fields = {"id": name, "kind": "oral", "text": name, "choices": choices, "correct": choices[:1]}
    return Item.model_validate(fields | {"shuffle": False, "translations": translations})


def is_quantity(text: str) -> bool:
    """Whether an answer is a number, and not a code such as `007` or a power such as `10²`."""
    is_power = re.search("[⁰¹²³⁴-⁹]", text)
    return bool(number_readings(text)) and not is_power and not re.match(r"0\d", narrow(text))


def length_unit(text: str) -> Unit:
    """How an essay on this prompt is measured, unless its author says."""
    return "characters" if is_japanese(text) and "英語" not in text else "words"


def essay_prompt(text: str) -> Prompt:
    return Prompt(id="", text=text, unit=length_unit(text))
