"""Dealing essays into folds."""

import numpy as np

from scoring.arrays import Floats, Ints


def deal(grades: Floats, folds: int, seed: int = 0) -> Ints:
    """Each essay's fold, at random but with every grade spread evenly."""
    order = np.lexsort((np.random.default_rng(seed).random(len(grades)), grades))
    dealt = np.empty(len(grades), np.intp)
    dealt[order] = np.arange(len(grades)) % folds
    return dealt
