"""The process and the trees, blended."""

from contextlib import AbstractContextManager, nullcontext
from typing import Literal

import numpy as np
from threadpoolctl import ThreadpoolController

from scoring.arrays import Floats, Ints, Part
from scoring.auto.features import Blocks, Features
from scoring.auto.focus import Focus, correlations
from scoring.auto.kernels import rows_of
from scoring.auto.process import Process, weigh
from scoring.batch import Batch
from scoring.folds import deal
from scoring.trees import Forest, mean_prediction

_TREES_FROM = 100  # Essays. With fewer, trees add nothing.
_MANY = 600  # With more, the process needs no focus, and the trees can be larger.
_FOLDS = 5
_USUAL_SHARE = 0.35
_SHARE_DOUBT = 0.12
_THREADS = ThreadpoolController()


def _one_thread(batch: Batch) -> AbstractContextManager[object]:
    """Small matrices gain nothing from threads, and on a busy machine they wait for each other."""
    _ = batch.vectors  # First, because the encoder does gain.
    limit: AbstractContextManager[object] = _THREADS.limit(limits=1, user_api="blas")
    return limit


def _side_by_side(blocks: Blocks) -> Ints:
    return np.hstack([blocks[block] for block in sorted(blocks)])


def _fit_process(blocks: Blocks, grades: Floats) -> tuple[Focus, Process, Floats]:
    """A focus is learnt from the grades, so its predictions are held out by folds, not one at a time."""
    focus = Focus.fit(blocks, grades) if len(grades) <= _MANY else Focus()
    focused = focus.apply(blocks)
    kernels, noise = weigh(focused, grades)
    process, held_out = Process.fit(focused, grades, kernels, noise)
    if focus.weights:
        folds = deal(grades, _FOLDS if len(grades) >= _TREES_FROM else 2 * _FOLDS)
        for fold in np.unique(folds):
            rest = folds != fold
            focused = Focus.fit(rows_of(blocks, rest), grades[rest]).apply(blocks)
            fitted, _ = Process.fit(rows_of(focused, rest), grades[rest], kernels, noise)
            held_out[~rest] = fitted.predict(rows_of(focused, ~rest))
    return focus, process, held_out


def _boost(rows: Ints, grades: Floats) -> Forest:
    """Shallow trees, which find the few phrases that decide a grade where the process weighs all alike."""
    many = len(grades) > _MANY
    return Forest.grow(
        rows,
        grades,
        np.sort(np.argsort(-correlations(rows, grades), kind="stable")[: 3000 if many else 1500]),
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
    focus: Focus
    process: Process
    forests: list[Forest] = []
    share_of_trees: float = 0.0

    @classmethod
    def fit(cls, batch: Batch, grades: Floats) -> tuple["AutoModel", Floats]:
        """The model, and for each essay a prediction made without its grade."""
        with _one_thread(batch) if len(grades) <= _MANY else nullcontext():
            features, blocks = Features.fit(batch)
            focus, process, held_out = _fit_process(blocks, grades)
        if len(grades) < _TREES_FROM:
            return cls(features=features, focus=focus, process=process), held_out
        rows, folds = _side_by_side(blocks), deal(grades, _FOLDS)
        forests, by_trees = [], np.empty(len(grades))
        for fold in range(_FOLDS):
            forests.append(_boost(rows[folds != fold], grades[folds != fold]))
            by_trees[folds == fold] = forests[-1].predict(rows[folds == fold])
        share = _share_of_trees(held_out, by_trees, grades)
        model = cls(features=features, focus=focus, process=process, forests=forests, share_of_trees=share)
        return model, held_out + share * (by_trees - held_out)

    def gists(self, batch: Batch) -> Floats:
        """One vector for each essay, from what the model has had encoded anyway."""
        return batch.means

    def predict(self, batch: Batch, *, as_long_as_first: bool = False) -> Floats:
        """Expected grades. `as_long_as_first` hides differences of length, to compare versions of a text."""
        with _one_thread(batch):
            blocks = self.features.describe(batch)
            if as_long_as_first:
                blocks["length"][:] = blocks["length"][0]
            expected = self.process.predict(self.focus.apply(blocks))
        if self.forests:
            expected += self.share_of_trees * (
                mean_prediction(self.forests, _side_by_side(blocks)) - expected
            )
        return expected
