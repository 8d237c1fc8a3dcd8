"""Essays that are nearly the same as another student's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from scoring.grams import word_triples

_LEAST_SHARED = 10  # Runs of three words. Short right answers coincide without any copying.
_LEAST_OVERLAP = 0.55
_NEAREST = 5
_AT_ONCE = 500


@dataclass(frozen=True)
class Copy:
    first: int
    second: int
    overlap: float
    """The share of their runs of three words that the two have in common."""


def near_copies(texts: Sequence[str], *, prompt: str = "") -> list[Copy]:
    """Pairs of places in `texts`, closest first. Words taken from the prompt do not count.

    Each essay is paired with at most its five closest earlier ones, so a large ring stays a short list.
    """
    if len(texts) < 2:
        return []
    given = word_triples(prompt)
    essays = [np.setdiff1d(word_triples(text), given, assume_unique=True) for text in texts]
    sizes = np.array([len(essay) for essay in essays])
    every, columns = np.unique(np.concatenate(essays), return_inverse=True)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    holds = csr_array((np.ones(len(columns), np.int32), columns, starts), shape=(len(texts), len(every)))
    holders, copies = holds.T.tocsr(), []
    for start in range(0, len(texts), _AT_ONCE):
        for second, shared in enumerate((holds[start : start + _AT_ONCE] @ holders).toarray(), start):
            earlier = np.flatnonzero(shared[:second] >= _LEAST_SHARED)
            overlaps = 2 * shared[earlier] / (sizes[earlier] + sizes[second])
            for at in np.argsort(-overlaps, kind="stable")[:_NEAREST]:
                if overlaps[at] >= _LEAST_OVERLAP:
                    copies.append(Copy(int(earlier[at]), second, round(float(overlaps[at]), 2)))
    return sorted(copies, key=lambda copy: -copy.overlap)
