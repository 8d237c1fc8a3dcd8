"""Item response theory as a grid of hidden states. Ability is standard normal."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from engine.arrays import Floats

_NORMAL = NormalDist()
# Finer where most people are. The solver's time grows with the number of cells.
_EDGES = (-3.0, -2.5, *np.arange(-2, 2.01, 0.25).tolist(), 2.5, 3.0)
_NARROWEST_CELL = 0.1


def logistic(x: Floats) -> Floats:
    chances: Floats = 0.5 * (1 + np.tanh(0.5 * x))
    return chances


def ability_grid(cuts: Sequence[float] = ()) -> tuple[Floats, Floats]:
    """Each cell's mean ability and its share of people. No cell straddles a cut."""
    edges = [edge for edge in _EDGES if all(abs(edge - cut) >= _NARROWEST_CELL for cut in cuts)]
    shares = np.diff([0, *map(_NORMAL.cdf, sorted([*edges, *cuts])), 1])
    return abilities_of(shares), shares


def abilities_of(shares: Floats) -> Floats:
    """The mean ability in each slice of the population, given the slices' sizes from the lowest up."""
    shares = np.maximum(shares, 1e-9)
    below = np.cumsum(shares)[:-1] / shares.sum()
    density = [0, *(_NORMAL.pdf(_NORMAL.inv_cdf(share)) for share in below), 0]
    return np.asarray(-np.diff(density) / (shares / shares.sum()), dtype=np.float64)


def response_curves(
    abilities: Floats, slope: float, thresholds: Sequence[float], floor: float = 0.0, ceiling: float = 1.0
) -> Floats:
    """p(outcome | ability), abilities × outcomes.

    Samejima's graded response: P(outcome ≥ k) = c + (d − c) · logistic(a (θ − b_k)).
    With one threshold it is the four-parameter logistic model, and so the 1, 2 and 3PL as well.
    """
    at_least = floor + (ceiling - floor) * logistic(slope * (abilities[:, None] - np.asarray(thresholds)))
    return np.maximum(-np.diff(at_least, prepend=1.0, append=0.0), 0.0)
