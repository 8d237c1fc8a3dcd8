"""Alerts raised by worrying answers."""

from collections.abc import Mapping
from typing import ClassVar

from bot.records.base import Record, person_index


class Alert(Record):
    kind: ClassVar[str] = "alert"

    test: str
    attempt: str
    title: str
    raised: float
    person: str | None
    """Whose answer it was; None once they have erased their data."""
    label: str = ""
    """Empty when the alert does not name them."""
    question: str = ""
    answer: str = ""
    rounds: int = 0
    escalated: bool = False
    acknowledged: bool = False

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.person): self.raised} if self.person else {}
