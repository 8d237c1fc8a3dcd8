"""The ways in which two essays can be alike, and how much each way matters for a prompt."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from scoring.arrays import Floats, Part, unit_rows
from scoring.auto.features import Block, Blocks

Shape = Literal["linear", "smooth"]

# The share of the grades' variance that each kernel usually explains. Few grades stay near these.
USUAL_WEIGHTS: dict[tuple[Block, Shape], float] = {
    ("themes", "smooth"): 0.6,
    ("gist", "smooth"): 0.1,
    ("wording", "smooth"): 0.15,
    ("length", "linear"): 0.12,
    ("length", "smooth"): 0.05,
    ("reference", "linear"): 0.2,
    ("reference", "smooth"): 0.1,
}
USUAL_NOISE = 0.08


class Kernel(Part, frozen=True):
    block: Block
    shape: Shape
    spread: float
    """The mean squared distance of the graded essays from their centre."""
    weight: float

    def between(self, left: Floats, right: Floats) -> Floats:
        products = (left @ right.T).astype(np.float64)
        if self.shape == "linear":
            return products / self.spread
        lefts, rights = (np.einsum("ij,ij->i", side, side).astype(np.float64) for side in (left, right))
        if self.block == "wording":  # By angle: length has kernels of its own.
            products /= np.sqrt(lefts.clip(1))[:, None]
            products /= np.sqrt(rights.clip(1))
            products -= 1
        else:
            products -= lefts[:, None] / 2
            products -= rights / 2
        products /= 2 * self.spread
        return np.exp(products, out=products)


def usual_kernels(blocks: Blocks) -> list[Kernel]:
    kernels = []
    for (block, shape), weight in USUAL_WEIGHTS.items():
        if block in blocks:
            rows = blocks[block][:2000].astype(np.float32)
            if block == "wording":
                rows = unit_rows(rows)
            spread = max(float(rows.var(axis=0).sum()), 1e-3 if block == "wording" else 1.0)
            # A smooth kernel of this width spends about 0.4 of its height on differences.
            weight /= 0.4 if shape == "smooth" else 1
            kernels.append(Kernel(block=block, shape=shape, spread=spread, weight=weight))
    return kernels


def matrices(kernels: Sequence[Kernel], left: Blocks, right: Blocks) -> Iterator[Floats]:
    for kernel in kernels:
        rows = left[kernel.block].astype(np.float32)
        yield kernel.between(rows, rows if right is left else right[kernel.block].astype(np.float32))


def covariance(kernels: Sequence[Kernel], left: Blocks, right: Blocks) -> Floats:
    """The weighted sum of the kernels, plus one for the unknown mean."""
    total = np.ones((len(left["length"]), len(right["length"])))
    for kernel, matrix in zip(kernels, matrices(kernels, left, right), strict=True):
        matrix *= kernel.weight
        total += matrix
    return total


def rows_of(blocks: Blocks, rows: slice | np.ndarray) -> Blocks:
    return {block: values[rows] for block, values in blocks.items()}
