"""Essays, from the first line of a draft to the grade."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from bot.records.base import Record, exam_index, person_index


class Draft(Record):
    """The essay being written in the attempt with the same id."""

    kind: ClassVar[str] = "draft"

    person: str
    test: str
    parts: list[tuple[int, str]] = []
    """Message id and text."""

    @property
    def text(self) -> str:
        return "\n".join(text for _, text in self.parts)

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.person): 0, exam_index(self.test): 0}


SecondLook = Literal["asked", "done"]
Stage = Literal["unscored", "flagged", "score_held", "scored", "grade_held", "graded", "second_look"]
"""Where an essay stands. A held score or grade waits for release."""


class Essay(Record):
    kind: ClassVar[str] = "essay"

    test: str
    prompt: str
    """The prompt's id."""
    text: str
    submitted: float
    person: str | None = None
    """None for an essay collected elsewhere."""
    attempt: str | None = None
    label: str = ""
    """The name or number that came with an essay collected elsewhere."""
    trial: bool = False
    anonymous: bool = False
    practice: bool = False
    """Its writer was promised the score at once."""

    scorer: str | None = None
    """The scorer of the prompt as its writer saw it. None in a health check, whose essays are not scored."""
    arriving: bool = False
    """Not yet on its prompt's pile."""

    score: int | None = None
    confidence: float | None = None
    likely: tuple[int, int] | None = None
    """The 80% interval of the score."""
    flags: tuple[str, ...] = ()
    """Why a person should see it."""

    grade: int | None = None
    second_look: SecondLook | None = None
    ticket: int = 0
    """Rises with each grade and undo, so that an earlier screen's buttons overwrite nothing."""
    before: tuple[int | None, SecondLook | None] = (None, None)
    """The grade and second look that an undo brings back."""

    released: bool = False
    """Its writer may see a grade, now or whenever one is given."""
    score_released: bool = False
    """Its writer may see the score, which therefore never changes."""
    told: str = ""
    """What its writer last heard, so that nothing is told twice."""

    @property
    def final(self) -> int | None:
        """The mark that counts: the grade, or else a score that needs no review."""
        if self.grade is not None:
            return self.grade
        return None if self.flags else self.score

    @property
    def stage(self) -> Stage:
        if self.second_look == "asked":
            return "second_look"
        if self.grade is not None:
            return "graded" if self.released or not self.person else "grade_held"
        if self.flags:
            return "flagged"
        if self.score is None:
            return "unscored"
        return "scored" if self.score_released or not self.person else "score_held"

    def indexes(self) -> Mapping[str, float]:
        names = [person_index(self.person)] if self.person else []
        if not self.trial:
            names.append(essays_index(self.test))
        if self.scorer and self.arriving:
            names.append(arrivals_index(self.scorer))
        if self.scorer and self.stage == "unscored":
            names.append(unscored_index(self.scorer))
        return {exam_index(self.test): 0, **dict.fromkeys(names, self.submitted)}


def essays_index(test_id: str) -> str:
    return f"essays:{test_id}"


def arrivals_index(scorer_id: str) -> str:
    return f"arrivals:{scorer_id}"


def unscored_index(scorer_id: str) -> str:
    return f"unscored:{scorer_id}"


def vector_key(essay_id: str) -> str:
    """Holds the essay as the encoder read it, so that retraining encodes nothing again."""
    return f"vector:{essay_id}"
