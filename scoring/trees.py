"""Trees grown by XGBoost and kept as arrays, so that a saved scorer depends on no release of it."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Array, Floats, Ints, Part


class Forest(Part, frozen=True):
    """The nodes of all trees in one list. A leaf is its own child, and its `value` is what it adds."""

    base: float
    depth: int
    roots: Array
    column: Array
    value: Array
    left: Array
    right: Array

    @classmethod
    def grow(cls, rows: NDArray[Any], grades: Floats, columns: Ints, rounds: int, **options: Any) -> "Forest":
        """Boost on these columns of the rows. `options` are XGBoost's, and include max_depth."""
        import xgboost

        base = float(grades.mean())
        # One thread: the matrices are small, and the trees are then the same on every machine.
        data = xgboost.DMatrix(rows[:, columns].astype(np.float32), grades - base, nthread=1)
        booster = xgboost.train({"base_score": 0, "nthread": 1, "seed": 0, **options}, data, rounds)
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]

        def joined(field: str) -> NDArray[Any]:
            return np.concatenate([tree[field] for tree in trees])

        sizes = np.array([len(tree["left_children"]) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        nodes, offsets, leaf = np.arange(sizes.sum()), np.repeat(roots, sizes), joined("left_children") < 0
        return cls(
            base=base,
            depth=options["max_depth"],
            roots=roots,
            column=columns[np.where(leaf, 0, joined("split_indices"))],
            value=joined("split_conditions").astype(np.float32),
            left=np.where(leaf, nodes, joined("left_children") + offsets),
            right=np.where(leaf, nodes, joined("right_children") + offsets),
        )

    def predict(self, rows: NDArray[Any]) -> Floats:
        nodes = np.broadcast_to(self.roots, (len(rows), len(self.roots)))
        for _ in range(self.depth):
            goes_left = np.take_along_axis(rows, self.column[nodes], axis=1) < self.value[nodes]
            nodes = np.where(goes_left, self.left[nodes], self.right[nodes])
        total: Floats = self.value[nodes].astype(np.float64).sum(axis=1)
        return self.base + total


def mean_prediction(forests: Sequence[Forest], rows: NDArray[Any]) -> Floats:
    mean: Floats = np.mean([forest.predict(rows) for forest in forests], axis=0)
    return mean
