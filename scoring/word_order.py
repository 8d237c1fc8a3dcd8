"""Whether words follow each other as they do in the graded essays: a model of word pairs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from scoring.arrays import Array, Floats, Ints, Part
from scoring.grams import Hashes, find, runs

_EDGE = np.zeros(1, np.uint64)  # Stands before the first word.
_DISCOUNT = 0.75
_GLUE_SHARE = 0.1  # Of all the words written. In English, little more than "the", "to" and "and".
_GLUE_FROM = 20  # Words.


class Counts(Part, frozen=True):
    things: Array
    counts: Array

    @classmethod
    def of(cls, hashes: Hashes) -> "Counts":
        things, counts = np.unique(hashes, return_counts=True)
        return cls(things=things, counts=counts.astype(np.int32))

    def look_up(self, hashes: Hashes) -> Ints:
        places, found = find(self.things, hashes)
        return np.where(found, self.counts[places], 0) if len(self.things) else places


def _pairs(essay: Hashes) -> Hashes:
    return runs(np.concatenate([_EDGE, essay]), 2, 2)


class WordOrder(Part, frozen=True):
    words: Counts
    pairs: Counts
    followers: Counts
    """How many different words come after each."""
    total: int

    @classmethod
    def fit(cls, essays: Sequence[Hashes]) -> "WordOrder":
        pairs = np.concatenate([_pairs(essay) for essay in essays])
        before = np.concatenate([np.concatenate([_EDGE, essay])[:-1] for essay in essays])
        words = np.concatenate([*essays, _EDGE.repeat(len(essays))])
        followers = Counts.of(before[np.unique(pairs, return_index=True)[1]])
        return cls(words=Counts.of(words), pairs=Counts.of(pairs), followers=followers, total=len(words))

    @cached_property
    def _least_glue_count(self) -> int:
        counts = np.sort(self.words.counts)[::-1]
        return int(counts[np.searchsorted(counts.cumsum(), _GLUE_SHARE * self.total)])

    def lacks_glue(self, essay: Hashes) -> bool:
        """Whether the very commonest words are all but missing, as in keywords that keep their order."""
        glue = self.words.look_up(essay) >= self._least_glue_count
        return len(essay) >= _GLUE_FROM and bool(glue.mean() < _GLUE_SHARE / 4)

    def measure(self, essay: Hashes) -> tuple[float, float, float]:
        """The share of the words that are known, the share that are very common, and the fluency.

        Fluency is the mean log ratio of a word's chance after the one before it to its chance anywhere,
        by absolute discounting. It is above zero for sentences and below for the same words shuffled.
        """
        if not len(essay):
            return 0.0, 0.0, 0.0
        edged = np.concatenate([_EDGE, essay])
        counts = self.words.look_up(edged)
        before, anywhere = counts[:-1], counts[1:].clip(1) / self.total
        spared = _DISCOUNT * self.followers.look_up(edged[:-1]).clip(1) / before.clip(1)
        seen = (self.pairs.look_up(_pairs(essay)) - _DISCOUNT).clip(0) / before.clip(1)
        ratios: Floats = np.log(seen / anywhere + spared)[(before > 0) & (counts[1:] > 0)]
        return (
            float(np.mean(counts[1:] > 0)),
            float(np.mean(anywhere > 0.012)),
            float(ratios.sum() / len(essay)),
        )
