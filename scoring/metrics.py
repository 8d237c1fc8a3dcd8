"""Agreement between scores and grades."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, Ints, Part


def round_half_up(values: ArrayLike) -> Ints:
    return np.floor(np.asarray(values, np.float64) + 0.5).astype(np.int64)


def _kappas(first: Floats, second: Floats) -> Floats:
    by_chance = first.var(axis=-1) + second.var(axis=-1) + (first.mean(axis=-1) - second.mean(axis=-1)) ** 2
    observed = ((first - second) ** 2).mean(axis=-1)
    kappas: Floats = 1 - np.divide(observed, by_chance, out=np.ones_like(observed), where=by_chance > 0)
    return kappas


def qwk(grades: ArrayLike, scores: ArrayLike) -> float:
    """Quadratic weighted kappa (Cohen 1968): 1 - mean squared difference / the same if independent.

    In this form it also serves decimal grades. It is 0 where both sides give one value throughout.
    """
    return float(_kappas(np.asarray(grades, np.float64)[None], np.asarray(scores, np.float64)[None])[0])


class Agreement(Part, frozen=True):
    essays: int
    qwk: float
    low: float
    high: float
    """`low` to `high` is a 95% bootstrap interval of the QWK."""
    exact: float
    adjacent: float
    """The share within one point, exact ones included."""
    bias: float
    """The mean of score - grade."""


def agreement(grades: ArrayLike, scores: ArrayLike) -> Agreement:
    """A grade half way between two scores agrees exactly with both."""
    first, second = np.asarray(grades, np.float64), np.asarray(scores, np.float64)
    random = np.random.default_rng(0)
    draws = (random.integers(len(first), size=(100, len(first))) for _ in range(10))
    low, high = np.quantile([_kappas(first[drawn], second[drawn]) for drawn in draws], [0.025, 0.975])
    gaps = np.abs(second - first)
    return Agreement(
        essays=len(first),
        qwk=qwk(first, second),
        low=low,
        high=high,
        exact=np.mean(gaps <= 0.5),
        adjacent=np.mean(gaps <= 1),
        bias=np.mean(second - first),
    )


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float | None:
    """The two-sided p that first - second has mean zero; None where the differences do not vary."""
    from scipy.stats import ttest_rel

    return float(ttest_rel(first, second).pvalue) if np.ptp(np.subtract(first, second)) > 1e-12 else None
