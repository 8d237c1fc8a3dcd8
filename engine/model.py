"""The one model behind every test: hidden states, items with outcomes, levels, a loss and rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.rules import ModelError, Quota, Rules

__all__ = ["DECLINED", "UNASKED", "Answers", "Model", "ModelError", "Quota", "Rules"]

Answers: TypeAlias = Mapping[int, int | None]
"""Item index → outcome. None is a declined item: spent, no evidence, and its points stay unknown."""

# Many sets of answers at once are rows of outcomes, one column an item, with these two marks.
UNASKED = -1
DECLINED = -2

_SUM_TOLERANCE = 1e-3
_FINEST_POINT = 100
_LARGEST_TOTAL = 20_000
# Stands in for 0 in logarithms, so that "impossible" answers favour the states that they contradict least.
_NEXT_TO_NEVER = 1e-30


@dataclass(frozen=True, eq=False)
class Model:
    """Make one with `Model.build`. Level 0 is the lowest; exactly one of `state_levels` and `cuts` is set."""

    prior: Floats
    """(states,)"""
    probabilities: Floats
    """(items, outcomes, states); zero beyond an item's own outcomes."""
    outcomes: Ints
    """(items,) how many outcomes each item has."""
    points: Floats
    """(items, outcomes)"""
    state_levels: Ints | None
    """(states,) the level that each state belongs to."""
    cuts: Floats | None
    """(levels - 1,) the total at which each level above the lowest begins."""
    loss: Floats
    """(level named, true level)"""
    rules: Rules = field(default_factory=Rules)

    def __post_init__(self) -> None:
        self.rules.check(self.n_items)
        if self.rules.until_certain and self.cuts is None:
            raise ModelError(
                "only levels that are bands of the total can become certain",
                "Give the levels cuts, or stop by a cost or a length",
            )

    @classmethod
    def build(
        cls,
        prior: ArrayLike,
        probabilities: Sequence[ArrayLike] | Floats,
        *,
        points: Sequence[ArrayLike] | Floats | Ints | None = None,
        state_levels: ArrayLike | None = None,
        cuts: ArrayLike | None = None,
        loss: ArrayLike | None = None,
        rules: Rules | None = None,
    ) -> "Model":
        """Check and assemble a model; `probabilities[item]` is (states, that item's outcomes).

        By default an outcome is worth its index, each state is a level, and every wrong level loses 1.
        """
        weights = np.asarray(prior, dtype=float)
        if weights.ndim != 1 or not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
            raise ModelError("the prior is not a list of shares", "Give numbers from 0 up, not all 0")
        tables = [_item_table(table, len(weights), item) for item, table in enumerate(probabilities)]
        if not tables:
            raise ModelError("the test has no items", "Add at least one")
        outcomes = np.array([len(table) for table in tables])
        padded = np.zeros((len(tables), outcomes.max(), len(weights)))
        for item, table in enumerate(tables):
            padded[item, : len(table)] = table
        groups, bands, levels = _levels(state_levels, cuts, len(weights))
        model = cls(
            weights / weights.sum(),
            padded,
            outcomes,
            _points(points, outcomes),
            groups,
            bands,
            _loss(loss, levels),
            rules or Rules(),
        )
        if bands is not None and model.spans.sum() > _LARGEST_TOTAL:
            raise ModelError(
                f"the total can take more than {_LARGEST_TOTAL:,} values", "Use fewer or rounder points"
            )
        return model

    def with_rules(self, **changes: Any) -> "Model":
        return replace(self, rules=replace(self.rules, **changes))

    @property
    def n_items(self) -> int:
        return len(self.outcomes)

    @property
    def n_states(self) -> int:
        return len(self.prior)

    @property
    def n_levels(self) -> int:
        return len(self.loss)

    @property
    def least(self) -> int:
        """A test of no questions would be a poor way to keep a mean length."""
        return max(self.rules.least, int(self.rules.mean is not None))

    @property
    def most(self) -> int:
        return self.n_items if self.rules.most is None else self.rules.most

    @property
    def asks_everything(self) -> bool:
        return self.rules.shortest >= self.n_items

    @cached_property
    def held_back(self) -> list[int]:
        """The items that wait for the warm-up."""
        return sorted(set(self.rules.always) - {self.rules.opening})

    @cached_property
    def warm_up(self) -> int:
        room = min(self.most, int(self.rules.mean or self.most)) - len(self.held_back)
        return min(self.rules.warm_up, room) if self.held_back and not self.asks_everything else 0

    @cached_property
    def log_prior(self) -> Floats:
        return np.log(np.maximum(self.prior, np.finfo(float).tiny))

    @cached_property
    def log_probabilities(self) -> Floats:
        return np.log(np.maximum(self.probabilities, _NEXT_TO_NEVER))

    @property
    def steps(self) -> Ints:
        """(items, outcomes) points above each item's least, as whole numbers; 0 unless levels are bands."""
        return self._whole_points[0]

    @property
    def step_cuts(self) -> Ints:
        """The cuts on the scale of `steps`."""
        return self._whole_points[1]

    @cached_property
    def spans(self) -> Ints:
        """(items,) the most steps that each item can add."""
        spans: Ints = self.steps.max(axis=1)
        return spans

    @cached_property
    def _whole_points(self) -> tuple[Ints, Ints]:
        if self.cuts is None:
            return np.zeros(self.points.shape, dtype=np.int64), np.zeros(0, dtype=np.int64)
        least = self.points.min(axis=1, keepdims=True)
        above = self.points - least
        for scale in range(1, _FINEST_POINT + 1):
            if np.abs(above * scale - np.rint(above * scale)).max() < 1e-6:
                steps = np.rint(above * scale).astype(np.int64)
                unit = max(1, int(np.gcd.reduce(steps, axis=None)))
                cuts = np.ceil((self.cuts - least.sum()) * scale / unit - 1e-6)
                return steps // unit, np.clip(cuts, 0, steps.sum() // unit + 1).astype(np.int64)
        raise ModelError("the points are finer than hundredths", "Round them to two decimals")

    @cached_property
    def topics(self) -> Ints:
        """(items,) the index of each item's quota, or -1."""
        topics = np.full(self.n_items, -1)
        for index, quota in enumerate(self.rules.quotas):
            topics[list(quota.items)] = index
        return topics

    @cached_property
    def classes(self) -> Ints:
        """(items,) the first item that is interchangeable with each: same probabilities, points and rules."""
        first: dict[object, int] = {}
        required = self.rules.required
        return np.array(
            [
                first.setdefault(
                    (
                        self.probabilities[item].tobytes(),
                        self.points[item].tobytes(),
                        self.outcomes[item],
                        self.topics[item],
                        item in required,
                        item == self.rules.opening,
                    ),
                    item,
                )
                for item in range(self.n_items)
            ]
        )

    def row(self, answers: Answers) -> Ints:
        """One set of answers as (items,) outcomes, `UNASKED` or `DECLINED`."""
        row = np.full(self.n_items, UNASKED, dtype=np.int16)
        for item, outcome in answers.items():
            if not 0 <= item < self.n_items or not (outcome is None or 0 <= outcome < self.outcomes[item]):
                raise ModelError(f"item {item} has no outcome {outcome}", "Give answers to this test's items")
            row[item] = DECLINED if outcome is None else outcome
        return row


