"""A bag of meanings: how nearly an essay says each of the things that its class says.

Graders look for particular points, however they are worded. The mean vector of an essay blurs them, so
the phrases of the graded essays are clustered into themes, and an essay is described by its best match
to each theme.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from scoring.arrays import Array, Floats, Part, unit_rows
from scoring.vectors import TokenVectors

THEMES = 1024
_PHRASE = 5  # Tokens.
_DIMENSIONS = 128
_SAMPLE = 12_000
_ROUNDS = 2


def _phrases(tokens: Floats) -> Floats:
    """Each token's vector summed with its neighbours'."""
    sums = tokens.copy()
    for step in range(1, _PHRASE // 2 + 1):
        sums[step:] += tokens[:-step]
        sums[:-step] += tokens[step:]
    return sums


class Themes(Part, frozen=True):
    centre: Array
    projection: Array
    """Onto the main directions, evened out so that the few loudest do not decide every match."""
    directions: Array
    """(themes, dimensions), in 127ths."""

    @classmethod
    def fit(cls, essays: Sequence[TokenVectors]) -> "Themes":
        random = np.random.default_rng(0)
        share = min(1.0, _SAMPLE / sum(len(essay.sizes) for essay in essays))
        picked = []
        for essay in essays:
            phrases = _phrases(essay.tokens())
            picked.append(phrases[random.random(len(phrases)) < share])
        sample = random.permutation(np.concatenate(picked))
        centre = sample.mean(axis=0)
        sample -= centre
        spread, axes = np.linalg.eigh(sample.T @ sample / len(sample))
        weights = (spread.clip(0) + np.median(spread.clip(0)) / 2 + 1e-4 * spread[-1] + 1e-9) ** -0.35
        projection = (axes * weights / weights.max())[:, -_DIMENSIONS:].astype(np.float16)
        points = unit_rows(sample @ projection.astype(np.float32))
        directions = points[:THEMES].copy()
        for _ in range(_ROUNDS):
            np.add.at(directions, (points @ directions.T).argmax(axis=1), points)
            directions = unit_rows(directions)
        return cls(centre=centre, projection=projection, directions=np.rint(directions * 127).astype(np.int8))

    @cached_property
    def _working(self) -> tuple[Floats, Floats, Floats]:
        projection = self.projection.astype(np.float32)
        return projection, self.centre @ projection, np.ascontiguousarray(self.directions.T / np.float32(127))

    def matches(self, essay: TokenVectors) -> Floats:
        """The cosine of the essay's nearest phrase to each theme."""
        projection, centre, directions = self._working
        best: Floats = (unit_rows(_phrases(essay.tokens() @ projection) - centre) @ directions).max(axis=0)
        return best
