"""How like its reference answer an essay is, in meaning and in wording."""

import numpy as np

from scoring.arrays import Floats, unit_rows
from scoring.batch import Batch
from scoring.grams import Hashes, character_runs, distinct, find, word_codes
from scoring.vectors import TokenVectors

MEASURES = 12


def _shared(essay: Hashes, reference: Hashes) -> list[float]:
    essay, reference = distinct(essay), distinct(reference)
    both = int(find(reference, essay)[1].sum())
    return [both / max(len(essay), 1), both / max(len(reference), 1)]


def _aligned(essay: TokenVectors, reference: TokenVectors) -> list[float]:
    """Each token matched to its nearest in the other text (Zhang et al. 2020, BERTScore)."""
    cosines = unit_rows(essay.tokens()) @ unit_rows(reference.tokens()).T
    said, covered = cosines.max(axis=1), cosines.max(axis=0)
    whole = float(unit_rows(essay.mean) @ unit_rows(reference.mean))
    return [whole, whole, said.mean(), covered.mean(), said.min(), covered.min(), cosines.max()]


def likeness(batch: Batch) -> Floats:
    """(essays, MEASURES); NaN for an essay that has no reference answer."""
    references = Batch(sorted(set(batch.references) - {""}), batch.encoder)
    places = {text: place for place, text in enumerate(references.texts)}
    rows = np.full((len(batch), MEASURES), np.nan, np.float32)
    for row, reference in enumerate(batch.references):
        if reference:
            ours, theirs = batch.words[row], references.words[places[reference]]
            rows[row] = [
                *_aligned(batch.vectors[row], references.vectors[places[reference]]),
                *_shared(character_runs(ours), character_runs(theirs)),
                *_shared(word_codes(ours), word_codes(theirs)),
                np.log((len(ours) + 1) / (len(theirs) + 1)),
            ]
    return rows
