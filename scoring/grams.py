"""Runs of characters or words as numbers, which are the same in every process."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.text import normalise, words

Hashes = NDArray[np.uint64]

_MIX = np.uint64(0x9E3779B97F4A7C15)


def word_codes(words: Sequence[str]) -> Hashes:
    return np.fromiter((zlib.crc32(word.encode()) for word in words), np.uint64, len(words))


def runs(codes: Hashes, shortest: int, longest: int) -> Hashes:
    """A hash of every run of `shortest` to `longest` codes, in order within each length."""
    found, current = [], codes
    for length in range(1, longest + 1):
        if length >= shortest:
            found.append(current)
        current = (current[:-1] + np.uint64(1)) * _MIX + codes[length:]
    return np.concatenate(found)


def character_runs(words: Sequence[str]) -> Hashes:
    """Runs of two to five characters, across words, which forgive misspellings and inflections."""
    text = f" {' '.join(words)} "
    return runs(np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint64), 2, 5)


def distinct(hashes: Hashes) -> Hashes:
    """Sorted, each once. Several times faster than np.unique on arrays of this size."""
    ordered = np.sort(hashes)
    keep = np.ones(len(ordered), dtype=bool)
    keep[1:] = ordered[1:] != ordered[:-1]
    return ordered[keep]


def word_triples(text: str) -> Hashes:
    return distinct(runs(word_codes(words(normalise(text))), 3, 3))


def find(known: Hashes, hashes: Hashes) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each hash stands in the sorted `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(hashes), np.intp), np.zeros(len(hashes), bool)
    places = np.minimum(np.searchsorted(known, hashes), len(known) - 1)
    return places, known[places] == hashes
