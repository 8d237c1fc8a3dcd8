"""p(level | answers), and the level to name."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.model import Answers, Model
from engine.totals import rest_of_total


def state_posterior(model: Model, answers: Answers) -> Floats:
    """(states,) p(state | answers)."""
    return state_weights(model, model.row(answers)[None]).ravel()


def posterior(model: Model, answers: Answers) -> Floats:
    """(levels,) p(level | answers), lowest level first."""
    rows = model.row(answers)[None]
    weights = state_weights(model, rows)[0]
    if model.state_levels is not None:
        return np.bincount(model.state_levels, weights, model.n_levels).astype(float)
    rest = rest_of_total(model, weights, rows[0] < 0)
    totals = total_range(model, rows)[0] + np.arange(len(rest))
    levels = np.bincount(band(model, totals), rest, model.n_levels)
    return levels / float(levels.sum())


def best_level(model: Model, probabilities: Floats) -> int:
    """The level to name: least expected loss first, then the likeliest, then the lowest."""
    return int(best_levels(model, probabilities[None])[0])


def certain_level(model: Model, answers: Answers) -> int | None:
    """The band, if the points alone settle it whatever the other items, declined ones too, would give."""
    if model.cuts is None:
        return None
    lowest, highest = (int(band(model, total)[0]) for total in total_range(model, model.row(answers)[None]))
    return lowest if lowest == highest else None


def best_levels(model: Model, probabilities: Floats) -> Ints:
    """`best_level` for each row."""
    risks = probabilities @ model.loss.T
    tied = risks <= risks.min(axis=1, keepdims=True) * (1 + 1e-12)
    levels: Ints = np.where(tied, probabilities.round(12), -1).argmax(axis=1)
    return levels


def state_weights(model: Model, rows: Ints) -> Floats:
    """(rows, states) p(state | each row's answers)."""
    given = rows[:, :, None] == np.arange(model.probabilities.shape[1], dtype=rows.dtype)
    logs = (
        given.reshape(len(rows), -1) @ model.log_probabilities.reshape(-1, model.n_states) + model.log_prior
    )
    weights: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def total_range(model: Model, rows: Ints) -> tuple[Ints, Ints]:
    """The least and the most steps that each row's total can end with."""
    unanswered = rows < 0
    earned = np.where(unanswered, 0, model.steps[np.arange(model.n_items), np.maximum(rows, 0)]).sum(axis=1)
    return earned, earned + unanswered @ model.spans


def band(model: Model, totals: Ints) -> Ints:
    return np.searchsorted(model.step_cuts, totals, side="right")
