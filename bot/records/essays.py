"""Essays, from the first line of a draft to the grade."""

from collections.abc import Mapping
from typing import ClassVar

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
    trial: bool = False
    anonymous: bool = False

    score: int | None = None
    grade: int | None = None

    def indexes(self) -> Mapping[str, float]:
        owner = {person_index(self.person): self.submitted} if self.person else {}
        counted = {} if self.trial else {essays_index(self.test, self.prompt): self.submitted}
        return {exam_index(self.test): 0, **owner, **counted}


def essays_index(test_id: str, prompt_id: str) -> str:
    return f"essays:{test_id}:{prompt_id}"
