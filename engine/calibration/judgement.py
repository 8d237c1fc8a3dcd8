"""What is assumed of an item before anyone has answered it."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.irt import abilities_of, response_curves

# A typical respondent's log odds of being right: 85%, 62% and 35%.
LOG_ODDS = {"easy": 1.7, "medium": 0.5, "hard": -0.6}
# Wider than any one class, because nobody knows yet how hard this test is for this class.
_SLOPE = 1.1
_RATING_SLOPE = 2.0
_SHARE_NEAR_CUTS = 0.5
_SPREAD_NEAR_A_CUT = 0.4
_PEOPLE_TO_TRUST_SHARES = 300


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


def crowded_at_cuts(shares: Floats, totals: Floats, cuts: Sequence[int], people: int = 0) -> Floats:
    """The states' shares with some people moved near the cuts: half of them with no data, none with plenty.

    `totals` is the total expected in each state. Authors put cuts where their people are, and people near a
    cut are the hard ones to place, so a prior that guesses they are few is too sure of everyone.
    """
    moved = _SHARE_NEAR_CUTS * max(0, 1 - people / _PEOPLE_TO_TRUST_SHARES) ** 2
    if not cuts or not moved:
        return shares
    abilities = abilities_by_total(shares, totals)
    centres = np.interp(np.asarray(cuts) - 0.5, np.sort(totals), np.sort(abilities))
    near = shares * np.exp(-0.5 * ((abilities - centres[:, None]) / _SPREAD_NEAR_A_CUT) ** 2) + 1e-12
    prior: Floats = (1 - moved) * shares + moved * (near / near.sum(axis=1, keepdims=True)).mean(axis=0)
    return prior


def abilities_by_total(shares: Floats, totals: Floats) -> Floats:
    """Places states on the teacher's scale by the totals that they earn."""
    order = np.argsort(totals, kind="stable")
    abilities = np.empty(len(shares))
    abilities[order] = abilities_of(shares[order])
    return abilities
