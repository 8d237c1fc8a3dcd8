"""What length buys, and what each rule costs."""

from dataclasses import dataclass
from math import hypot
from typing import Any

import numpy as np

from engine.model import Model
from engine.planner import make_plan
from engine.progress import Progress, part, silent
from engine.solution import Solution

_LIFTED: dict[str, Any] = {"always": (), "opening": None, "quotas": (), "max_exposure": 1.0, "explore": 0.0}
_COSTS = (0.1, 0.05, 0.025, 0.012, 0.006, 0.003, 0.001, 0.0003)
_FIXED_LENGTHS = 8


@dataclass(frozen=True)
class Price:
    """What keeping one rule adds, with the others kept."""

    rule: str
    """A field of `Rules`."""
    error: float
    questions: float
    error_standard_error: float
    exact: bool


@dataclass(frozen=True)
class Curves:
    fixed: list[Solution]
    adaptive: list[Solution]


def prices(
    model: Model, solution: Solution, *, seconds: float, memory: float, seed: int, progress: Progress = silent
) -> list[Price]:
    rules = [rule for rule, lifted in _LIFTED.items() if getattr(model.rules, rule) != lifted]
    if not rules or model.asks_everything:
        return []
    models = [model.with_rules(**{rule: _LIFTED[rule]}) for rule in rules]
    if solution.exact:
        lifted = _plan_each(models, seconds, memory, seed, progress)
    else:
        # Both sides get the same smaller budget, so that the difference is the rule's alone.
        solution, *lifted = _plan_each(
            [model, *models], seconds / 2 / (len(rules) + 1), memory, seed, progress
        )
    return [
        Price(
            rule,
            solution.expected_error - without.expected_error,
            solution.expected_questions - without.expected_questions,
            hypot(solution.performance.error_spread, without.performance.error_spread),
            solution.exact and without.exact,
        )
        for rule, without in zip(rules, lifted, strict=True)
    ]


def curves(
    model: Model, longest: int, *, seconds: float, memory: float, seed: int, progress: Progress = silent
) -> Curves:
    """Plans of fixed lengths up to `longest`, and plans that stop by a range of costs."""
    free = model.with_rules(least=0, most=None, mean=None, cost=0.0, until_certain=False)
    shortest = max(free.rules.shortest, 1)
    longest = min(max(longest, shortest), model.n_items)
    lengths = np.unique(np.linspace(shortest, longest, _FIXED_LENGTHS).round().astype(int)).tolist()
    models = [free.with_rules(least=length, most=length) for length in lengths]
    models += [free.with_rules(least=1, cost=cost) for cost in _COSTS]
    solutions = _plan_each(models, seconds / len(models), memory, seed, progress)
    return Curves(solutions[: len(lengths)], solutions[len(lengths) :])


def _plan_each(
    models: list[Model], seconds: float, memory: float, seed: int, progress: Progress
) -> list[Solution]:
    return [
        make_plan(
            model,
            seconds=seconds,
            memory=memory,
            seed=seed,
            progress=part(progress, index / len(models), (index + 1) / len(models)),
        )
        for index, model in enumerate(models)
    ]
