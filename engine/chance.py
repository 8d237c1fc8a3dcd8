"""Random draws that are a pure function of a seed, for many seeds at once."""

import numpy as np

from engine.arrays import Floats, Ints, Keys


def scramble(values: Ints | Keys) -> Keys:
    """The SplitMix64 mixing function (Steele, Lea and Flood 2014)."""
    words = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    scrambled: Keys = words ^ (words >> np.uint64(31))
    return scrambled


def draws(seeds: Keys, purpose: int, indices: Ints) -> Floats:
    """Uniform numbers in [0, 1): a row for each seed, a column for each index."""
    words = scramble(scramble(seeds)[:, None] + (indices + (purpose << 32)).astype(np.uint64))
    return (words >> np.uint64(11)) * 2.0**-53
