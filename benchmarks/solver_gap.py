"""How far choosing one question at a time is from optimal, over many random banks. Nothing here is timed.

Run from the repository's root: python -m benchmarks.solver_gap
"""

import argparse
from collections.abc import Callable
from itertools import chain

import numpy as np

from benchmarks.tables import print_table
from engine.approximate import Approximation
from engine.arrays import Floats
from engine.evaluation import evaluate
from engine.model import Model
from engine.planner import make_plan
from engine.policy import Policy
from engine.progress import silent
from tests.support.brute_force import PAPER, banded, exactly, random_bank, table

# Tuning used seeds below 100.
FIRST_SEED = 100
SEARCH_SECONDS = 1

FIXED: dict[str, tuple[Callable[[int], Floats], int]] = {
    "8 / 4": (lambda seed: random_bank(8, seed), 4),
    "16 / 8": (lambda seed: random_bank(16, seed), 8),
    "16 / 8, weak items": (lambda seed: random_bank(16, seed, 0.3, 0.7), 8),
    "16 / 8, with traps": (lambda seed: np.random.default_rng(seed).uniform(0.05, 0.95, (16, 3)), 8),
    "16 / 8, 2 levels": (lambda seed: random_bank(16, seed, levels=2), 8),
    "16 / 8, 5 levels": (lambda seed: random_bank(16, seed, levels=5), 8),
    "40 / 5": (lambda seed: random_bank(40, seed), 5),
}
STOPPING: dict[str, Callable[[int], Model]] = {
    "14 items, 3 levels, cost 0.01": lambda seed: table(random_bank(14, seed), cost=0.01),
    "14 items, 2 bands, cost 0.01": lambda seed: banded(14, 2, [7], seed=seed, cost=0.01),
    "8 four-choice items, 3 bands, cost 0.01": lambda seed: banded(8, 4, [8, 16], seed=seed, cost=0.01),
}


def by_error(joint: Floats) -> Floats:
    left: Floats = -joint.max(axis=2).sum(axis=0)
    return left


def by_information(joint: Floats) -> Floats:
    left: Floats = -(joint * np.log(joint / joint.sum(axis=2, keepdims=True))).sum(axis=(0, 2))
    return left


def one_step_error(right: Floats, questions: int, doubt: Callable[[Floats], Floats]) -> float:
    def error(right: Floats, weights: Floats, questions: int) -> float:
        if not questions:
            return float(weights.sum() - weights.max())
        joint = np.array([1 - right, right]) * weights
        item = int((doubt(joint) / weights.sum()).round(12).argmin())
        return sum(error(np.delete(right, item, axis=0), after, questions - 1) for after in joint[:, item])

    return error(right, np.full(right.shape[1], 1 / right.shape[1]), questions)


def searched(model: Model) -> float:
    return Approximation(model, SEARCH_SECONDS, 1e9, 0).solve(silent).expected_loss


def fixed_length(right: Floats, questions: int) -> list[float]:
    model = table(right, **exactly(questions))
    greedy = (one_step_error(right, questions, doubt) for doubt in (by_error, by_information))
    return [make_plan(model).expected_error, *greedy, searched(model)]


def stopping(model: Model) -> list[float]:
    unplanned = evaluate(Policy(model), 10**6).loss(model.rules.cost)
    return [make_plan(model).expected_loss, unplanned, searched(model)]


def row(name: str, results: list[list[float]]) -> list[str]:
    """The mean optimum, then each other method's mean (and largest) excess over it."""
    best, *others = np.array(results).T
    gaps = (np.maximum(other - best, 0) for other in others)
    return [name, f"{best.mean():.4f}", *(f"{gap.mean():.4f} ({gap.max():.4f})" for gap in gaps)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--banks", type=int, default=30)
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().banks)
    fixed = (row(name, [fixed_length(bank(seed), n) for seed in seeds]) for name, (bank, n) in FIXED.items())
    print_table(
        ["Items / questions", "Optimal error", "One step by error", "By information", "Search"],
        chain([row("The paper's 8 / 4", [fixed_length(PAPER, 4)])], fixed),
    )
    print_table(
        ["With stopping", "Optimal loss", "No plan", "Search"],
        (row(name, [stopping(model(seed)) for seed in seeds]) for name, model in STOPPING.items()),
    )


if __name__ == "__main__":
    main()
