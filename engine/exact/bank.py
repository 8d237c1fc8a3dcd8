"""A model laid out for the kernels: classes of interchangeable items, and where each set of answers is kept.

A *selection* says how many items of each class were asked. Its *table* has a cell for each way of answering
them, where within a class only the count of each outcome matters. A *layer* holds the tables of all
selections of one size, end to end.
"""

from dataclasses import dataclass
from math import comb
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.model import Model

# Makes "as short as possible" the aim when the author names no cost.
_COST_OF_CERTAINTY = 1e-4
_LARGEST_DOUBLE_PROBLEM = 4_000_000
_DEEPEST_SINGLE_PROBLEM = 14
_BEYOND_ANY_BUDGET = 1e17


class Bank(NamedTuple):
    item_class: Ints
    members: Ints
    outcomes: Ints
    chances: Floats
    """(classes, outcomes, states)"""
    steps: Ints
    spans: Ints

    patterns: Ints
    """(classes, times asked) how many ways there are to have answered."""
    first_pattern: Ints
    """(classes, times asked) where those ways begin in the next three arrays."""
    likelihood: Floats
    """(all patterns, states) of one order of those answers."""
    earned: Ints
    successor: Ints
    """(all patterns, outcomes) the pattern after one more answer."""

    selections: Ints
    """(c, size) how many selections of this size use only the first c classes."""
    cells: Ints
    """(c, size) how many cells their tables have."""
    layer_start: Ints

    prior: Floats
    state_loss: Floats
    """(level named, states), when levels are groups of states."""
    loss: Floats
    cuts: Ints
    cost: float
    least: int
    most: int
    horizon: int
    """Where the recursion ends. Short of `most`, going on is priced as if one more question told all."""
    top: int
    """The size of the largest selections. Their layer is never stored."""
    until_certain: bool
    opening: int
    warm_up: int
    required: Flags
    topic: Ints
    topic_least: Ints

    stakes: Floats
    """(states,) the loss of missing each, for the endgame."""
    rules_by_pair: Floats
    """(pairs of states, classes, 2) the chances that one answer names the first, and the second, rightly."""
    class_by_pair: Ints
    """(pairs of states, classes) whose rule each is; sorted by falling first chance."""


class Scratch(NamedTuple):
    """One thread's working space: the kernels allocate nothing."""

    times: Ints
    pattern: Ints
    picked: Ints
    weights: Floats
    earned: Ints
    table: Floats
    work: Floats
    rest: Floats
    risks: Floats
    priced: Ints
    """The selection that `risks` was last filled in for."""
    owed: Ints
    shortlist: Ints
    hulls: Floats
    hull_classes: Ints
    lengths: Ints


@dataclass(frozen=True)
class Shape:
    """How large a solve is, known before anything is allocated."""

    horizon: int
    top: int
    selections: list[list[float]]
    cells: list[list[float]]
    largest_table: float
    patterns: int

    @property
    def endgame(self) -> bool:
        return self.top < self.horizon

    @property
    def dtype(self) -> type[np.floating]:
        large = sum(self.cells[-1]) > _LARGEST_DOUBLE_PROBLEM
        return np.float32 if large and self.horizon <= _DEEPEST_SINGLE_PROBLEM else np.float64


def shape_of(model: Model, horizon: int) -> Shape:
    top = horizon - 2 if horizon == model.most and _has_endgame(model) else horizon
    firsts, members = np.unique(model.classes, return_counts=True)
    counts = np.zeros((3, top + 1))
    counts[:, 0] = 1
    selections, cells, patterns = [counts[0].tolist()], [counts[1].tolist()], 0
    with np.errstate(over="ignore"):
        for first, size in zip(firsts, members, strict=True):
            before = counts.copy()
            for times in range(1, min(size, horizon) + 1):
                ways = min(_patterns(model.outcomes[first], times), 10**18)
                patterns += ways
                counts[0, times:] += before[0, :-times]
                counts[1, times:] += before[1, :-times] * ways
                counts[2, times:] = np.maximum(counts[2, times:], before[2, :-times] * ways)
            selections.append(counts[0].tolist())
            cells.append(counts[1].tolist())
            if counts[1].sum() > _BEYOND_ANY_BUDGET:
                break
    return Shape(horizon, top, selections, cells, float(counts[2].max()), patterns)


def solving_cost(model: Model) -> float:
    return model.rules.cost or (_COST_OF_CERTAINTY if model.rules.until_certain else 0.0)


