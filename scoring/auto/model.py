"""The process and the trees, blended."""

from typing import Literal

import numpy as np

from scoring.arrays import Floats, Ints, Part
from scoring.auto.features import Blocks, Features
from scoring.auto.process import Process
from scoring.batch import Batch
from scoring.folds import deal
from scoring.trees import Forest, mean_prediction

_TREES_FROM = 100  # Essays. With fewer, trees add nothing.
_FOLDS = 5
_USUAL_SHARE = 0.35
_SHARE_DOUBT = 0.12


def _side_by_side(blocks: Blocks) -> Ints:
    return np.hstack([blocks[block] for block in sorted(blocks)])


def _telling_columns(rows: Ints, grades: Floats, count: int) -> Ints:
    """The columns most correlated with the grades."""
    centred = (grades - grades.mean()).astype(np.float32)
    strength = []
    for start in range(0, rows.shape[1], 1024):
        part = rows[:, start : start + 1024].astype(np.float32)
        strength.append(np.abs(centred @ part) / (part.std(axis=0) + 1e-3))
    return np.sort(np.argsort(-np.concatenate(strength), kind="stable")[:count])


def _boost(rows: Ints, grades: Floats) -> Forest:
    """Shallow trees, which find the few phrases that decide a grade where the process weighs all alike."""
    many = len(grades) > 600
    return Forest.grow(
        rows,
        grades,
        _telling_columns(rows, grades, 3000 if many else 1500),
        rounds=250 if many else 80,
        max_depth=4 if many else 3,
        eta=0.04 if many else 0.08,
        colsample_bytree=0.1,
        subsample=0.7,
        min_child_weight=3,
        max_bin=16,
    )


def _share_of_trees(process: Floats, trees: Floats, grades: Floats) -> float:
    """The least-squares share, drawn toward the usual one as far as the evidence is weak."""
    gap, miss = trees - process, grades - process
    prior = float(np.mean(miss**2) + 1e-9) / _SHARE_DOUBT**2
    return float(np.clip((gap @ miss + prior * _USUAL_SHARE) / (gap @ gap + prior), 0, 1))


class AutoModel(Part, frozen=True):
    kind: Literal["auto"] = "auto"
    features: Features
    process: Process
    forests: list[Forest] = []
    share_of_trees: float = 0.0

    @classmethod
    def fit(cls, batch: Batch, grades: Floats) -> tuple["AutoModel", Floats]:
        """The model, and for each essay a prediction made without its grade."""
        features, blocks = Features.fit(batch)
        process, held_out = Process.fit(blocks, grades)
        if len(grades) < _TREES_FROM:
            return cls(features=features, process=process), held_out
        rows, folds = _side_by_side(blocks), deal(grades, _FOLDS)
        forests, by_trees = [], np.empty(len(grades))
        for fold in range(_FOLDS):
            forests.append(_boost(rows[folds != fold], grades[folds != fold]))
            by_trees[folds == fold] = forests[-1].predict(rows[folds == fold])
        share = _share_of_trees(held_out, by_trees, grades)
        model = cls(features=features, process=process, forests=forests, share_of_trees=share)
        return model, held_out + share * (by_trees - held_out)

    def gists(self, batch: Batch) -> Floats:
        """One vector for each essay, from what the model has had encoded anyway."""
        return batch.means

    def predict(self, batch: Batch, *, as_long_as_first: bool = False) -> Floats:
        """Expected grades. `as_long_as_first` hides differences of length, to compare versions of a text."""
        blocks = self.features.describe(batch)
        if as_long_as_first:
            blocks["length"][:] = blocks["length"][0]
        expected = self.process.predict(blocks)
        if self.forests:
            expected += self.share_of_trees * (
                mean_prediction(self.forests, _side_by_side(blocks)) - expected
            )
        return expected
