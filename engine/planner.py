"""Plans a test: exactly if that fits the budget, and otherwise as well as the budget allows.

Budgets are counted in work, never by the clock, so the same model, budget and seed give the same plan.
"""

from dataclasses import replace

from engine.approximate import Approximation
from engine.evaluation import evaluate
from engine.exact.solver import Solver, size_of
from engine.model import Answers, Model
from engine.plan import Plan
from engine.policy import Policy
from engine.progress import Progress, part, silent
from engine.solution import Solution

SECONDS = 60.0
MEMORY = 3e9

_BOUNDING = 0.02
_SOLVES_FOR_A_MEAN = 14
_LEAST_COST = 1e-6
_MOST_TINY_ITEMS = 100
_EVERY_PATH = 5_000_000


def make_plan(
    model: Model,
    *,
    seconds: float = SECONDS,
    memory: float = MEMORY,
    seed: int = 0,
    after: Answers | None = None,
    progress: Progress = silent,
) -> Solution:
    """The budget is `memory` bytes and `seconds` on two cores of an AMD EPYC.

    An exact plan also covers the best way on from the answers `after`.
    """
    model = _as_planned(model)
    if model.asks_everything or not _fits(model, seconds, memory):
        solution = Approximation(model, seconds, memory, seed).solve(part(progress, 0, 0.95))
        solution = _bounded(model, solution, seconds * _BOUNDING, memory)
    elif model.rules.mean is None:
        solution = _exact(model, memory, after, progress)
    else:
        solution = _exact_for_mean(model, model.rules.mean, memory, after, progress)
    progress(1)
    return solution


def is_tiny(model: Model) -> bool:
    """Whether `tiny_plan` is done within a fraction of a second, without numba."""
    model = _as_planned(model)
    plain = model.rules.mean is None and not model.rules.randomised
    return plain and model.n_items <= _MOST_TINY_ITEMS and size_of(model).tiny


def is_exact_within(model: Model, seconds: float, memory: float) -> bool:
    return _fits(_as_planned(model), seconds, memory)


def tiny_plan(model: Model) -> Plan:
    model = _as_planned(model)
    return Solver(model, size_of(model), MEMORY).solve().plan()


def _as_planned(model: Model) -> Model:
    rules = model.rules
    if model.asks_everything:
        return model.with_rules(mean=None, max_exposure=1.0, explore=0.0)
    if rules.mean is None:
        return model
    if rules.until_certain or rules.shortest == model.most:
        return model.with_rules(mean=None)
    return model.with_rules(cost=_LEAST_COST)


def _fits(model: Model, seconds: float, memory: float) -> bool:
    solves = 1 if model.rules.mean is None else _SOLVES_FOR_A_MEAN
    return not model.rules.randomised and size_of(model).fits(seconds / solves, memory)


def _exact(model: Model, memory: float, after: Answers | None, progress: Progress) -> Solution:
    plan = Solver(model, size_of(model), memory).solve(progress).plan(after)
    performance = evaluate(Policy(model, plan), _EVERY_PATH)
    cost = model.rules.cost
    return Solution(plan, "exact", cost, performance, performance.loss(cost))


def _exact_for_mean(
    model: Model, mean: float, memory: float, after: Answers | None, progress: Progress
) -> Solution:
    """Walk the lower hull of risk against length: each cost tried makes the two nearest policies tie."""
    solves = 0

    def solve(cost: float) -> Solution:
        nonlocal solves
        solves += 1
        done = [min(count / _SOLVES_FOR_A_MEAN, 1) for count in (solves - 1, solves)]
        return _exact(model.with_rules(cost=cost), memory, after, part(progress, *done))

    long = solve(_LEAST_COST)
    if long.expected_questions <= mean + 1e-9:
        return long
    short = solve(max(float(model.loss.max()), 1))
    while solves < _SOLVES_FOR_A_MEAN:
        saved = short.performance.risk - long.performance.risk
        between = solve(max(_LEAST_COST, saved / (long.expected_questions - short.expected_questions)))
        if between.expected_loss > short.performance.loss(between.cost) - 1e-9:
            # Nothing lies between them, and `short` is optimal at this cost too.
            return replace(short, cost=between.cost, lower_bound=short.performance.loss(between.cost))
        if between.expected_questions <= mean + 1e-9:
            short = between
        else:
            long = between
    return short


def _bounded(model: Model, solution: Solution, seconds: float, memory: float) -> Solution:
    if model.asks_everything:
        solution = replace(solution, method="full form")
        if solution.performance.error_spread == 0:
            return replace(solution, lower_bound=solution.expected_loss)
    from engine.bounds import lower_bound  # It loads scipy, which a chat's process must not.

    bound = lower_bound(model.with_rules(cost=solution.cost), seconds, memory)
    # A sampled loss can fall below a tight bound, and a smaller bound is still a bound.
    return replace(solution, lower_bound=min(bound, solution.expected_loss))
