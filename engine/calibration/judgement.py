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