def _item_table(probabilities: ArrayLike, states: int, item: int) -> Floats:
    table = np.asarray(probabilities, dtype=float)
    if table.ndim != 2 or len(table) != states or not table.size:
        raise ModelError(f"an item lacks probabilities for the {states} states", "Give a row a state", item)
    outside = ~((table >= -1e-12) & (table <= 1 + 1e-12))
    if outside.any():
        raise ModelError(
            f"the probability {table[outside][0]:g} is outside 0–1", "Give one from 0 to 1", item
        )
    sums = table.sum(axis=1)
    worst = sums[np.abs(sums - 1).argmax()]
    if abs(worst - 1) > _SUM_TOLERANCE:
        raise ModelError(f"an item's probabilities add up to {worst:g}", "Make them add up to 1", item)
    by_outcome: Floats = np.maximum(table, 0).T / sums
    return by_outcome


def _points(points: Sequence[ArrayLike] | Floats | Ints | None, outcomes: Ints) -> Floats:
    if points is not None and len(points) != len(outcomes):
        raise ModelError("points are not given for every item", "Give a list of points an item")
    padded = np.zeros((len(outcomes), outcomes.max()))
    for item, count in enumerate(outcomes):
        own = np.arange(count) if points is None else np.asarray(points[item], dtype=float)
        if own.shape != (count,) or not np.isfinite(own).all():
            raise ModelError(f"an item lacks points for its {count} outcomes", "Give a number for each", item)
        # Padding with the item's least keeps the least and the most of a row true.
        padded[item] = own.min()
        padded[item, :count] = own
    return padded


def _levels(
    state_levels: ArrayLike | None, cuts: ArrayLike | None, states: int
) -> tuple[Ints | None, Floats | None, int]:
    if cuts is not None:
        bands = np.asarray(cuts, dtype=float)
        if state_levels is not None:
            raise ModelError("levels are given both as states and as cuts", "Give one of the two")
        if bands.ndim != 1 or not np.isfinite(bands).all() or (np.diff(bands) <= 0).any():
            raise ModelError("the cuts do not rise", "List each cut once, lowest first")
        return None, bands, len(bands) + 1
    groups = np.arange(states) if state_levels is None else np.asarray(state_levels, dtype=np.int64)
    if groups.shape != (states,) or groups.min() < 0:
        raise ModelError("not every state has a level", f"Give {states} level indices")
    return groups, None, int(groups.max()) + 1


def _loss(loss: ArrayLike | None, levels: int) -> Floats:
    if loss is None:
        return 1 - np.eye(levels)
    matrix = np.asarray(loss, dtype=float)
    if matrix.shape != (levels, levels):
        raise ModelError(f"the losses do not match the {levels} levels", "Give one for each pair of levels")
    if not (np.isfinite(matrix).all() and (matrix >= 0).all()) or matrix.diagonal().any():
        raise ModelError(
            "a loss is negative, or a right level has one", "Give losses from 0 up, 0 when right"
        )
    return matrix
