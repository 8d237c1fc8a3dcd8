"""Whether words follow each other as they do in the graded essays."""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Array, Part
from scoring.grams import Hashes, distinct, find, runs


class WordOrder(Part, frozen=True):
    words: Array
    word_counts: Array
    pairs: Array
    pair_counts: Array

    @classmethod
    def fit(cls, essays: Sequence[Hashes]) -> "WordOrder":
        words, word_counts = np.unique(np.concatenate([distinct(e) for e in essays]), return_counts=True)
        pairs, pair_counts = np.unique(
            np.concatenate([distinct(runs(e, 2, 2)) for e in essays]), return_counts=True
        )
        return cls(words=words, word_counts=word_counts, pairs=pairs, pair_counts=pair_counts)

    def known(self, essay: Hashes, *, own: bool = False) -> float:
        places, found = find(self.words, essay)
        return float(np.mean(found & (self.word_counts[places] > own))) if len(essay) else 0.0

    def is_salad(self, essay: Hashes) -> bool:
        return False
