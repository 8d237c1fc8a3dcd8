"""Essays together with what is worked out from them, each thing at most once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from scoring.arrays import Floats
from scoring.encoder import Encoder
from scoring.text import normalise, words
from scoring.vectors import TokenVectors

References = str | Sequence[str]
"""One reference answer for all essays, or one for each. Empty means none."""


class Batch:
    def __init__(self, texts: Sequence[str], encoder: Encoder, references: References = "") -> None:
        self.texts = [normalise(text) for text in texts]
        self.encoder = encoder
        each = [references] * len(texts) if isinstance(references, str) else references
        if len(each) != len(texts):
            raise ValueError("Give one reference answer, or one for each essay.")
        normal = {reference: normalise(reference) for reference in set(each)}
        self.references = [normal[reference] for reference in each]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def words(self) -> list[list[str]]:
        return [words(text) for text in self.texts]

    @cached_property
    def vectors(self) -> list[TokenVectors]:
        return self.encoder.token_vectors(self.texts)

    @cached_property
    def means(self) -> Floats:
        return np.array([vectors.mean for vectors in self.vectors])

    @cached_property
    def firsts(self) -> Floats:
        return self.encoder.first_vectors(self.texts)
