"""A trained scorer, and what it says of an essay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from scoring.arrays import Array, Part
from scoring.auto.model import AutoModel
from scoring.batch import Batch, References
from scoring.calibration import Calibration
from scoring.encoder import Encoder
from scoring.errors import EncoderUnavailable
from scoring.explaining import Explanation, explain
from scoring.metrics import Agreement
from scoring.paper import PaperModel
from scoring.recipes import Recipe, Scale
from scoring.review import UNSCORABLE, Reason, Usual
from scoring.saving import from_bytes, to_bytes

_AT_ONCE = 2000  # Essays, which bounds memory.
_LEAST_QWK = 0.15
# Standard errors above zero that the cross-validated QWK needs: to score at all, and to score unreviewed.
_TO_SCORE = 1.28
_TO_TRUST = 2.0


@dataclass(frozen=True)
class Result:
    score: int | None
    probabilities: dict[int, float]
    """The chance that the instructor would give each grade. Empty where there is no score."""
    confidence: float
    """The chance that the instructor would give exactly this score."""
    interval: tuple[int, int] | None
    """Holds the instructor's grade at least 80% of the time."""
    reasons: tuple[Reason, ...]

    @property
    def review(self) -> bool:
        return bool(self.reasons)


class Scorer(Part, frozen=True):
    """One prompt's scorer. It holds the text of the graded essays, to show the most similar ones."""

    recipe: Recipe
    encoder_name: str
    encoder_revision: str
    prompt: str
    reference: str
    needs_reference: bool
    """Every graded essay had a reference answer, so an essay without one cannot be judged."""
    texts: list[str]
    grades: Array
    gists: Array
    model: Annotated[AutoModel | PaperModel, Field(discriminator="kind")]
    calibration: Calibration
    usual: Usual
    most_risk: float
    """Above this chance of a serious miss, an essay is uncertain."""
    agreement: Agreement
    """Cross-validated on the graded essays."""

    @property
    def scale(self) -> Scale:
        return self.calibration.scale

    @property
    def informative(self) -> bool:
        """Whether the scorer has shown that it agrees better than chance. If not, it gives no score."""
        return self.agreement.qwk >= max(_LEAST_QWK, _TO_SCORE / self.agreement.essays**0.5)

    @property
    def trusted(self) -> bool:
        """Whether its agreement is well beyond chance. If not, every score is marked uncertain."""
        return self.agreement.qwk >= max(2 * _LEAST_QWK, _TO_TRUST / self.agreement.essays**0.5)

    def score(
        self, texts: Sequence[str], encoder: Encoder, references: References = "", prompt: str = ""
    ) -> list[Result]:
        """`references` and `prompt` are needed only where they differ from those of the training."""
        if not self.informative:
            return [Result(None, {}, 0.0, None, (Reason.WEAK_SCORER,)) for _ in texts]
        results = []
        for start in range(0, len(texts), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            own = references if isinstance(references, str) else references[part]
            results += self._score(self._batch(texts[part], encoder, own), prompt or self.prompt)
        return results

    def bare_scores(self, texts: Sequence[str], encoder: Encoder, references: References = "") -> list[int]:
        """A score for every essay, even one that `score` would refuse, so that all can be evaluated."""
        raw = self.model.predict(self._batch(texts, encoder, references))
        return [int(score) for score in self.calibration.scores(raw)]

    def explain(self, text: str, encoder: Encoder, reference: str = "") -> Explanation:
        return explain(self, self._batch([text], encoder, reference))

    def to_bytes(self) -> bytes:
        return to_bytes(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Scorer":
        return from_bytes(cls, data)

    def _batch(self, texts: Sequence[str], encoder: Encoder, references: References) -> Batch:
        if encoder.revision != self.encoder_revision:
            raise EncoderUnavailable(encoder.name, "It is not the model that this scorer was trained with")
        each = [references] * len(texts) if isinstance(references, str) else references
        return Batch(texts, encoder, [reference or self.reference for reference in each])

    def _score(self, batch: Batch, prompt: str) -> list[Result]:
        raw = self.model.predict(batch).round(8)
        calibration, results = self.calibration, []
        scores = calibration.scores(raw)
        for reference, score, chances, risk, reasons in zip(
            batch.references,
            scores.tolist(),
            calibration.chances(raw),
            calibration.risks(raw),
            self.usual.oddities(
                batch, self.model.gists(batch), np.interp(scores, calibration.given, (0, 1)), prompt
            ),
            strict=True,
        ):
            if self.needs_reference and not reference:
                reasons.append(Reason.NO_REFERENCE)
            if UNSCORABLE.intersection(reasons):
                results.append(Result(None, {}, 0.0, None, tuple(reasons)))
                continue
            if risk > self.most_risk or not self.trusted:
                reasons.append(Reason.UNCERTAIN)
            each = dict(zip(calibration.points.tolist(), np.round(chances, 6).tolist(), strict=True))
            results.append(
                Result(score, each, each[score], calibration.interval(chances, score), (*reasons,))
            )
        return results
