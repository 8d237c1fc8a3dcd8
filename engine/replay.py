"""Give a test to people whose answers are already on record."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.model import DECLINED, UNASKED, Model
from engine.plan import STOP
from engine.policy import Policy
from engine.posterior import band, best_levels, posterior, total_range

UNKNOWN = -1
_BATCH = 512


@dataclass(frozen=True)
class Replay:
    """A row for each person."""

    seen: Ints
    """(people, items) the outcomes that the test drew out, else UNASKED or DECLINED."""
    posteriors: Floats
    levels: Ints

    @property
    def questions(self) -> Ints:
        questions: Ints = (self.seen != UNASKED).sum(axis=1)
        return questions

    @property
    def confidence(self) -> Floats:
        return self.posteriors[np.arange(len(self.levels)), self.levels]


@dataclass(frozen=True)
class Agreement:
    """How the levels named compare with the true ones, among the people whose true level is known."""

    people: int
    observed: float
    stated: float
    """The mean confidence: the agreement that the test claims."""
    too_low: float
    too_high: float

    @property
    def standard_error(self) -> float:
        return float(np.sqrt(self.observed * (1 - self.observed) / self.people))


def replay(policy: Policy, recorded: Ints, seed: int = 0) -> Replay:
    """`recorded` is people × items, negative where there is no answer: asked that, the person declines."""
    model = policy.model
    answers = np.where(recorded < 0, DECLINED, recorded)
    seeds = np.random.default_rng(seed).integers(2**64, size=len(answers), dtype=np.uint64)
    seen = np.full(answers.shape, UNASKED, dtype=np.int16)
    for start in range(0, len(answers), _BATCH):
        going = np.arange(start, min(start + _BATCH, len(answers)))
        while len(going):
            items = policy.decide(seen[going], seeds[going])
            going, items = going[items != STOP], items[items != STOP]
            seen[going, items] = answers[going, items]

    endings, ending_of = np.unique(seen, axis=0, return_inverse=True)
    posteriors = np.array(
        [
            posterior(model, {item: given for item, given in enumerate(row) if given >= 0})
            for row in endings.tolist()
        ]
    )[ending_of.ravel()]
    return Replay(seen, posteriors, best_levels(model, posteriors))


def full_form_levels(model: Model, recorded: Ints) -> Ints:
    """The band of each person who answered everything, else UNKNOWN; all UNKNOWN unless levels are bands.

    Blanks sometimes leave no doubt of the band, but counting those people would flatter the test.
    """
    if model.cuts is None:
        return np.full(len(recorded), UNKNOWN)
    return np.where((recorded >= 0).all(axis=1), band(model, total_range(model, recorded)[0]), UNKNOWN)


def agreement(levels: Ints, confidence: Floats, truth: Ints) -> Agreement | None:
    known = truth != UNKNOWN
    if not known.any():
        return None
    gaps = levels[known] - truth[known]
    shares = (gaps == 0, confidence[known], gaps < 0, gaps > 0)
    return Agreement(len(gaps), *(float(share.mean()) for share in shares))


def agreement_by_thirds(levels: Ints, confidence: Floats, truth: Ints) -> list[Agreement]:
    """From the third of people that the test was least sure of to the third it was surest of."""
    known = np.flatnonzero(truth != UNKNOWN)
    thirds = np.array_split(known[np.argsort(confidence[known], kind="stable")], 3)
    found = (agreement(levels[third], confidence[third], truth[third]) for third in thirds)
    return [third for third in found if third is not None]
