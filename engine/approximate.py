"""The best policy to be found within a budget: a search, checked against one-step choice."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.arrays import Floats
from engine.evaluation import evaluate, sample
from engine.model import Model
from engine.outlook import Forecaster
from engine.plan import Plan
from engine.policy import Policy, default_thresholds
from engine.progress import Progress, part
from engine.search import Search
from engine.solution import Method, Solution

# Shares of the budget. They add up to well under 1, so that a slower or busier machine keeps it too.
_SEARCHING = 0.2
_MEASURING = 0.12
_PILOT = 0.003

# More memory would add little, and this way a worker and the command line make the same plan.
_MOST_MEMORY = 1e9
_BYTES_A_NODE = 600
_AMPLE_WIDTH = 1_000_000
_LEAST_COST = 1e-6
_MEAN_TRIES = 4
_CLOSE_ENOUGH = 0.99
_EXPOSURE_ROUNDS = 10


class Approximation:
    def __init__(self, model: Model, seconds: float, memory: float, seed: int) -> None:
        self._model, self._memory, self._seed = model, min(memory, _MOST_MEMORY), seed
        self._rows = seconds / Forecaster(model).seconds
        self._length = model.rules.mean or float(model.most)
        self._availability: Floats = np.zeros(0)

    def solve(self, progress: Progress) -> Solution:
        model, rules = self._model, self._model.rules
        cost = rules.cost
        if rules.mean is not None:
            cost = _cost_for(rules.mean, self._pilot_length, _LEAST_COST, float(model.loss.max()), steps=9)
        else:
            self._length = max(1, self._pilot_length(cost))
        if rules.max_exposure < 1:
            self._limit_exposure(cost)
        progress(0.05)

        if rules.until_certain or model.asks_everything:
            return self._settle("one-step", self._one_step, cost, share=1)
        reaching = sample(Policy(model, self._one_step(cost / 2)), self._width(_PILOT), self._seed).reaching
        nodes = int(min(self._rows * _SEARCHING, self._memory / _BYTES_A_NODE))
        search = Search(model, cost, reaching, nodes, self._seed, part(progress, 0.05, 0.65))
        solve = cache(search.solve)
        start, like = cost, None
        if rules.mean is not None and not rules.randomised:
            start = _cost_for(
                rules.mean, lambda cost: solve(cost, None).questions, cost / 3, cost * 3, steps=6
            )
            if solve(start, None).questions < _CLOSE_ENOUGH * rules.mean:
                # One decision near the start can move the mean by half a question. Fill that gap further on.
                like = solve(start, None)
                start = _cost_for(
                    rules.mean, lambda cost: solve(cost, like).questions, start / 2, start, steps=5
                )
        found = self._settle("search", lambda cost: self._adapt(solve(cost, like).plan), start, share=0.6)
        progress(0.85)

        plain = self._measure("one-step", self._one_step(cost), found.cost, share=0.4)
        if found.expected_loss <= plain.expected_loss:
            return found
        if rules.mean is None:
            return plain
        plain = self._settle("one-step", self._one_step, cost, share=0.6)
        return min(found, plain, key=lambda solution: solution.performance.risk)

    def _one_step(self, cost: float) -> Plan:
        return self._adapt(Plan(self._model.n_items, default_thresholds(self._model, cost)))

    def _adapt(self, plan: Plan) -> Plan:
        """Random choices leave any table at once, but the thresholds still hold."""
        if self._model.rules.randomised:
            return Plan(plan.items, plan.thresholds, availability=self._availability)
        return plan

    def _width(self, share: float, least: int = 128) -> int:
        """How many paths to follow at once with this share of the budget: `least`, if at all affordable."""
        in_all = self._rows / (2 * self._length)
        affordable = self._memory / (32 * self._model.probabilities[:, :, 0].size)
        # A small test would otherwise draw far more people than it needs.
        ample = _AMPLE_WIDTH * share / (8 if self._model.rules.randomised else 1)
        return int(max(min(in_all * share, affordable, ample), min(least, in_all * 10 * share), least / 8))

    def _pilot_length(self, cost: float) -> float:
        return sample(Policy(self._model, self._one_step(cost)), self._width(_PILOT), self._seed).questions

    def _measure(self, method: Method, plan: Plan, cost: float, share: float) -> Solution:
        width = self._width(_MEASURING * share, least=512)
        return Solution(plan, method, cost, evaluate(Policy(self._model, plan), width, self._seed))

    def _settle(
        self, method: Method, plan_for: Callable[[float], Plan], cost: float, share: float
    ) -> Solution:
        """Measure the plan for this cost, and correct the cost until the mean length is kept."""
        target = self._model.rules.mean
        if target is None:
            return self._measure(method, plan_for(cost), cost, share)
        kept: list[Solution] = []
        tried: list[tuple[float, float]] = []
        while not kept or len(tried) < _MEAN_TRIES:
            plan = plan_for(cost)
            if cost > self._model.loss.max():
                plan = Plan(plan.items, np.full_like(plan.thresholds, np.inf), availability=plan.availability)
            solution = self._measure(method, plan, cost, share / 2)
            length = solution.expected_questions + 2 * solution.performance.questions_spread
            if length <= target + 1e-9 or cost > self._model.loss.max():
                kept.append(solution)
                if length >= _CLOSE_ENOUGH * target or cost <= 2 * _LEAST_COST:
                    break
            tried.append((cost, length))
            cost = _next_cost(tried, target * (1 + _CLOSE_ENOUGH) / 2)
        return max(kept, key=lambda solution: solution.expected_questions)

    def _limit_exposure(self, cost: float) -> None:
        """Withhold each item just often enough to keep it under the limit (Sympson and Hetter 1985)."""
        limit = self._model.rules.max_exposure
        shares = np.full(self._model.n_items, limit)
        for round_ in range(_EXPOSURE_ROUNDS):
            self._availability = shares
            policy = Policy(self._model, self._one_step(cost))
            exposure = sample(policy, self._width(3 * _PILOT, least=1024), self._seed + round_).exposure
            # An item offered to `limit` of the people cannot exceed it, so no share need be lower.
            wanted = np.clip(shares * 0.96 * limit / np.maximum(exposure, 1e-9), limit, 1)
            shares = np.sqrt(shares * wanted) if round_ < _EXPOSURE_ROUNDS - 2 else np.minimum(shares, wanted)
        self._availability = shares


def _cost_for(target: float, length: Callable[[float], float], low: float, high: float, steps: int) -> float:
    for _ in range(steps):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if length(middle) > target else (low, middle)
    return high


def _next_cost(tried: list[tuple[float, float]], target: float) -> float:
    """Interpolate in logarithms between the nearest tries on each side, or else stride ever further."""
    long = [pair for pair in tried if pair[1] > target]
    short = [pair for pair in tried if pair[1] <= target]
    if long and short and len(tried) < _MEAN_TRIES:
        (low, longer), (high, shorter) = max(long), min(short)
        return float(low * (high / low) ** ((longer - target) / (longer - shorter)))
    cost, length = tried[-1]
    stride = np.clip((length / target) ** (2 * len(tried)), 0.1, 10)
    return max(_LEAST_COST, cost * float(stride))
