"""What a test may and must ask, apart from what the answers mean."""

import math
from dataclasses import dataclass


class ModelError(ValueError):
    """A model or its rules make no sense. `item` is the index of the item at fault, if one is."""

    def __init__(self, cause: str, mend: str, item: int | None = None) -> None:
        super().__init__(f"{cause}. {mend}.")
        self.cause = cause
        self.mend = mend
        self.item = item


@dataclass(frozen=True)
class Quota:
    """A topic: at least `least` of these items are asked. Topics do not overlap."""

    items: tuple[int, ...]
    least: int


@dataclass(frozen=True)
class Rules:
    """Length and content. A declined item counts as a question asked."""

    cost: float = 0.0
    """The loss of asking one question, in the units of the loss matrix."""
    least: int = 0
    most: int | None = None
    mean: float | None = None
    """Planning finds the cost that gives at most this mean length, in place of `cost`."""
    until_certain: bool = False
    """Stop before `most` only when no remaining answer could change the band."""
    always: tuple[int, ...] = ()
    warm_up: int = 0
    """The `always` items wait until this many others are asked, as far as the length allows."""
    opening: int | None = None
    quotas: tuple[Quota, ...] = ()
    max_exposure: float = 1.0
    """The largest share of respondents who should meet any one item."""
    explore: float = 0.0
    """The share of questions drawn at random, so that every item gathers data."""

    @property
    def required(self) -> frozenset[int]:
        """The items that everyone is asked."""
        return frozenset(self.always if self.opening is None else (*self.always, self.opening))

    @property
    def shortest(self) -> int:
        """The fewest questions that satisfy every rule."""
        required = self.required
        by_topic = sum(max(0, quota.least - len(required.intersection(quota.items))) for quota in self.quotas)
        return max(self.least, len(required) + by_topic)

    @property
    def randomised(self) -> bool:
        return self.max_exposure < 1 or self.explore > 0

    def check(self, items: int) -> None:
        """Raise `ModelError` unless a bank of this many items can keep these rules."""
        if not (math.isfinite(self.cost) and self.cost >= 0):
            raise ModelError(f"the cost per question is {self.cost}", "Give a number from 0 up, such as 0.01")
        if not 0 < self.max_exposure <= 1:
            raise ModelError(f"the exposure limit is {self.max_exposure}", "Give a share above 0, up to 1")
        if not 0 <= self.explore <= 1:
            raise ModelError(f"the share to explore is {self.explore}", "Give a share from 0 to 1")
        self._check_content(items)
        self._check_length(items)

    def _check_content(self, items: int) -> None:
        in_topics = [item for quota in self.quotas for item in quota.items]
        if any(not 0 <= item < items for item in (*self.required, *in_topics)):
            raise ModelError("a rule names an item that the test does not have", "Name one of its items")
        if len(set(in_topics)) < len(in_topics):
            raise ModelError("an item belongs to two topics", "Give each item one topic")
        for quota in self.quotas:
            if not 0 <= quota.least <= len(quota.items):
                raise ModelError(
                    f"a topic must give {quota.least} questions but has {len(quota.items)} items",
                    "Lower its minimum or add items to it",
                )

    def _check_length(self, items: int) -> None:
        most = items if self.most is None else self.most
        if max(self.least, most) > items:
            raise ModelError(
                f"{max(self.least, most)} questions are asked for but the test has only {items} items",
                f"Ask for at most {items}",
            )
        if self.least < 0 or most < 1:
            raise ModelError("the number of questions is not positive", "Ask for at least 1")
        if self.shortest > most:
            raise ModelError(
                f"the rules need at least {self.shortest} questions but allow at most {most}",
                "Allow more questions or require fewer",
            )
        if self.mean is not None and not (math.isfinite(self.mean) and self.mean >= max(self.shortest, 1)):
            raise ModelError(
                f"a mean length of {self.mean:g} is out of reach",
                f"Ask for a mean of at least {max(self.shortest, 1)}",
            )
