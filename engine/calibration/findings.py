"""Items that do not tell people apart, or whose key looks wrong."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.calibration.mixture import MISSING, Mixture, Sample

Kind = Literal["constant", "no_discrimination", "backward", "mis_keyed"]

_LEAST_ANSWERS = 20
_WEAK = 0.1
_SOUND = 0.25
_MOST = 2 / 3
_NEARLY_ALL = 0.8
_LEAST_DISSENT = 5  # People who differ from the rest. The slope of fewer is chance.
# Strict, because every choice of every item gets its chance to look like the key.
_STANDARD_ERRORS = 2.5


@dataclass(frozen=True)
class ItemReview:
    item: int
    kind: Kind | None
    """What is amiss, if anything."""
    discrimination: float
    """About the item's correlation with ability, in a population that was not chosen for it."""
    likelier_choice: int | None = None


def review_items(mixture: Mixture, outcomes: Ints, chosen: Ints | None = None) -> list[ItemReview]:
    """Every item with enough answers. Outcomes are ordered by points; `chosen` holds the raw choices."""
    width = mixture.probabilities.shape[2]
    sample = Sample.of(outcomes, width, np.full(len(outcomes), MISSING))
    memberships = mixture.memberships(sample)[0][sample.rows]
    totals = (mixture.probabilities @ np.arange(width)).sum(axis=0)
    totals -= mixture.shares @ totals
    abilities = totals / max(float(np.sqrt(mixture.shares @ totals**2)), 1e-9)

    found = []
    for item, column in enumerate(outcomes.T):
        asked = column != MISSING
        if asked.sum() < _LEAST_ANSWERS:
            continue
        given = column[asked]
        # Judged by the other items alone, or every item would seem to agree with itself.
        others = memberships[asked] / np.maximum(mixture.probabilities[item][:, given].T, 1e-12)
        ability = others @ abilities / others.sum(axis=1)
        found.append(_examine(item, given, ability, None if chosen is None else chosen[asked, item]))
    return found


def _examine(item: int, given: Ints, ability: Floats, chosen: Ints | None) -> ItemReview:
    slope, error = _slope(given, ability)
    rival = None if chosen is None else _rival(chosen, given, ability)
    if rival is not None and slope < _SOUND:
        return ItemReview(item, "mis_keyed", slope, rival)
    if chosen is not None and slope < _STANDARD_ERRORS * error:
        wrong = np.bincount(chosen[(given == 0) & (chosen != MISSING)], minlength=1)
        if wrong.max() >= _NEARLY_ALL * len(given):
            return ItemReview(item, "mis_keyed", slope, int(wrong.argmax()))
    if given.min() == given.max():
        return ItemReview(item, "constant", 0.0)
    if len(given) - np.bincount(given).max() < _LEAST_DISSENT:
        return ItemReview(item, None, slope)
    if slope < -_STANDARD_ERRORS * error:
        return ItemReview(item, "backward", slope)
    if slope < _WEAK and slope + 2 * error < _SOUND:
        return ItemReview(item, "no_discrimination", slope)
    return ItemReview(item, None, slope)


def _slope(values: Ints | Flags, ability: Floats) -> tuple[float, float]:
    """The standardised slope on ability, and its standard error.

    Unlike a correlation, it survives an adaptive test's giving an item only to people of like ability.
    """
    centred = ability - ability.mean()
    spread = float(centred @ centred)
    if spread < 1e-9 or values.min() == values.max():
        return 0.0, np.inf
    scores = (values - values.mean()) / values.std()
    slope = float(centred @ scores) / spread
    return slope, float(np.std(scores - slope * centred) / np.sqrt(spread))


def _rival(chosen: Ints, right: Ints, ability: Floats) -> int | None:
    """The wrong choice that abler people favour, and favour more than they do the key."""
    of_key = _slope(right, ability)[0]
    best, steepest = None, -np.inf
    for choice in np.unique(chosen[(right == 0) & (chosen != MISSING)]).tolist():
        slope, error = _slope(chosen == choice, ability)
        # One class is too small to show an easy item's slope, but most of it picks the true key.
        is_popular = (chosen == choice).mean() > _MOST and of_key <= 0 <= slope
        if slope > steepest and (is_popular or slope > max(of_key, _STANDARD_ERRORS * error)):
            best, steepest = choice, slope
    return best
