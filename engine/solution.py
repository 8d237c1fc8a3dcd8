"""A plan with what is known of it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from engine.evaluation import Performance
from engine.plan import Plan

Method: TypeAlias = Literal["full form", "exact", "search", "one-step"]


@dataclass(frozen=True)
class Solution:
    plan: Plan
    method: Method
    cost: float
    """Per question: the rules' own, or the one found for their mean length."""
    performance: Performance
    lower_bound: float = 0.0
    """No policy has a smaller expected loss at this cost."""

    @property
    def exact(self) -> bool:
        """Proven optimal."""
        return self.method in ("full form", "exact")

    @property
    def expected_error(self) -> float:
        return self.performance.error

    @property
    def missed(self) -> float:
        """The share of all respondents who are given too low a level."""
        return self.performance.too_low

    @property
    def false_alarms(self) -> float:
        """The share of all respondents who are given too high a level."""
        return self.performance.too_high

    @property
    def expected_questions(self) -> float:
        return self.performance.questions

    @property
    def expected_loss(self) -> float:
        return self.performance.loss(self.cost)
