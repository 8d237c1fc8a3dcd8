"""Where many sets of answers stand, and what one more question would tell: the measure that steers a policy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.model import Model
from engine.posterior import band, state_weights, total_range

_TINY = 1e-300
# Totals with up to twice this many values are exact; longer ones are blurred by about 1% of their range.
_MOST_FREQUENCIES = 64
_FEWEST_FREQUENCIES = 24
_LARGEST_TABLE = 3_000_000
_LARGEST_DOUBLE_TABLE = 40_000


@dataclass(frozen=True)
class Outlook:
    """One row for each set of answers."""

    weights: Floats
    """(rows, states)"""
    levels: Floats
    """(rows, levels)"""
    risk: Floats
    """(rows,) the expected loss of stopping now."""
    entropy: Floats
    """(rows,) of the level, in nats."""
    gains: Floats
    """(rows, items) mutual information of each item with the level; meaningless for an answered item."""


class Forecaster:
    """Computes outlooks as matrix products, so that one row and a hundred thousand take the same path."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._by_state = np.ascontiguousarray(model.probabilities.transpose(2, 1, 0)).reshape(
            model.n_states, -1
        )

    @cached_property
    def _totals(self) -> "_Totals":
        return _Totals(self._model)

    @property
    def size(self) -> int:
        """How many numbers one row's outlook reads from tables."""
        return self._by_state.size if self._model.cuts is None else self._totals.size

    def outlook(self, rows: Ints, *, gains: bool = True) -> Outlook:
        model = self._model
        weights = state_weights(model, rows)
        chances = weights @ self._by_state if gains else None
        if model.state_levels is None:
            levels, joint = self._totals.levels(rows, weights, chances)
        else:
            members = model.state_levels == np.arange(model.n_levels)[:, None]
            levels = weights @ members.T
            joint = [weights[:, own] @ self._by_state[own] for own in members] if gains else []
        entropy = -_x_log_x(levels).sum(axis=1)
        information = np.zeros((len(rows), model.n_items))
        if chances is not None:
            left = _x_log_x(chances)
            for part in joint:
                left -= _x_log_x(part)
            information = np.maximum(
                entropy[:, None] - left.reshape(len(rows), -1, model.n_items).sum(axis=1), 0
            )
        return Outlook(weights, levels, (levels @ model.loss.T).min(axis=1), entropy, information)


def _x_log_x(values: Floats) -> Floats:
    logs: Floats = np.log(np.maximum(values, _TINY))
    logs *= values
    return logs


class _Totals:
    """Band probabilities from the Fourier transform of the total.

    Given the state, the transform is a product over the unanswered items. Answering one divides its factor
    out and shifts the phase, so every item's effect on every band is one matrix product.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        # An odd period leaves out the frequency at which a fair coin's transform is zero.
        self._period = (int(model.spans.sum()) + 1) | 1
        affordable = max(_FEWEST_FREQUENCIES, _LARGEST_TABLE // (2 * model.probabilities.size))
        count = min(self._period // 2 + 1, _MOST_FREQUENCIES, affordable)
        self._angles = 2 * np.pi * np.arange(count) / self._period
        self.size = 2 * count * model.probabilities.size
        self._dtype = np.float64 if self.size <= _LARGEST_DOUBLE_TABLE else np.float32

        items, outcomes, states = model.probabilities.shape
        self._logs = np.empty((items, 2, states, count), self._dtype)
        effects = np.empty((outcomes, items, 2, states, count), self._dtype)
        for item in range(items):
            phases = np.exp(1j * model.steps[item, :, None, None] * self._angles)
            terms = model.probabilities[item, :, :, None] * phases
            factor = terms.sum(axis=0)
            factor[np.abs(factor) < 1e-12] = 1e-12
            self._logs[item] = np.log(np.abs(factor)), np.angle(factor)
            terms /= factor
            effects[:, item, 0], effects[:, item, 1] = terms.real, -terms.imag
        self._effects = effects.reshape(outcomes * items, -1)

        at_least = np.arange(self._period) >= model.step_cuts[:, None]
        self._tails = np.fft.rfft(at_least, axis=1)[:, :count] / self._period
        self._tails[:, 1:] *= 2
        if count <= self._period // 2:
            self._tails *= np.exp(-8 * (np.arange(count) / count) ** 6)

    def levels(self, rows: Ints, weights: Floats, chances: Floats | None) -> tuple[Floats, list[Floats]]:
        """p(level), and with `chances` of the outcomes, p(outcome of item, level) for each level."""
        model, dtype = self._model, self._dtype
        least, most = total_range(model, rows)
        logs = (rows < 0).astype(dtype) @ self._logs.reshape(model.n_items, -1)
        magnitude, phase = logs.reshape(len(rows), 2, model.n_states, -1).swapaxes(0, 1)
        # The floor keeps clear of subnormal numbers, which are slow.
        magnitude += np.log(np.maximum(weights, _TINY)).astype(dtype)[:, :, None]
        magnitude = np.exp(np.maximum(magnitude, -50))
        waves = np.empty((len(rows), 2, *magnitude.shape[1:]), dtype)
        np.multiply(magnitude, np.cos(phase), out=waves[:, 0])
        np.multiply(magnitude, np.sin(phase), out=waves[:, 1])
        shifts = np.exp(1j * least[:, None] * self._angles)

        above = np.zeros((len(rows), model.n_levels + 1))
        above[:, 0] = 1
        joint: list[Floats] = []
        rest = chances
        for cut, tail in enumerate(self._tails):
            turn = (shifts * tail)[:, None, :]
            real, imaginary = turn.real.astype(dtype), turn.imag.astype(dtype)
            turned = np.empty_like(waves)
            turned[:, 0] = waves[:, 0] * real - waves[:, 1] * imaginary
            above[:, cut + 1] = turned[:, 0].sum(axis=(1, 2))
            if rest is not None:
                turned[:, 1] = waves[:, 0] * imaginary + waves[:, 1] * real
                higher = np.clip(turned.reshape(len(rows), -1) @ self._effects.T, 0, rest)
                joint.append(rest - higher)
                rest = higher
        if rest is not None:
            joint.append(rest)

        index = np.arange(model.n_levels)
        possible = (index >= band(model, least)[:, None]) & (index <= band(model, most)[:, None])
        levels = np.where(possible, np.maximum(above[:, :-1] - above[:, 1:], 1e-15), 0)
        return levels / levels.sum(axis=1, keepdims=True), joint
