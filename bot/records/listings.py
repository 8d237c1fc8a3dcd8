"""Tests as they are offered: the rules that can change, and the versions that cannot."""

from collections import Counter
from collections.abc import Mapping
from hashlib import blake2b
from typing import ClassVar

from bot.records.base import Record, exam_index, person_index
from config.exam import Exam, Item


def digest(text: str | bytes, size: int = 6) -> str:
    return blake2b(text.encode() if isinstance(text, str) else text, digest_size=size).hexdigest()


def wording(item: Item) -> str:
    """Names an item by what a respondent sees, so its data and key follow it between versions."""
    return digest(repr((item.kind, item.passage, item.text, item.choices, item.picture, item.audio)), 8)


def key_names(exam: Exam) -> list[str]:
    """What each item's corrected key is kept under. Items worded alike still have keys of their own."""
    wordings = [wording(item) for item in exam.items]
    uses = Counter(wordings)
    return [
        one if uses[one] == 1 else f"{one}:{item.id}" for one, item in zip(wordings, exam.items, strict=True)
    ]


class Listing(Record):
    """A test's current version and rules."""

    kind: ClassVar[str] = "test"

    title: str
    version: str
    proposed: str | None = None
    """A version that waits for the instructor's approval."""
    class_id: str | None = None
    """None for a test served from a file, which the operators manage."""
    source: str = ""
    """For a served test, the version that its file last gave."""
    open: bool = False
    deadline: float | None = None
    time_zone: str = "UTC"
    time_limit: int | None = None
    """Seconds."""
    attempts_allowed: int | None = 1
    has_allowances: bool = False
    """Somebody has been given rules of their own. Until then, an answer need not read their standing."""
    review: bool = False
    practice: bool = False
    """Essay scores go to the respondent at once, and do not wait for release."""
    keys: dict[str, tuple[str, ...]] = {}
    """Corrected keys, by `key_names`. They mark every attempt, whatever its version."""
    tolerances: dict[str, float] = {}
    """Those of the corrected keys."""
    anonymous: bool = False
    keep_days: int | None = None
    health: bool = False
    repeat_days: int | None = None
    contact: str | None = None
    """Who gets alerts. They have acknowledged a trial alert."""
    wants_contact: bool = False

    @property
    def takeable(self) -> bool:
        return self.open and (self.contact is not None or not self.wants_contact)

    def keyed(self, name: str, item: Item) -> Item:
        """The item, whose name in `key_names` this is, with its key as last corrected."""
        if name not in self.keys:
            return item
        tolerance = self.tolerances.get(name, item.tolerance)
        return item.model_copy(update={"correct": self.keys[name], "tolerance": tolerance})

    def indexes(self) -> Mapping[str, float]:
        contact = {person_index(self.contact): 0} if self.contact else {}
        return {ALL_TESTS: 0, **contact}


ALL_TESTS = "tests"


class Version(Record):
    """Never changed once written."""

    kind: ClassVar[str] = "version"

    test: str
    exam: Exam
    media: dict[str, str] = {}
    """The blob that holds each picture or recording, by the name that items use."""

    def indexes(self) -> Mapping[str, float]:
        return {exam_index(self.test): 0}


def plan_key(version_id: str) -> str:
    return f"plan:{version_id}"


class Forecast(Record):
    """What the plan of the version with the same id expects."""

    kind: ClassVar[str] = "forecast"

    test: str
    questions: float
    error: float
    missed: float
    """The share of people given too low a level."""
    false_alarms: float

    def indexes(self) -> Mapping[str, float]:
        return {exam_index(self.test): 0}
