"""The distribution of the steps that the unanswered items would add to the total."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Flags, Floats, Ints
from engine.model import Model

# Dividing out is quicker when few of many items are answered, and then nothing that matters can underflow.
_MOST_TO_DIVIDE_OUT = 64
_FEWEST_LEFT = 24
_NEGLIGIBLE_STATE = 1e-15


def period_of(model: Model) -> int:
    """For Fourier transforms of the total: odd, to leave out the frequency at which a fair coin's is zero."""
    return (int(model.spans.sum()) + 1) | 1


def rest_of_total(model: Model, weights: Floats, unanswered: Flags) -> Floats:
    """(steps,) for a person whose state has these probabilities."""
    left, answered = np.flatnonzero(unanswered), np.flatnonzero(~unanswered)
    if len(answered) > _MOST_TO_DIVIDE_OUT or len(left) < max(_FEWEST_LEFT, 2 * len(answered)):
        return _convolved(model, left) @ weights
    if model not in _WHOLE_FORMS:
        _WHOLE_FORMS[model] = _transform(model, np.arange(model.n_items), np.ones(model.n_states, bool))
    live = weights > _NEGLIGIBLE_STATE
    known = _transform(model, answered, live)
    rest = np.divide(_WHOLE_FORMS[model][live], known, out=np.zeros_like(known), where=np.abs(known) > 1e-280)
    return np.maximum(np.fft.irfft(weights[live] @ rest, period_of(model))[: model.spans[left].sum() + 1], 0)


_WHOLE_FORMS: WeakKeyDictionary[Model, NDArray[np.complex128]] = WeakKeyDictionary()


def _transform(model: Model, items: Ints, states: Flags) -> NDArray[np.complex128]:
    """(states, frequencies) of these items' total."""
    period = period_of(model)
    steps, places = np.unique(model.steps[items], return_inverse=True)
    waves = np.exp(-2j * np.pi / period * np.outer(steps, np.arange(period // 2 + 1)))
    product = np.ones((states.sum(), waves.shape[1]), np.complex128)
    for chances, own in zip(model.probabilities[items][:, :, states], places, strict=True):
        product *= (chances.T @ waves[own].view(np.float64)).view(np.complex128)
    return product


def _convolved(model: Model, items: Ints) -> Floats:
    """(steps, states)"""
    totals = np.ones((1, model.n_states))
    for item in items.tolist():
        longer = np.zeros((len(totals) + model.spans[item], model.n_states))
        for step, chance in zip(model.steps[item].tolist(), model.probabilities[item], strict=True):
            longer[step : step + len(totals)] += totals * chance
        totals = longer
    return totals
