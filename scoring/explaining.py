"""Why this score: the phrases that moved it, and the graded essays most like this one."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import unit_rows
from scoring.auto.model import AutoModel
from scoring.batch import Batch

if TYPE_CHECKING:
    from scoring.scorer import Scorer

_SHOWN = 3
_MOST_PHRASES = 24
_LEAST_EFFECT = 0.005  # Of the scale.
_CLAUSE_END = re.compile(r"[.!?,;:]\s+|[。、।]\s*|[,!?;](?=[^\x00-\x7f])")
_LONGEST_CLAUSE = 90  # In UTF-8 bytes, which measure scripts more evenly than characters do.
_SHORTEST_CLAUSE = 16


@dataclass(frozen=True)
class Phrase:
    text: str
    points: float
    """How much higher the unrounded score is with this phrase than without it."""


@dataclass(frozen=True)
class Neighbour:
    index: int
    """Its place among the texts that the scorer was trained on."""
    text: str
    grade: float
    similarity: float


@dataclass(frozen=True)
class Explanation:
    raised: list[Phrase]
    lowered: list[Phrase]
    similar: list[Neighbour]


def _cuts(text: str) -> list[int]:
    """Where the phrases begin and end: at punctuation and, in a long clause, between words."""
    cuts = [0]
    for end in [*(found.end() for found in _CLAUSE_END.finditer(text)), len(text)]:
        start = cuts[-1]
        size = len(text[start:end].encode())
        if size >= _SHORTEST_CLAUSE:
            pieces = -(-size // _LONGEST_CLAUSE)
            for piece in range(1, pieces):
                even = start + (end - start) * piece // pieces
                cuts.append(text.find(" ", even, min(even + 15, end)) + 1 or even)
            cuts.append(end)
    cuts = sorted({*cuts[: max(len(cuts) - 1, 1)], len(text)})
    kept = np.linspace(0, len(cuts) - 1, min(len(cuts), _MOST_PHRASES + 1)).round().astype(int)
    return [cuts[at] for at in kept]


def _phrases(scorer: "Scorer", essay: Batch) -> list[Phrase]:
    """Leave each phrase out in turn, and score what remains."""
    text = essay.texts[0]
    spans = list(pairwise(_cuts(text)))
    versions = [text, *(text[:start] + text[end:] for start, end in spans)]
    batch = Batch(versions, essay.encoder.without_cache(), essay.references[0])
    model = scorer.model
    raw = (
        model.predict(batch, as_long_as_first=True) if isinstance(model, AutoModel) else model.predict(batch)
    )
    effects = (raw[0] - raw[1:]) * scorer.calibration.stretch
    least = _LEAST_EFFECT * (scorer.scale[1] - scorer.scale[0])
    return [
        Phrase(text[start:end].strip(), round(float(effect), 2))
        for (start, end), effect in zip(spans, effects, strict=True)
        if abs(effect) >= least
    ]


def explain(scorer: "Scorer", essay: Batch) -> Explanation:
    phrases = sorted(_phrases(scorer, essay), key=lambda phrase: -abs(phrase.points))
    cosines = unit_rows(scorer.gists.astype(np.float32)) @ unit_rows(scorer.model.gists(essay)[0])
    return Explanation(
        raised=[phrase for phrase in phrases if phrase.points > 0][:_SHOWN],
        lowered=[phrase for phrase in phrases if phrase.points < 0][:_SHOWN],
        similar=[
            Neighbour(at, scorer.texts[at], float(scorer.grades[at]), round(float(cosines[at]), 3))
            for at in np.argsort(-cosines, kind="stable")[:_SHOWN].tolist()
        ],
    )
