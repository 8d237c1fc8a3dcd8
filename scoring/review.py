"""Why a person should look at an essay: the checks for texts unlike anything that was graded."""

from enum import StrEnum

import numpy as np

from scoring.arrays import Array, Floats, Part, unit_rows
from scoring.batch import Batch
from scoring.grams import Hashes, distinct, find, runs, word_codes, word_triples
from scoring.word_order import WordOrder


class Reason(StrEnum):
    UNCERTAIN = "uncertain"
    WEAK_SCORER = "weak_scorer"
    NO_REFERENCE = "no_reference"
    EMPTY = "empty"
    WRONG_LANGUAGE = "wrong_language"
    OFF_TOPIC = "off_topic"
    COPIES_PROMPT = "copies_prompt"
    REPETITIVE = "repetitive"
    WORD_SALAD = "word_salad"
    UNUSUAL_LENGTH = "unusual_length"


UNSCORABLE = frozenset({Reason.WEAK_SCORER, Reason.NO_REFERENCE, Reason.EMPTY, Reason.WRONG_LANGUAGE})

_FOLDS = 5
_JUDGED_FROM = 6  # Words. Fewer say little about their language.


def _floor(values: Floats, deviations: float) -> float:
    """A limit well below the usual values, which a few odd graded essays do not move."""
    middle, lower = np.quantile(values, [0.5, 0.16])
    return float(middle - deviations * (middle - lower))


def _variety(codes: Hashes) -> float:
    triples = runs(codes, 3, 3)
    return len(distinct(triples)) / len(triples) if len(triples) >= 3 else 1.0


def _held_out_measures(essays: list[Hashes]) -> tuple[Floats, Floats]:
    """Each essay's word measures under a model of the other essays, as written and when shuffled."""
    random, (written, shuffled) = np.random.default_rng(0), np.zeros((2, len(essays), 3))
    for fold in range(_FOLDS):
        order = WordOrder.fit([essay for place, essay in enumerate(essays) if place % _FOLDS != fold])
        for place in range(fold, len(essays), _FOLDS):
            written[place] = order.measure(essays[place])
            shuffled[place] = order.measure(random.permutation(essays[place]))
    return written, shuffled


class Usual(Part, frozen=True):
    """What the graded essays are like.

    The limits come from the better essays: the point is that no odd text passes for one of those.
    """

    order: WordOrder
    topic: Array
    least_on_topic: tuple[float, float]
    """For the lowest score, and for the upper half of the scale."""
    least_known: float
    least_common: float
    least_fluency: float
    least_variety: float
    longest: int

    @classmethod
    def fit(cls, batch: Batch, gists: Floats, grades: Floats) -> "Usual":
        codes = [word_codes(essay) for essay in batch.words]
        good = grades > np.quantile(grades, 0.3)
        good = good if good.sum() >= 5 else np.ones_like(good)
        directions = unit_rows(gists)[good]
        total = directions.sum(axis=0)
        on_topic = (directions * unit_rows(total - directions)).sum(axis=1)
        for_high = min(_floor(on_topic, 4), float(np.median(on_topic)) - 0.2)
        written, shuffled = _held_out_measures(codes)
        known, common, fluency = written[good].T
        # Shuffled essays vary less than real ones, so the line between them lies nearer to the shuffled.
        between = 0.63 * float(np.median(shuffled[good, 2])) + 0.37 * float(np.median(fluency))
        return cls(
            order=WordOrder.fit(codes),
            topic=unit_rows(total),
            least_on_topic=(min(for_high, max(for_high - 0.4, 0.1)), for_high),
            least_known=min(0.4 * float(np.median(known)), _floor(known, 3)),
            least_common=min(0.5 * float(np.median(common)), _floor(common, 2)),
            least_fluency=min(between, _floor(fluency, 1.5)),
            least_variety=min(0.6, float(np.quantile([_variety(essay) for essay in codes], 0.03))),
            longest=max(map(len, batch.texts)),
        )

    def oddities(self, batch: Batch, gists: Floats, heights: Floats, prompt: str) -> list[list[Reason]]:
        """`heights` are the scores from 0 to 1. A weak essay may be clumsy or adrift without being odd."""
        on_topic, asked = (unit_rows(gists) * self.topic).sum(axis=1), word_triples(prompt)
        essays = zip(batch.texts, batch.words, on_topic, heights, strict=True)
        return [self._oddities(asked, *essay) for essay in essays]

    def _oddities(
        self, asked: Hashes, text: str, essay: list[str], on_topic: float, height: float
    ) -> list[Reason]:
        if not essay:
            return [Reason.EMPTY]
        codes = word_codes(essay)
        known, common, fluency = self.order.measure(codes)
        if len(essay) >= _JUDGED_FROM and known < self.least_known:
            return [Reason.WRONG_LANGUAGE]
        pasted = find(asked, runs(codes, 3, 3))[1]
        clumsy = fluency < self.least_fluency or common < self.least_common
        checks = {
            Reason.OFF_TOPIC: on_topic < float(np.interp(height, (0, 0.6), self.least_on_topic)),
            Reason.COPIES_PROMPT: pasted.sum() > 0.6 * len(pasted),
            Reason.REPETITIVE: _variety(codes) < self.least_variety,
            Reason.WORD_SALAD: (clumsy and height > 0) or (height > 0.5 and self.order.lacks_glue(codes)),
            Reason.UNUSUAL_LENGTH: len(text) > 1.5 * self.longest,
        }
        return [reason for reason, found in checks.items() if found]
