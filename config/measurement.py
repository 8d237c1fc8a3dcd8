"""The part of a test that says what its answers mean and when it ends."""

from pydantic import BaseModel


class Length(BaseModel, frozen=True, extra="forbid"):
    """How many questions to ask. With nothing set, the kind of test decides."""

    questions: int | None = None
    min_questions: int | None = None
    max_questions: int | None = None
    mean_questions: float | None = None
    cost: float | None = None
    missed_case: float | None = None


class Parameters(BaseModel, frozen=True, extra="forbid"):
    """Known or fitted probabilities."""

    prior: tuple[float, ...]
    probabilities: dict[str, tuple[tuple[float, ...], ...]]
    """Item id → state → p(outcome)."""
    state_levels: tuple[int, ...] | None = None
    """The level of each state, when levels are not bands of the total."""
