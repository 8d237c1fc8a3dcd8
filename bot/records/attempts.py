"""A person's answers to a test."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic import BaseModel

from bot.records.base import Record, exam_index, person_index
from config.exam import Response


class Answer(BaseModel, frozen=True):
    item: str
    response: Response
    at: float


class Attempt(Record):
    kind: ClassVar[str] = "attempt"

    person: str
    test: str
    version: str
    number: int
    """1 for the person's first; 0 for an instructor's trial run, which no result includes."""
    seed: int
    started: float
    anonymous: bool = False
    """As promised when it began, whatever the test's rule is now."""
    expires: float | None = None
    time_limit: int | None = None
    """The seconds promised when it began."""

    answers: list[Answer] = []
    essays: list[str] = []
    """The submitted essays, in the order of the prompts."""
    full_form: bool = False
    finished: float | None = None
    cut_short: Literal["time", "deadline"] | None = None
    set_aside: bool = False
    marks_told: str = ""
    """A digest of the marks last announced after a corrected key, so that nobody is told twice."""

    asking: str | None = None
    """The item on screen. None while an essay is being written, and at the end."""
    ticket: int = 0
    """Rises with each question, so that the buttons of an earlier one count nothing."""
    picked: list[int] = []
    asked_at: float = 0
    spent: float = 0
    """Seconds of the time limit used before the current question."""
    waited: float = 0
    """Seconds that our queues took from them just before the deadline."""

    alerts_promised: bool = False
    alerts: list[str] = []
    worrying: bool = False
    """Stays true when the answer is taken back."""

    @property
    def trial(self) -> bool:
        return self.number == 0

    def indexes(self) -> Mapping[str, float]:
        counted = {} if self.trial else {attempts_index(self.test): self.started}
        return {person_index(self.person): self.started, exam_index(self.test): 0, **counted}


def attempts_index(test_id: str) -> str:
    return f"attempts:{test_id}"


class Standing(Record):
    """One person's attempts at one test."""

    kind: ClassVar[str] = "standing"

    test: str
    person: str
    attempts: list[str] = []
    begun: int = 0
    """Still counts the attempts whose answers have expired."""
    reminders: bool = True
    attempts_allowed: int | None = None
    deadline: float | None = None
    time_percent: int | None = None
    """These three are an instructor's allowances. They only ever add to the test's rules."""

    @staticmethod
    def id_for(test_id: str, person: str) -> str:
        return f"{test_id}:{person}"

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.person): 0, exam_index(self.test): 0}
