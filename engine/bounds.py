"""Losses that no policy can beat, for tests that cannot be solved exactly."""

from itertools import combinations

import numpy as np
from scipy.optimize import linprog

from engine.arrays import Floats
from engine.exact.solver import Solver, size_of
from engine.model import Model

# p(second state) where two-state problems are solved: even in log odds, with both certainties.
_GRID = np.concatenate([[0], 1 / (1 + np.exp(-np.linspace(-15, 15, 301))), [1]])
_SECONDS_A_POINT = 8e-9
# The solver may work in single precision.
_ROUNDING = 2e-6


def lower_bound(model: Model, seconds: float, memory: float) -> float:
    """The best of the bounds that fit the budget, on the expected loss at `model.rules.cost`."""
    bound = model.rules.cost * model.rules.shortest
    if model.state_levels is not None:
        bound = max(bound, _told_two_states(model, seconds))
    return max(bound, _first_questions(model, seconds, memory))


def _first_questions(model: Model, seconds: float, memory: float) -> float:
    """Solve the first few questions exactly, and suppose that one more would then tell everything."""
    if model.rules.until_certain and model.rules.cost == 0:
        return 0.0
    size = size_of(model)
    if not size.fits(seconds, memory):
        if model.rules.cost == 0:
            return 0.0
        size = size_of(model, 1)
        while (deeper := size_of(model, size.shape.horizon + 1)).fits(seconds, memory):
            size = deeper
    return Solver(model, size, memory).solve().value - _ROUNDING * max(1, model.loss.max())


def _told_two_states(model: Model, seconds: float) -> float:
    """Suppose that we are told of two states, one of them true.

    Any way of splitting the prior into such pairs gives a bound, since the least loss is concave in the
    prior. A linear programme finds the best split.
    """
    each = _SECONDS_A_POINT * len(_GRID) * model.outcomes.sum() * (model.most + 12)
    pairs = _close_pairs(model, max(3, int(seconds / each)))
    floor = model.rules.cost * model.rules.shortest
    if not pairs:
        return floor
    gains = np.concatenate([_two_state_loss(model, *pair) - floor for pair in pairs])
    uses = np.zeros((model.n_states, len(pairs), len(_GRID)))
    for index, (first, second) in enumerate(pairs):
        uses[first, index], uses[second, index] = 1 - _GRID, _GRID
    flat = uses.reshape(model.n_states, -1)
    solved = linprog(-gains / max(gains.max(), 1e-300), A_ub=flat, b_ub=model.prior)
    if not solved.success:
        return floor
    # The programme keeps its constraints only to a tolerance, so shrink what overdraws a state.
    split = np.maximum(solved.x, 0)
    room = np.minimum(model.prior / np.maximum(flat @ split, 1e-300), 1)
    split *= np.repeat([room[list(pair)].min() for pair in pairs], len(_GRID))
    return floor + float(gains @ split)


def _close_pairs(model: Model, count: int) -> list[tuple[int, int]]:
    """Pairs of states of different levels: first a matching of the most alike, then the rest by likeness."""
    assert model.state_levels is not None
    roots = np.sqrt(model.probabilities).reshape(-1, model.n_states)
    likeness = roots.T @ roots
    pairs = [
        (first, second)
        for first, second in combinations(np.flatnonzero(model.prior).tolist(), 2)
        if model.state_levels[first] != model.state_levels[second]
    ]
    matched: set[int] = set()
    matching, rest = [], []
    for pair in sorted(pairs, key=lambda pair: -likeness[pair]):
        if matched.isdisjoint(pair):
            matched.update(pair)
            matching.append(pair)
        else:
            rest.append(pair)
    return (matching + rest)[:count]


def _two_state_loss(model: Model, first: int, second: int) -> Floats:
    """A bound at each point of the grid. The least loss is concave, so interpolation only lowers it."""
    assert model.state_levels is not None
    rules = model.rules
    stop = (model.loss[:, model.state_levels[[first, second]]] @ np.array([1 - _GRID, _GRID])).min(axis=0)
    with_second = model.probabilities[:, :, second, None] * _GRID
    chance = with_second + model.probabilities[:, :, first, None] * (1 - _GRID)
    after = with_second / np.maximum(chance, 1e-300)

    # Asking every item, for the price of the fewest questions.
    everything = stop
    for item in range(model.n_items):
        everything = (chance[item] * np.interp(after[item], _GRID, everything)).sum(axis=0)
    # Asking the best item again and again.
    repeating = stop
    for asked in range(model.most - 1, -1, -1):
        repeating = rules.cost + (chance * np.interp(after, _GRID, repeating)).sum(axis=1).min(axis=0)
        if asked >= rules.shortest:
            repeating = np.minimum(repeating, stop)
    bound: Floats = np.maximum(repeating, everything + rules.cost * rules.shortest)
    return bound
