"""An essay as blocks of small integers.

Sums of their products are exact in floating point, in any order, so an essay gets the same score alone
and in a batch.
"""

from typing import Literal

import numpy as np

from scoring.arrays import Array, Floats, Ints, Part
from scoring.auto.likeness import likeness
from scoring.auto.themes import Themes
from scoring.batch import Batch
from scoring.grams import Hashes, character_runs, distinct, find
from scoring.text import sentences

Block = Literal["themes", "gist", "wording", "length", "reference"]
Blocks = dict[Block, Ints]

_MOST_RUNS = 6000
_RUNS_FROM = 2000  # Essays: more would not change which runs are common.
_STEPS = 20  # To a standard deviation.


def _lengths(text: str, words: list[str]) -> list[float]:
    vocabulary = set(words)
    return [
        np.log1p(len(text)),
        len(text) ** 0.5,
        len(vocabulary) ** 0.5,
        np.log1p(len(sentences(text))),
        sum(len(word) > 6 for word in vocabulary) ** 0.5,
        (text.count(",") + text.count("、")) ** 0.5,
    ]


def _common_runs(batch: Batch) -> Hashes:
    """The runs of characters that tell essays apart best: those nearest to being in half of them."""
    sample = batch.words[:: 1 + len(batch) // _RUNS_FROM]
    found = np.concatenate([distinct(character_runs(words)) for words in sample])
    runs, counts = np.unique(found, return_counts=True)
    balance = np.where(counts > 1, np.minimum(counts, len(sample) - counts), 0)
    best = np.argsort(-balance, kind="stable")[:_MOST_RUNS]
    return np.sort(runs[best[balance[best] > 0]])


def _measure(batch: Batch, themes: Themes, with_reference: bool) -> dict[Block, Floats]:
    measures: dict[Block, Floats] = {
        "themes": np.array([themes.matches(vectors) for vectors in batch.vectors]),
        "gist": batch.means,
        "length": np.array([_lengths(*essay) for essay in zip(batch.texts, batch.words, strict=True)]),
    }
    return measures | {"reference": likeness(batch)} if with_reference else measures


class Features(Part, frozen=True):
    themes: Themes
    runs: Array
    centres: dict[Block, Array]
    spreads: dict[Block, Array]

    @classmethod
    def fit(cls, batch: Batch) -> tuple["Features", Blocks]:
        """Learn the features from these essays, without their grades, and describe them."""
        themes = Themes.fit(batch.vectors)
        measures = _measure(batch, themes, any(batch.references))
        spreads = {block: np.nanstd(values, axis=0) + 1e-3 for block, values in measures.items()}
        # A theme on which essays differ little should count for little.
        spreads["themes"] = np.full_like(spreads["themes"], spreads["themes"].mean())
        centres = {block: np.nanmean(values, axis=0) for block, values in measures.items()}
        features = cls(themes=themes, runs=_common_runs(batch), centres=centres, spreads=spreads)
        return features, features._blocks(batch, measures)

    def describe(self, batch: Batch) -> Blocks:
        return self._blocks(batch, _measure(batch, self.themes, "reference" in self.centres))

    def _blocks(self, batch: Batch, measures: dict[Block, Floats]) -> Blocks:
        blocks: Blocks = {}
        for block, values in measures.items():
            steps = np.nan_to_num((values - self.centres[block]) / self.spreads[block]) * _STEPS
            blocks[block] = np.rint(steps).clip(-127, 127).astype(np.int8)
        wording = np.zeros((len(batch), len(self.runs)), np.int8)
        for row, words in zip(wording, batch.words, strict=True):
            places, known = find(self.runs, np.sort(character_runs(words)))
            row[places[known]] = 1
        return blocks | {"wording": wording}
