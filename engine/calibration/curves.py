"""Smooth item curves over a layout of states, with as much shrinkage as the data call for.

An item is a run of steps, each passed or not by those who reach it (Tutz's sequential model; a right/wrong
item is one step). A step's log odds are linear in its state's features. The coefficients are drawn from a
normal distribution around the teacher's judgement, whose shift and covariance are learned across items.
"""

from dataclasses import dataclass
from itertools import product
from statistics import NormalDist
from typing import Self

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.calibration.mixture import Mixture, Sample
from engine.irt import abilities_of, logistic

JUDGED_ABILITIES = np.linspace(-1.5, 1.5, 7)

# How far an item is expected to stray in height, slope and bend, and by each side trait.
_SPREADS = (1.0, 0.4, 0.15)
_SIDE_SPREAD = 0.3
_ITEMS_BEHIND_SPREADS = 5
_SETTLING_ROUNDS = 15
_MOST_ROUNDS = 120
_GAIN_PER_PERSON = 1e-4
_RAREST = 1e-4


@dataclass(frozen=True)
class Layout:
    """Where the states lie: along ability and, to hold what one ability cannot explain, on side traits."""

    shares: Floats
    abilities: Floats
    traits: Floats
    """(states, side traits)"""
    levels: Ints | None = None

    @classmethod
    def along_ability(cls, states: int, traits: int = 0) -> Self:
        """Every state has an ability of its own, and neighbours differ in their traits."""
        corners = np.array(list(product((-1.0, 1.0), repeat=traits)))
        shares, abilities = _slices(states)
        # Back and forth, so that no corner of the traits is abler than another.
        turn = np.arange(states) % (2 * len(corners))
        return cls(shares, abilities, corners[np.minimum(turn, 2 * len(corners) - 1 - turn)])

    @classmethod
    def within_levels(cls, level_shares: Floats, centres: Floats, states_each: int) -> Self:
        """Abilities spread around each level's centre. Being of a level is a side trait."""
        shares, offsets = _slices(states_each)
        within = np.sqrt(max(1 - float(level_shares @ centres**2), 0.05))
        levels = np.repeat(np.arange(len(centres)), states_each)
        return cls(
            np.outer(level_shares, shares).ravel(),
            np.add.outer(centres, within * offsets).ravel(),
            2 * (np.eye(len(centres)) - level_shares)[levels],
            levels,
        )

    @property
    def features(self) -> Floats:
        bend = (self.abilities**2 - 1) / np.sqrt(2)
        return np.column_stack([np.ones_like(bend), self.abilities, bend, self.traits])


def fit_curves(layout: Layout, sample: Sample, judged: Floats) -> Mixture:
    """`judged` is items × JUDGED_ABILITIES × outcomes: ordered by points, and 0 past an item's last."""
    features = layout.features
    passed, reached = _step_counts(judged)
    is_step: Flags = passed.sum(axis=2) > 0
    judgement = _judged_coefficients(passed, reached, features.shape[1])
    expected_covariance = np.diag(np.square([*_SPREADS, *[_SIDE_SPREAD] * layout.traits.shape[1]]))
    products = (features[:, :, None] * features[:, None, :]).reshape(len(features), -1)

    centre, coefficients = judgement, judgement.copy()
    if layout.levels is None and layout.traits.size:
        # Traits that start at zero would stay there.
        coefficients[..., len(_SPREADS) :] = _rough_loadings(sample, len(judged), layout.traits.shape[1])[
            :, None
        ]
    covariance = np.tile(expected_covariance, (is_step.shape[1], 1, 1))
    log_odds, before = coefficients @ features.T, -np.inf
    for round_ in range(_MOST_ROUNDS):
        mixture = Mixture(layout.shares, _outcome_probabilities(log_odds, is_step), layout.levels)
        _, answers, likelihood = mixture.expected_counts(sample)
        if round_ > _SETTLING_ROUNDS and abs(likelihood - before) < _GAIN_PER_PERSON:
            break
        before = likelihood

        passed, reached = _step_counts(answers)
        chance = logistic(coefficients @ features.T)
        precision = np.linalg.inv(covariance)
        information = ((reached * chance * (1 - chance)) @ products).reshape(*coefficients.shape, -1)
        uncertainty = np.linalg.inv(information + precision)
        gradient = (passed - reached * chance) @ features - _times(precision, coefficients - centre)
        newton = _times(uncertainty, gradient)
        coefficients += newton / np.maximum(1, np.abs(newton).max(axis=2, keepdims=True))

        # Averaging over the coefficients' uncertainty (MacKay 1992) keeps a small sample from looking sure.
        variance = uncertainty.reshape(*is_step.shape, -1) @ products.T
        log_odds = coefficients @ features.T / np.sqrt(1 + np.pi * variance / 8)

        seen = is_step & (reached.sum(axis=2) > 0)
        centre = judgement + _shared_shift(coefficients - judgement, seen)
        if round_ >= _SETTLING_ROUNDS // 2:
            covariance = _shared_covariance(coefficients - centre, uncertainty, seen, expected_covariance)
    return mixture


