"""From a model's raw prediction to a score, and to the chance of each grade."""

import numpy as np

from scoring.arrays import Array, Floats, Ints, Part
from scoring.metrics import round_half_up
from scoring.recipes import Scale

COVERAGE = 0.8
_STRAY = 0.01  # The chance of a grade that has nothing to do with the prediction: graders slip too.
_MOST_STRETCH = 2.5


def _softmax(logits: Floats) -> Floats:
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = chances / chances.sum(axis=1, keepdims=True)
    return shares


def _fit_chances(raw: Floats, grades: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Each point's slope and offset in a multinomial logit, drawn toward a discretised normal error.

    A point's own offset learns which grades this grader favours or never gives.
    """
    from scipy.optimize import minimize

    shares = np.clip(1 - np.abs(grades[:, None] - points), 0, 1)  # A 3.5 is half a 3 and half a 4.
    error = np.sqrt(np.mean((grades - raw) ** 2) * (1 + 4 / len(raw)) + 0.05)
    place, seen = (points - grades.mean()) / error, (raw - grades.mean()) / error
    usual = np.concatenate([[1.0, 0.0, 1.0], np.zeros(len(points))])
    firmness = np.concatenate([[8.0, 1.0, 8.0], np.full(len(points), 2.0)])

    def terms(fitted: Floats) -> tuple[Floats, Floats]:
        return fitted[0] * place, fitted[1] * place - fitted[2] * place**2 / 2 + fitted[3:]

    def surprise(fitted: Floats) -> tuple[float, Floats]:
        slopes, offsets = terms(fitted)
        chances = _softmax(seen[:, None] * slopes + offsets)
        gaps, away = chances - shares, fitted - usual
        totals = gaps.sum(axis=0)
        gradient = np.concatenate([[seen @ gaps @ place, totals @ place, -totals @ place**2 / 2], totals])
        return firmness @ away**2 / 2 - (shares * np.log(chances + 1e-300)).sum(), gradient + firmness * away

    bounds = [(0, None)] + [(None, None)] * (len(usual) - 1)
    slopes, offsets = terms(minimize(surprise, usual, jac=True, bounds=bounds).x)
    return slopes / error, offsets - slopes * grades.mean() / error


class Calibration(Part, frozen=True):
    scale: Scale
    given: Scale
    """The lowest and highest grade seen. No score lies beyond them."""
    stretch: float
    shift: float
    slopes: Array
    offsets: Array
    shares: Array

    @classmethod
    def fit(cls, held_out: Floats, grades: Floats, scale: Scale, *, stretched: bool) -> "Calibration":
        """`stretched` spreads scores as widely as the grades are, which is what maximises QWK.

        A regression alone hedges toward the middle, and would seldom give a top or a bottom score.
        """
        points = np.arange(scale[0], scale[1] + 1, dtype=np.float64)
        slopes, offsets = _fit_chances(held_out, grades, points)
        stretch = min(grades.std() / max(held_out.std(), 1e-9), _MOST_STRETCH) if stretched else 1.0
        counts = np.clip(1 - np.abs(grades[:, None] - points), 0, 1).sum(axis=0) + 1 / len(points)
        return cls(
            scale=scale,
            given=(int(np.floor(grades.min())), int(np.ceil(grades.max()))),
            stretch=stretch,
            shift=grades.mean() - stretch * held_out.mean() if stretched else 0.0,
            slopes=slopes,
            offsets=offsets,
            shares=counts / counts.sum(),
        )

    @property
    def points(self) -> Ints:
        return np.arange(self.scale[0], self.scale[1] + 1)

    def scores(self, raw: Floats) -> Ints:
        return round_half_up(raw * self.stretch + self.shift).clip(*self.given)

    def chances(self, raw: Floats) -> Floats:
        """(essays, points)."""
        chances: Floats = (1 - _STRAY) * _softmax(raw[:, None] * self.slopes + self.offsets)
        return chances + _STRAY * self.shares

    def risks(self, raw: Floats) -> Floats:
        """The chance of a serious miss: two points, or a fifth of a wide scale, or any on a pass/fail one."""
        span = self.given[1] - self.given[0]
        serious = 1 if span < 2 else max(2, round(span / 5))
        far = np.abs(self.points - self.scores(raw)[:, None]) >= serious
        risks: Floats = (self.chances(raw) * far).sum(axis=1)
        return risks

    def interval(self, chances: Floats, score: int) -> tuple[int, int]:
        """Grown from the score toward the likelier side until it holds the grade with chance COVERAGE."""
        low = high = score - self.scale[0]
        while chances[low : high + 1].sum() < COVERAGE:
            if chances[:low].sum() > chances[high + 1 :].sum():
                low -= 1
            else:
                high += 1
        return low + self.scale[0], high + self.scale[0]
