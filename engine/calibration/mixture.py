"""Hidden states fitted to recorded answers by expectation-maximisation."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints

MISSING = -1
_TINY = 1e-300
# The starting shares count for this many people, so that a state nobody was seen in keeps some weight.
_PEOPLE_BEHIND_SHARES = 8.0
_MOST_ROUNDS = 80
_GAIN_PER_PERSON = 1e-4


@dataclass(frozen=True)
class Sample:
    """Recorded people. Those who answered alike share a row."""

    given: NDArray[np.float32]
    """Rows × (items · outcomes): 1 where that outcome was given, so that an item not asked is all 0."""
    weights: Floats
    levels: Ints
    """The level that each row is known to have, or MISSING."""
    rows: Ints
    """Each person's row."""

    @classmethod
    def of(cls, outcomes: Ints, width: int, levels: Ints) -> Self:
        rows = np.ascontiguousarray(np.column_stack([outcomes, levels]), dtype=np.int16)
        as_bytes = rows.view(np.dtype((np.void, rows.strides[0]))).ravel()
        _, first, inverse = np.unique(as_bytes, return_index=True, return_inverse=True)
        given = (rows[first, :-1, None] == np.arange(width)).reshape(len(first), -1)
        return cls(given.astype(np.float32), np.bincount(inverse).astype(float), levels[first], inverse)


@dataclass(frozen=True)
class Mixture:
    shares: Floats
    probabilities: Floats
    """Items × states × outcomes, with zeros after the last outcome of an item that has fewer."""
    levels: Ints | None = None
    """The level of each state, if levels are groups of states."""

    def memberships(self, sample: Sample) -> tuple[Floats, Floats]:
        """p(state | row), and each row's log marginal likelihood."""
        logs = np.log(np.maximum(self.probabilities, _TINY)).astype(np.float32)
        joint = sample.given @ logs.transpose(0, 2, 1).reshape(-1, len(self.shares))
        joint = joint + np.log(np.maximum(self.shares, _TINY))
        if self.levels is not None:
            known = sample.levels[:, None]
            joint[(known != MISSING) & (known != self.levels)] = -np.inf
        peak = joint.max(axis=1, keepdims=True)
        # The floor keeps denormal numbers, which are very slow, out of the products that follow.
        weights = np.exp(np.maximum(joint - peak, -40))
        totals = weights.sum(axis=1, keepdims=True)
        return weights / totals, (np.log(totals) + peak)[:, 0]

    def log_likelihoods(self, sample: Sample) -> Floats:
        """Each person's."""
        return self.memberships(sample)[1][sample.rows]

    def expected_counts(self, sample: Sample) -> tuple[Floats, Floats, float]:
        """People by state; answers by item, state and outcome; and the mean log marginal likelihood."""
        memberships, likelihoods = self.memberships(sample)
        people = memberships * sample.weights[:, None]
        items, states, width = self.probabilities.shape
        answers = (sample.given.T @ people.astype(np.float32)).reshape(items, width, states)
        mean = float(np.average(likelihoods, weights=sample.weights))
        return people.sum(axis=0), answers.transpose(0, 2, 1).astype(float), mean


def refine(anchor: Mixture, sample: Sample, strength: float, start: Mixture | None = None) -> Mixture:
    """Maximise the marginal likelihood, shrunk toward `anchor` with the weight of `strength` people a state.

    Each state is free, so nothing forces a probability to rise with the level.
    """
    mixture, before = start or anchor, -np.inf
    for _ in range(_MOST_ROUNDS):
        people, answers, likelihood = mixture.expected_counts(sample)
        people += _PEOPLE_BEHIND_SHARES * anchor.shares
        answers += strength * anchor.probabilities
        mixture = replace(
            anchor, shares=people / people.sum(), probabilities=answers / answers.sum(axis=2, keepdims=True)
        )
        if abs(likelihood - before) < _GAIN_PER_PERSON:
            break
        before = likelihood
    return mixture
