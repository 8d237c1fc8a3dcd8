"""Weighing themes by how much they have to do with the grade."""

import numpy as np

from scoring.arrays import Array, Floats, Ints, Part
from scoring.auto.features import Block, Blocks

_FOCUSED: tuple[Block, ...] = ("themes", "gist")
_DISCOUNT_LENGTH = 0.6  # A long essay touches every theme, which says little about the themes.


def correlations(rows: Ints, target: Floats) -> Floats:
    """Each column's correlation with the target, without its sign."""
    centred = ((target - target.mean()) / (target.std() + 1e-9) / len(target)).astype(np.float32)
    found = []
    for start in range(0, rows.shape[1], 1024):
        part = rows[:, start : start + 1024].astype(np.float32)
        found.append(np.abs(centred @ part) / (part.std(axis=0) + 1e-3))
    return np.concatenate(found)


class Focus(Part, frozen=True):
    weights: dict[Block, Array] = {}

    @classmethod
    def fit(cls, blocks: Blocks, grades: Floats) -> "Focus":
        lengths = np.column_stack([blocks["length"][:, :3], np.ones(len(grades))])
        target = grades - _DISCOUNT_LENGTH * lengths @ np.linalg.lstsq(lengths, grades)[0]
        weights = {}
        for block in _FOCUSED:
            strength = correlations(blocks[block], target) ** 2 + 0.5 / len(grades)
            weights[block] = np.sqrt(strength / strength.mean()).astype(np.float32)
        return cls(weights=weights)

    def apply(self, blocks: Blocks) -> Blocks:
        """Halved, so that the heaviest columns still fit a byte."""
        return blocks | {
            block: np.rint(blocks[block] * (weights / 2)).clip(-127, 127).astype(np.int8)
            for block, weights in self.weights.items()
        }
