"""The part of a test that says what its answers mean and when it ends.

Each value's own range is checked here. `config.measurement_faults` checks them against the test.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Probability = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1_000_000)]
Count = Annotated[int, Field(ge=0)]


class _Part(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    pass


class Length(_Part, frozen=True):
    """How many questions to ask, and which. With nothing set, the kind of test decides."""

    stop: Literal["full", "certain", "short"] | None = None
    """Ask everything; stop once no answer could change the level; or once a question is not worth asking."""
    questions: Annotated[int, Field(ge=1)] | None = None
    """Exactly this many."""
    min_questions: Count | None = None
    max_questions: Annotated[int, Field(ge=1)] | None = None
    mean_questions: Annotated[float, Field(gt=0)] | None = None
    """At most this many on average: the author's "about 8 questions"."""
    cost: Amount | None = None
    """Of one question, in units of one wrong level."""

    missed_case: Annotated[Amount, Field(gt=0)] | None = None
    """How many times worse it is to name too low a level than too high a one."""
    false_pass: Annotated[Amount, Field(gt=0)] | None = None
    """How many times worse it is to name too high a level than too low a one."""
    losses: tuple[tuple[Amount, ...], ...] | None = None
    """Every loss: a row for each level named, a column for each true level, lowest first."""

    opening: str | None = None
    """The id of the item that everyone gets first."""
    per_topic: Count | dict[str, Count] | None = None
    """The least number of questions from every topic, or from each topic named."""
    max_exposure: Annotated[float, Field(gt=0, le=1)] | None = None
    """The largest share of respondents who should meet any one item."""


class IrtItem(_Part, frozen=True):
    """Logistic item parameters, with no 1.7 scaling."""

    a: float = 1.0
    b: float | Annotated[tuple[float, ...], Field(min_length=1)]
    """The difficulty; or the rising thresholds of a graded response, one fewer than its outcomes."""
    c: Probability = 0.0
    d: Probability = 1.0

    @property
    def thresholds(self) -> tuple[float, ...]:
        return self.b if isinstance(self.b, tuple) else (self.b,)


class Fit(_Part, frozen=True):
    """Where fitted probabilities came from."""

    people: Count
    source: str = ""
    """The data's name or credit."""
    seldom_answered: tuple[str, ...] = ()
    """The ids of items that too few of those people met."""
    wordings: dict[str, str] = {}
    """Item id → a digest of its wording and key when fitted. An item that no longer matches loses its fit."""


class Parameters(_Part, frozen=True):
    """Known or fitted probabilities: either `probabilities` or `irt`."""

    version: Literal[1] = 1
    prior: tuple[Probability, ...] | None = None
    """Of each state of `probabilities`; equal if left out."""
    state_levels: tuple[Count, ...] | None = None
    """The level of each state (0 = lowest), when levels are not bands of the total."""
    probabilities: dict[str, tuple[tuple[Probability, ...], ...]] = {}
    """Item id → state → p(outcome). Wrong is outcome 0, right is 1; a rating's is its choice's position."""

    irt: dict[str, IrtItem] = {}
    ability_cuts: tuple[float, ...] | None = None
    """The standard normal ability at which each level but the lowest begins, for `irt`."""

    fit: Fit | None = None
