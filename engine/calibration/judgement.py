"""What is assumed of an item before anyone has answered it."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.irt import response_curves

# A typical respondent's log odds of being right: 85%, 62% and 35%.
LOG_ODDS = {"easy": 1.7, "medium": 0.5, "hard": -0.6}
# Wider than any one class, because nobody knows yet how hard this test is for this class.
_SLOPE = 1.1
_RATING_SLOPE = 2.0
_SHARE_NEAR_CUTS = 0.5
_SPREAD_NEAR_A_CUT = 0.4


def judged_question(abilities: Floats, difficulty: str | None) -> Floats:
    """p(wrong), p(right) at each ability."""
    return response_curves(abilities, _SLOPE, [-LOG_ODDS[difficulty or "medium"] / _SLOPE])


def judged_rating(abilities: Floats, points: Sequence[int], *, symptom: bool) -> Floats:
    """p(choice) at each ability. Most people report few symptoms; other ratings spread about the middle."""
    order = np.argsort(points, kind="stable")
    low, high = (0.0, 2.0) if symptom else (-1.6, 1.6)
    thresholds = np.linspace(low, high, 2 * len(points) - 1)[1::2]
    curves = np.empty((len(abilities), len(points)))
    curves[:, order] = response_curves(abilities, _RATING_SLOPE, thresholds.tolist())
    return curves


def crowded_at_cuts(abilities: Floats, shares: Floats, totals: Floats, cuts: Sequence[int]) -> Floats:
    """Move half the people near the cuts, given the total expected at each ability.

    Authors put cuts where their people are, and people near a cut are the hard ones to place. A prior that
    spreads them evenly would be too sure of everyone.
    """
    if not cuts:
        return shares
    centres = np.interp(np.asarray(cuts) - 0.5, totals, abilities)
    near = np.gradient(abilities) * np.exp(-0.5 * ((abilities - centres[:, None]) / _SPREAD_NEAR_A_CUT) ** 2)
    crowds = (near / near.sum(axis=1, keepdims=True)).mean(axis=0)
    prior: Floats = (1 - _SHARE_NEAR_CUTS) * shares + _SHARE_NEAR_CUTS * crowds
    return prior
