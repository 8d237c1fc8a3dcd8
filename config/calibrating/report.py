"""What a calibration found, in words for the test's author."""

from dataclasses import dataclass
from typing import Self

from config.catalogue import Language, plain
from config.exam import Exam
from engine.calibration.findings import ItemReview, Kind
from engine.replay import Agreement


@dataclass(frozen=True)
class Finding:
    item: str
    kind: Kind
    discrimination: float
    likelier_key: str | None = None
    """The text of the choice that abler people favour."""
    is_rating: bool = False

    @classmethod
    def of(cls, exam: Exam, review: ItemReview) -> Self:
        assert review.kind is not None
        item = exam.items[review.item]
        key = None if review.likelier_choice is None else item.choices[review.likelier_choice]
        return cls(item.id, review.kind, review.discrimination, key, item.kind == "rating")

    def describe(self, language: Language = "en") -> str:
        key = "backward_rating" if self.kind == "backward" and self.is_rating else self.kind
        values = {"item": self.item, "discrimination": self.discrimination, "choice": self.likelier_key}
        return plain(language, f"calibration.{key}", **values)


@dataclass(frozen=True)
class Evidence:
    """All but the two counts is measured on people held out of the fit."""

    people: int
    states: int
    chance_before: float
    """The geometric mean of the probability that the test's former parameters gave to an answer."""
    chance_after: float
    mean_questions: float
    agreement: Agreement | None
    """Of the short test. None if too few people answered everything or have a known level."""

    def describe(self, language: Language = "en") -> list[str]:
        lines = [
            plain(language, "calibration.fitted", people=self.people, states=self.states),
            plain(language, "calibration.predicts", before=self.chance_before, after=self.chance_after),
        ]
        if (found := self.agreement) is not None:
            values = {"people": found.people, "observed": found.observed, "stated": found.stated}
            lines.append(plain(language, "calibration.short_test", questions=self.mean_questions, **values))
        return lines