def lay_out(model: Model, shape: Shape) -> Bank:
    rules, dtype = model.rules, shape.dtype
    firsts, item_class, members = np.unique(model.classes, return_inverse=True, return_counts=True)
    chances = model.probabilities[firsts]
    cells = np.array(shape.cells, dtype=np.int64)
    levels = np.zeros(model.n_states, np.int64) if model.state_levels is None else model.state_levels
    cost = solving_cost(model)
    return Bank(
        item_class,
        members,
        model.outcomes[firsts],
        chances.astype(dtype),
        model.steps[firsts],
        model.spans[firsts],
        *_answer_patterns(model, firsts, np.minimum(members, shape.horizon), dtype),
        np.array(shape.selections, dtype=np.int64),
        cells,
        np.concatenate([[0], cells[-1, :-1].cumsum()]),
        model.prior.astype(dtype),
        np.ascontiguousarray(model.loss[:, levels], dtype),
        np.ascontiguousarray(model.loss, dtype),
        model.step_cuts,
        float(cost),
        # With free questions, stopping early is never better, so its value need not be computed.
        int(model.least if cost or shape.horizon < model.most else model.most),
        int(model.most),
        int(shape.horizon),
        int(shape.top),
        bool(rules.until_certain),
        -1 if rules.opening is None else int(item_class[rules.opening]),
        int(model.warm_up),
        np.isin(firsts, list(rules.required)),
        model.topics[firsts],
        np.array([quota.least for quota in rules.quotas], dtype=np.int64),
        model.loss.max(axis=0)[levels].astype(dtype),
        *_pair_rules(chances if shape.endgame else chances[:, :, :0], dtype),
    )


def scratch_for(bank: Bank, shape: Shape) -> Scratch:
    dtype, size = shape.dtype, int(shape.largest_table)
    classes, _, states = bank.chances.shape
    totals = int(bank.spans @ bank.members) + 1
    pairs = len(bank.class_by_pair)
    return Scratch(
        times=np.zeros(classes, np.int64),
        pattern=np.zeros(classes, np.int64),
        picked=np.zeros(classes, np.int64),
        weights=np.zeros((states, size), dtype),
        earned=np.zeros(size, np.int64),
        table=np.zeros(size, dtype),
        work=np.zeros((2, size), dtype),
        rest=np.zeros((2, totals, states), dtype),
        risks=np.zeros((len(bank.loss), states, totals), dtype),
        priced=np.full(classes, -1),
        owed=np.zeros(len(bank.topic_least), np.int64),
        shortlist=np.zeros((pairs, classes), np.int64),
        hulls=np.zeros((pairs + 1, classes + 6, 2), dtype),
        hull_classes=np.zeros((pairs + 1, classes + 2), np.int64),
        lengths=np.zeros((pairs, 2), np.int64),
    )


def _patterns(outcomes: int, times: int) -> int:
    return comb(times + outcomes - 1, times)


def _has_endgame(model: Model) -> bool:
    """Whether this is the paper's case, in which the last two questions can be solved without tables."""
    rules, levels = model.rules, model.state_levels
    return bool(
        levels is not None
        and len(set(levels.tolist())) == model.n_states > 1
        and (model.outcomes == 2).all()
        and (model.loss == model.loss.max(axis=0) * (1 - np.eye(model.n_levels))).all()
        and (rules.cost == 0 or rules.least == model.most)
        and not (rules.quotas or model.held_back)
        and model.most > 2
    )


def _answer_patterns(
    model: Model, firsts: Ints, deepest: Ints, dtype: type[np.floating]
) -> tuple[Ints, Ints, Floats, Ints, Ints]:
    width = model.probabilities.shape[1]
    patterns = np.ones((len(firsts), deepest.max() + 1), np.int64)
    starts = np.zeros_like(patterns)
    likelihood, earned, successor = [], [], []
    filled = 0
    for index, item in enumerate(firsts):
        one_more = np.eye(width, dtype=np.int64)[: model.outcomes[item]]
        counts = np.zeros((1, width), np.int64)
        for times in range(deepest[index] + 1):
            patterns[index, times], starts[index, times] = len(counts), filled
            filled += len(counts)
            likelihood.append((model.probabilities[item] ** counts[:, :, None]).prod(axis=1))
            earned.append(counts @ model.steps[item])
            following = np.zeros_like(counts)
            if times < deepest[index]:
                counts, places = np.unique(
                    (counts[:, None] + one_more).reshape(-1, width), axis=0, return_inverse=True
                )
                following[:, : len(one_more)] = places.reshape(-1, len(one_more))
            successor.append(following)
    return (
        patterns,
        starts,
        np.concatenate(likelihood).astype(dtype),
        *map(np.concatenate, (earned, successor)),
    )  # type: ignore[return-value]


def _pair_rules(chances: Floats, dtype: type[np.floating]) -> tuple[Floats, Ints]:
    first, second = (chances[:, -1, states].T for states in np.triu_indices(chances.shape[2], 1))
    rules = np.where(
        (first >= second)[..., None], np.stack([first, 1 - second], -1), np.stack([1 - first, second], -1)
    )
    order = np.lexsort((-rules[..., 1], -rules[..., 0]))
    return np.ascontiguousarray(
        np.take_along_axis(rules, order[..., None], axis=1), dtype
    ), np.ascontiguousarray(order)
