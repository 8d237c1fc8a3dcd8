"""Why a person should look at an essay: the checks for texts unlike anything that was graded."""

from enum import StrEnum

import numpy as np

from scoring.arrays import Array, Floats, Part, unit_rows
from scoring.batch import Batch
from scoring.grams import Hashes, distinct, find, runs, word_codes
from scoring.text import normalise, words
from scoring.word_order import WordOrder


class Reason(StrEnum):
    UNCERTAIN = "uncertain"
    WEAK_SCORER = "weak_scorer"
    EMPTY = "empty"
    WRONG_LANGUAGE = "wrong_language"
    OFF_TOPIC = "off_topic"
    COPIES_PROMPT = "copies_prompt"
    REPETITIVE = "repetitive"
    WORD_SALAD = "word_salad"
    UNUSUAL_LENGTH = "unusual_length"


UNSCORABLE = frozenset({Reason.WEAK_SCORER, Reason.EMPTY, Reason.WRONG_LANGUAGE})


def _floor(values: Floats, deviations: float) -> float:
    """A limit well below the usual values, which a few odd graded essays do not move."""
    middle, lower = np.quantile(values, [0.5, 0.16])
    return float(middle - deviations * (middle - lower))


def _variety(codes: Hashes) -> float:
    triples = runs(codes, 3, 3)
    return len(distinct(triples)) / len(triples) if len(triples) >= 3 else 1.0


class Usual(Part, frozen=True):
    """What the graded essays are like."""

    order: WordOrder
    prompt: Array
    topic: Array
    least_on_topic: float
    least_known: float
    least_variety: float
    longest: int

    @classmethod
    def fit(cls, batch: Batch, grades: Floats, prompt: str) -> "Usual":
        codes = [word_codes(essay) for essay in batch.words]
        order = WordOrder.fit(codes)
        good = grades > np.quantile(grades, 0.3)
        good = good if good.sum() >= 5 else np.ones_like(good)
        means = unit_rows(batch.means)[good]
        total = means.sum(axis=0)
        on_topic = (means * unit_rows(total - means)).sum(axis=1)
        known = np.array([order.known(essay, own=True) for essay in codes])
        return cls(
            order=order,
            prompt=distinct(runs(word_codes(words(normalise(prompt))), 3, 3)),
            topic=unit_rows(total),
            least_on_topic=min(_floor(on_topic, 3.5), float(np.median(on_topic)) - 0.15),
            least_known=min(0.35 * float(np.median(known)), _floor(known, 3)),
            least_variety=min(0.6, float(np.quantile([_variety(essay) for essay in codes], 0.03))),
            longest=max(map(len, batch.texts)),
        )

    def oddities(self, batch: Batch) -> list[list[Reason]]:
        on_topic = (unit_rows(batch.means) * self.topic).sum(axis=1)
        return [self._oddities(*essay) for essay in zip(batch.texts, batch.words, on_topic, strict=True)]

    def _oddities(self, text: str, essay: list[str], on_topic: float) -> list[Reason]:
        if not essay:
            return [Reason.EMPTY]
        codes = word_codes(essay)
        if len(essay) >= 6 and self.order.known(codes) < self.least_known:
            return [Reason.WRONG_LANGUAGE]
        pasted = find(self.prompt, runs(codes, 3, 3))[1]
        checks = {
            Reason.OFF_TOPIC: on_topic < self.least_on_topic,
            Reason.COPIES_PROMPT: pasted.sum() > 0.6 * len(pasted),
            Reason.REPETITIVE: _variety(codes) < self.least_variety,
            Reason.WORD_SALAD: self.order.is_salad(codes),
            Reason.UNUSUAL_LENGTH: len(text) > 1.5 * self.longest,
        }
        return [reason for reason, found in checks.items() if found]
