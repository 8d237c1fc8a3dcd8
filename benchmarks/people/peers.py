"""Other ways to shorten a right/wrong test. Each gives a curve of (mean questions, agreement)."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from catsim.estimation import NumericalSearchEstimator
from catsim.item_bank import ItemBank
from catsim.selection import MaxInfoSelector
from catsim.stopping import ConfidenceIntervalStopper
from scipy.optimize import brentq
from scipy.special import expit, softmax

from engine.arrays import Floats, Ints
from engine.model import UNASKED, Model
from engine.outlook import Forecaster

Curve = list[tuple[float, float]]

_CONFIDENCES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_THRESHOLDS = (0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95, 0.975, 0.99)


def bands(outcomes: Ints, cuts: Sequence[int]) -> Ints:
    return np.asarray(np.searchsorted(cuts, outcomes.sum(axis=1), side="right"))


def fixed_form(fitting: Ints, measuring: Ints, cuts: Sequence[int]) -> Curve:
    """The same items for everyone, with the cuts of their sum that agree best on the fitting half.

    Items are added greedily by each of two criteria, and each length is credited with the better result.
    """
    known, truth, totals = bands(fitting, cuts), bands(measuring, cuts), fitting.sum(axis=1)

    def naming(sums: Ints) -> Ints:
        counts = np.zeros((fitting.shape[1] + 1, len(cuts) + 1))
        np.add.at(counts, (sums, known), 1)
        seen = np.flatnonzero(counts.any(axis=1))
        levels = np.interp(np.arange(len(counts)), seen, counts[seen].argmax(axis=1))
        return np.asarray(np.rint(levels), dtype=int)

    criteria: tuple[Callable[[Ints], float], ...] = (
        lambda sums: float(np.corrcoef(sums, totals)[0, 1]),
        lambda sums: float((naming(sums)[sums] == known).mean()),
    )
    best = np.zeros(fitting.shape[1])
    for criterion in criteria:
        form: list[int] = []
        sums = np.zeros(len(fitting), dtype=int)
        for length in range(fitting.shape[1]):
            left = [item for item in range(fitting.shape[1]) if item not in form]
            form.append(left[int(np.argmax([criterion(sums + fitting[:, item]) for item in left]))])
            sums = sums + fitting[:, form[-1]]
            best[length] = max(best[length], (naming(sums)[measuring[:, form].sum(axis=1)] == truth).mean())
    return [(length + 1.0, float(agreed)) for length, agreed in enumerate(best)]


def mutual_information(model: Model, measuring: Ints, cuts: Sequence[int]) -> Curve:
    """On Mitate's own model: ask what tells most about the band, and stop at a posterior threshold."""
    forecaster, truth = Forecaster(model), bands(measuring, cuts)
    seen = np.full(measuring.shape, UNASKED, dtype=np.int16)
    lengths = np.full((len(_THRESHOLDS), len(truth)), -1)
    named = np.zeros_like(lengths)
    for asked in range(model.n_items + 1):
        going = np.flatnonzero(lengths[-1] < 0)
        if not len(going):
            break
        outlook = forecaster.outlook(seen[going])
        for index, threshold in enumerate(_THRESHOLDS):
            stops = (lengths[index, going] < 0) & (outlook.levels.max(axis=1) >= threshold)
            lengths[index, going[stops]] = asked
            named[index, going[stops]] = outlook.levels[stops].argmax(axis=1)
        items = np.where(seen[going] == UNASKED, outlook.gains, -1).argmax(axis=1)
        seen[going, items] = measuring[going, items]
    return _curve(lengths, named, truth)


def catsim(fitting: Ints, measuring: Ints, cuts: Sequence[int]) -> Curve:
    """catsim's maximum information, likelihood estimate and confidence-interval stop, on a 2PL fit."""
    slopes, difficulties = _two_parameter_fit(fitting)
    bank = ItemBank(np.column_stack([slopes, difficulties, np.zeros_like(slopes), np.ones_like(slopes)]))
    bounds = [
        brentq(lambda at, cut=cut: expit(slopes * (at - difficulties)).sum() - cut + 0.5, -8, 8)
        for cut in cuts
    ]
    stoppers = [ConfidenceIntervalStopper(bounds, confidence) for confidence in _CONFIDENCES]
    selector, estimator = MaxInfoSelector(), NumericalSearchEstimator()

    @cache
    def after(items: tuple[int, ...], answers: tuple[bool, ...], before: float) -> tuple[float, list[bool]]:
        ability = estimator.estimate(
            item_bank=bank, administered_items=list(items), response_vector=list(answers), est_theta=before
        )
        given = bank.get_items(items)
        return ability, [
            one.stop(_item_bank=bank, administered_items=given, theta=ability) for one in stoppers
        ]

    lengths = np.full((len(stoppers), len(measuring)), -1)
    named = np.zeros_like(lengths)
    for person, row in enumerate(measuring):
        items: list[int] = []
        ability = 0.0
        while (lengths[:, person] < 0).any():
            item = selector.select(item_bank=bank, administered_items=items, est_theta=ability)
            assert item is not None
            items.append(item)
            ability, stops = after(tuple(items), tuple(row[items].astype(bool).tolist()), ability)
            now = np.array(stops) & (lengths[:, person] < 0)
            lengths[now, person] = len(items)
            # Someone who has answered everything gets the form's own scoring.
            whole = len(items) == len(row)
            named[now, person] = bands(row[None], cuts)[0] if whole else np.searchsorted(bounds, ability)
    return _curve(lengths, named, bands(measuring, cuts))


def _curve(lengths: Ints, named: Ints, truth: Ints) -> Curve:
    return list(zip(lengths.mean(axis=1).tolist(), (named == truth).mean(axis=1).tolist(), strict=True))


def _two_parameter_fit(answers: Ints) -> tuple[Floats, Floats]:
    """Marginal maximum likelihood (Bock and Aitkin 1981). catsim fits nothing itself."""
    grid = np.linspace(-4, 4, 41)
    features = np.column_stack([np.ones_like(grid), grid])
    weights = np.tile([0.0, 1.0], (answers.shape[1], 1))
    for _ in range(200):
        right = expit(weights @ features.T)
        memberships = softmax(
            answers @ np.log(right) + (1 - answers) @ np.log1p(-right) - grid**2 / 2, axis=1
        )
        people = memberships.sum(axis=0)
        gradient = (answers.T @ memberships - people * right) @ features
        information = np.einsum("ig,ga,gb->iab", people * right * (1 - right), features, features)
        weights += np.linalg.solve(information, gradient[..., None])[..., 0]
    # catsim refuses a slope below zero.
    slopes = np.maximum(weights[:, 1], 0.01)
    return slopes, -weights[:, 0] / slopes
