"""What is remembered of a test's results. Each has the test's id, and none names a person."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic import BaseModel

from bot.records.base import Record, exam_index

Counting = Literal["latest", "best", "first"]


class Overview(Record):
    kind: ClassVar[str] = "overview"

    counting: Counting = "latest"
    """Which of a student's finished attempts is their result."""
    reminded: float | None = None

    def indexes(self) -> Mapping[str, float]:
        return {exam_index(self.id): 0}


class Shown(BaseModel, frozen=True):
    """An attempt as it stood when it was first disclosed."""

    answers: int
    essays: int
    cut_short: bool
    seal: str
    """A digest of those answers, salted with the attempt's seed: it says nothing once that is erased."""


class Batch(BaseModel, frozen=True):
    """Attempts of at least ten people, which appear together and disappear together."""

    months: tuple[str, str]
    """The first and the last; both empty unless the test is a health check."""
    attempts: dict[str, Shown]
    withdrawn: bool = False


class Disclosure(Record):
    """What has been shown of an anonymous test, or in a health check's reports."""

    kind: ClassVar[str] = "disclosure"

    batches: list[Batch] = []

    def indexes(self) -> Mapping[str, float]:
        return {exam_index(self.id): 0}


class Recalibration(Record):
    """The latest one."""

    kind: ClassVar[str] = "recalibration"

    at: float
    people: int
    proposed: str | None = None
    """The version that it proposed, which a later one may replace unasked."""

    def indexes(self) -> Mapping[str, float]:
        return {exam_index(self.id): 0}