def _rough_loadings(sample: Sample, items: int, traits: int) -> Floats:
    """(items, traits) the answers' principal components after the first, which is ability."""
    given = sample.given.reshape(len(sample.weights), items, -1)
    asked, scores = given.sum(axis=2), given @ np.arange(given.shape[2])
    counts = np.maximum(sample.weights @ asked, 1)
    centred = (scores - sample.weights @ scores / counts) * asked * np.sqrt(sample.weights)[:, None]
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
    components = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, 1 : traits + 1]
    # A component's sign is arbitrary; fixing it makes the fit the same in any order of columns.
    components *= np.sign((components**3).sum(axis=0)) * _SIDE_SPREAD * np.sqrt(items)
    return np.pad(components, ((0, 0), (0, traits - components.shape[1])))


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]


def _slices(count: int) -> tuple[Floats, Floats]:
    """Shares and abilities of slices of a normal population. The ends hold fewer people."""
    if count == 1:
        return np.ones(1), np.zeros(1)
    normal = NormalDist()
    shares = np.diff([0, *(normal.cdf(1.3 * normal.inv_cdf(edge / count)) for edge in range(1, count)), 1])
    abilities = abilities_of(shares)
    return shares, abilities / np.sqrt(shares @ abilities**2)


def _step_counts(answers: Floats) -> tuple[Floats, Floats]:
    """Items × steps × states: how many passed each step, and how many reached it."""
    at_least = np.cumsum(answers[..., ::-1], axis=2)[..., ::-1].transpose(0, 2, 1)
    return at_least[:, 1:], at_least[:, :-1]


def _judged_coefficients(passed: Floats, reached: Floats, features: int) -> Floats:
    chance = np.clip(passed / np.maximum(reached, 1e-12), _RAREST, 1 - _RAREST)
    log_odds = np.log(chance / (1 - chance))
    coefficients = np.zeros((*chance.shape[:2], features))
    coefficients[..., 0] = log_odds.mean(axis=2)
    coefficients[..., 1] = log_odds @ JUDGED_ABILITIES / (JUDGED_ABILITIES @ JUDGED_ABILITIES)
    return coefficients


def _outcome_probabilities(log_odds: Floats, is_step: Flags) -> Floats:
    chance = np.clip(logistic(log_odds), _RAREST, 1 - _RAREST) * is_step[..., None]
    always = np.ones_like(chance[:, :1])
    reaches = np.cumprod(np.concatenate([always, chance], axis=1), axis=1)
    ends: Floats = reaches * np.concatenate([1 - chance, always], axis=1)
    return ends.transpose(0, 2, 1)


def _shared_shift(strays: Floats, seen: Flags) -> Floats:
    """(steps, features) how far the items together are from the judgement."""
    shift: Floats = (strays * seen[..., None]).sum(axis=0) / (seen.sum(axis=0) + 1)[:, None]
    # What moves every item alike belongs to ability.
    shift[:, len(_SPREADS) :] = 0
    return shift


def _shared_covariance(strays: Floats, uncertainty: Floats, seen: Flags, expected: Floats) -> Floats:
    moments = (strays[..., :, None] * strays[..., None, :] + uncertainty) * seen[..., None, None]
    items = seen.sum(axis=0)[:, None, None] + _ITEMS_BEHIND_SPREADS
    covariance: Floats = (moments.sum(axis=0) + _ITEMS_BEHIND_SPREADS * expected) / items
    return covariance
