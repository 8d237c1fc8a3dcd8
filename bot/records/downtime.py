"""When the bot was not listening, so that the time is never held against a respondent."""

from typing import ClassVar

from bot.records.base import Record


class Downtime(Record):
    kind: ClassVar[str] = "downtime"

    id: str = "all"
    spans: list[tuple[float, float]] = []

    def between(self, start: float, end: float) -> float:
        return sum(max(0.0, min(end, back) - max(start, gone)) for gone, back in self.spans)
