"""Where many sets of answers stand, and what one more question would tell. This steers every policy."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.model import Model
from engine.posterior import band, state_weights, total_range
from engine.totals import period_of

_TINY = 1e-300
# A total with more than twice as many values as there are frequencies is a little blurred.
_MOST_FREQUENCIES = 1024
_FEWEST_FREQUENCIES = 24
_LARGEST_TABLE = 3_000_000
_LARGEST_DOUBLE_TABLE = 30_000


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
    risks_after: Floats | None
    """(rows, items) the expected loss of stopping after each item, if it was asked for."""


class Forecaster:
    """Computes outlooks as matrix products, so that one row and a hundred thousand take the same path."""

    def __init__(self, model: Model, *, sharp: bool = False) -> None:
        """`sharp` is for measuring: long totals stay exact, and short ones get double precision."""
        self._model, self._sharp = model, sharp
        self._by_state = np.ascontiguousarray(model.probabilities.transpose(2, 1, 0)).reshape(
            model.n_states, -1
        )

    @cached_property
    def _totals(self) -> "_Totals":
        return _Totals(self._model, self._sharp)

    def batches(self, indices: Ints) -> Iterator[Ints]:
        """Rows in lots small enough for an outlook's arrays to stay in the processor's cache."""
        if len(indices):
            width = self._by_state.shape[1] + (0 if self._model.cuts is None else self._totals.width)
            size = max(64, 200_000 // width)
            yield from (indices[start : start + size] for start in range(0, len(indices), size))

    @property
    def seconds(self) -> float:
        """The time of one row's outlook in a batch, predicted for one core of an AMD EPYC."""
        model, answers = self._model, self._by_state.shape[1]
        nanoseconds = 600 + answers * (12 + 4 * model.n_levels + 0.1 * model.n_states)
        if model.cuts is not None:
            nanoseconds += self._totals.width * (3 + model.n_levels * (1 + 0.012 * answers))
        return nanoseconds / 1e9

    def outlook(self, rows: Ints, *, gains: bool = True, risks: bool = False) -> Outlook:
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
        by_item = (len(rows), -1, model.n_items)
        information, after = np.zeros((len(rows), model.n_items)), None
        if chances is not None:
            left = _x_log_x(chances)
            for part in joint:
                left -= _x_log_x(part)
            information = np.maximum(entropy[:, None] - left.reshape(by_item).sum(axis=1), 0)
        if risks:
            after = np.tensordot(model.loss, joint, 1).min(axis=0).reshape(by_item).sum(axis=1)
        return Outlook(weights, levels, (levels @ model.loss.T).min(axis=1), entropy, information, after)


def _x_log_x(values: Floats) -> Floats:
    logs: Floats = np.log(np.maximum(values, _TINY))
    logs *= values
    return logs


class _Totals:
    """Band probabilities from the Fourier transform of the total.

    Given the state, the transform is a product over the unanswered items. Answering one divides its factor
    out and shifts the phase, so every item's effect on every band is one matrix product.
    """

    def __init__(self, model: Model, sharp: bool) -> None:
        self._model = model
        self._period = period_of(model)
        affordable = max(_FEWEST_FREQUENCIES, _LARGEST_TABLE // (2 * model.probabilities.size))
        count = min(self._period // 2 + 1, _MOST_FREQUENCIES, self._period if sharp else affordable)
        self._angles = 2 * np.pi * np.arange(count) / self._period
        self.width = 2 * count * model.n_states
        double = sharp and self.width * model.n_items <= _LARGEST_DOUBLE_TABLE
        self._dtype: type[np.floating] = np.float64 if double else np.float32

        at_least = np.arange(self._period) >= model.step_cuts[:, None]
        self._tails = np.fft.rfft(at_least, axis=1)[:, :count] / self._period
        self._tails[:, 1:] *= 2
        if count <= self._period // 2:
            self._tails *= np.exp(-8 * (np.arange(count) / count) ** 6)

    def _transforms(self) -> Iterator[tuple[NDArray[np.complex128], NDArray[np.complex128]]]:
        """For each item, its transform (states, frequencies) and each outcome's term in it."""
        for probabilities, steps in zip(self._model.probabilities, self._model.steps, strict=True):
            terms = probabilities[:, :, None] * np.exp(1j * steps[:, None, None] * self._angles)
            factor = terms.sum(axis=0)
            yield np.where(np.abs(factor) < 1e-12, 1e-12, factor), terms

    @cached_property
    def _logs(self) -> Floats:
        logs = np.empty((self._model.n_items, self.width), self._dtype)
        for item, (factor, _) in enumerate(self._transforms()):
            logs[item] = np.ravel([np.log(np.abs(factor)), np.angle(factor)])
        return logs

    @cached_property
    def _effects(self) -> Floats:
        items, outcomes, _ = self._model.probabilities.shape
        effects = np.empty((outcomes, items, 2, self.width // 2), self._dtype)
        for item, (factor, terms) in enumerate(self._transforms()):
            ratios = (terms / factor).reshape(outcomes, -1)
            effects[:, item, 0], effects[:, item, 1] = ratios.real, -ratios.imag
        return effects.reshape(-1, self.width)

    def levels(self, rows: Ints, weights: Floats, chances: Floats | None) -> tuple[Floats, list[Floats]]:
        """p(level), and with `chances` of the outcomes, p(outcome of item, level) for each level."""
        model, dtype = self._model, self._dtype
        least, most = total_range(model, rows)
        logs = (rows < 0).astype(dtype) @ self._logs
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
