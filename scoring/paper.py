"""The four recipes of Horie and Takeuchi: [CLS], alone or with raw token counts, by SVR or XGBoost."""

from typing import Literal

import numpy as np

from scoring.arrays import Array, Floats, Ints, Part
from scoring.batch import Batch
from scoring.folds import deal
from scoring.recipes import Recipe
from scoring.trees import Forest

_FOLDS = 5


def _rows(batch: Batch, vocabulary: Ints) -> Floats:
    """The last column is the square root of the summed squared counts of tokens that no graded essay has.

    It puts an essay as far from the graded ones as the encoder's whole vocabulary would.
    """
    first = batch.firsts
    if not len(vocabulary):
        return first
    counts = np.zeros((len(batch), len(vocabulary) + 1), np.float32)
    for row, ids in zip(counts, batch.encoder.token_ids(batch.texts), strict=True):
        tokens, times = np.unique(np.array(ids, np.int64), return_counts=True)
        known = np.isin(tokens, vocabulary)
        row[np.searchsorted(vocabulary, tokens[known])] = times[known]
        row[-1] = np.linalg.norm(times[~known])
    return np.hstack([first, counts])


def _radial(left: Floats, right: Floats, gamma: float) -> Floats:
    left, right = left.astype(np.float64), right.astype(np.float64)
    distances = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
    similarity: Floats = np.exp(-gamma * distances.clip(0))
    return similarity


class Support(Part, frozen=True):
    """Support vector regression with scikit-learn's defaults."""

    vectors: Array
    coefficients: Array
    intercept: float
    gamma: float

    @classmethod
    def fit(cls, rows: Floats, grades: Floats) -> "Support":
        from sklearn.svm import SVR

        gamma = 1 / max(rows.shape[1] * float(rows.var()), 1e-9)  # What gamma="scale" means.
        fitted = SVR(kernel="precomputed").fit(_radial(rows, rows, gamma), grades)
        return cls(
            vectors=rows[fitted.support_].astype(np.float16),
            coefficients=fitted.dual_coef_[0],
            intercept=float(fitted.intercept_[0]),
            gamma=gamma,
        )

    def predict(self, rows: Floats) -> Floats:
        predicted: Floats = _radial(rows, self.vectors, self.gamma) @ self.coefficients + self.intercept
        return predicted


def _learn(recipe: Recipe, rows: Floats, grades: Floats) -> Support | Forest:
    if recipe.endswith("svr"):
        return Support.fit(rows, grades)
    return Forest.grow(rows, grades, np.arange(rows.shape[1]), rounds=100, max_depth=6, max_bin=32)


class PaperModel(Part, frozen=True):
    kind: Literal["paper"] = "paper"
    vocabulary: Array
    learner: Support | Forest

    @classmethod
    def learn(cls, recipe: Recipe, batch: Batch, grades: Floats) -> "PaperModel":
        ids = batch.encoder.token_ids(batch.texts) if "bow" in recipe else []
        vocabulary = np.unique(np.array([token for tokens in ids for token in tokens], np.int64))
        return cls(vocabulary=vocabulary, learner=_learn(recipe, _rows(batch, vocabulary), grades))

    @classmethod
    def fit(cls, recipe: Recipe, batch: Batch, grades: Floats) -> tuple["PaperModel", Floats]:
        """The model, and for each essay a prediction made without its grade."""
        model = cls.learn(recipe, batch, grades)
        rows, folds, held_out = _rows(batch, model.vocabulary), deal(grades, _FOLDS), np.empty(len(grades))
        for fold in range(_FOLDS):
            learner = _learn(recipe, rows[folds != fold], grades[folds != fold])
            held_out[folds == fold] = learner.predict(rows[folds == fold])
        return model, held_out

    def gists(self, batch: Batch) -> Floats:
        return batch.firsts

    def predict(self, batch: Batch) -> Floats:
        return self.learner.predict(_rows(batch, self.vocabulary))
