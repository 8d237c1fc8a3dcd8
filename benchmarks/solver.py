"""Time the solvers, beside the paper's recursion over ordered histories.

Run from the repository's root: python -m benchmarks.solver [--only exact|goal|large]
"""

import argparse
import time
import tracemalloc
from collections.abc import Iterator

import numpy as np

from benchmarks.tables import print_table
from engine.arrays import Floats
from engine.model import Model, Rules
from engine.plan import Plan
from engine.planner import make_plan
from engine.policy import Policy
from engine.solution import Solution
from tests.support.brute_force import banded, exactly, random_bank, table

# Tuning used seeds below 100.
SEEDS = range(100, 105)
PAPER_SECONDS = 20


def ordered_histories(right: list[list[float]], weights: list[float], questions: int) -> float:
    """The paper's recursion as it is written: the chance of the right level."""
    if not questions:
        return max(weights)
    best = 0.0
    for item, chances in enumerate(right):
        rest = right[:item] + right[item + 1 :]
        passed = [weight * chance for weight, chance in zip(weights, chances, strict=True)]
        failed = [weight - part for weight, part in zip(weights, passed, strict=True)]
        best = max(best, sum(ordered_histories(rest, after, questions - 1) for after in (passed, failed)))
    return best


def timed(model: Model, seconds: float = 60) -> tuple[Solution, float]:
    began = time.perf_counter()
    solution = make_plan(model, seconds=seconds)
    return solution, time.perf_counter() - began


def exact() -> Iterator[list[object]]:
    for items, questions in ((14, 7), (19, 9)):
        make_plan(table(random_bank(items, 0), **exactly(questions)))  # Compiles, or loads the compiled code.
    finished = True
    for items, questions in ((8, 4), (10, 5), (11, 6), (12, 6), (16, 8), (20, 10), (28, 8)):
        banks = [random_bank(items, seed) for seed in SEEDS]
        runs = [timed(table(bank, **exactly(questions))) for bank in banks]
        assert all(solution.exact for solution, _ in runs)
        paper = "not run"
        if finished:
            began = time.perf_counter()
            error = 1 - ordered_histories(banks[0].tolist(), [1 / 3] * 3, questions)
            took = time.perf_counter() - began
            assert abs(error - runs[0][0].expected_error) < 1e-9
            paper, finished = f"{took:.2f} s", took < PAPER_SECONDS
        yield [f"{items} / {questions}", f"{max(took for _, took in runs):.3f} s", paper]


def goal() -> Iterator[list[object]]:
    make_plan(table(random_bank(19, 0), **exactly(9)))
    tracemalloc.start()
    processor = time.process_time()
    solution, took = timed(table(random_bank(30, SEEDS[0]), **exactly(10)))
    processor, peak = time.process_time() - processor, tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    yield ["30 / 10", solution.exact, f"{took:.1f} s", f"{processor:.1f} s", f"{peak:.1f} GB"]


def irt_bank(items: int, rules: Rules) -> Model:
    random, abilities = np.random.default_rng(SEEDS[0]), np.linspace(-4, 4, 40)
    logits = random.lognormal(0, 0.3, (items, 1)) * (abilities - random.normal(size=(items, 1)))
    right = 0.2 + 0.8 / (1 + np.exp(-logits))
    levels = np.digitize(abilities, [-0.4, 0.4])
    return Model.build(
        np.exp(-(abilities**2) / 2), np.stack([1 - right, right], -1), state_levels=levels, rules=rules
    )


def waits(model: Model, plan: Plan, people: int = 150) -> Floats:
    """The milliseconds that each simulated person waits for each question."""
    policy, random, times = Policy(model, plan), np.random.default_rng(0), []
    for person in range(people):
        chances = model.probabilities[:, 1, random.choice(model.n_states, p=model.prior)]
        answers: dict[int, int | None] = {}
        while True:
            began = time.perf_counter()
            item = policy.next_item(answers, person)
            times.append(time.perf_counter() - began)
            if item is None:
                break
            answers[item] = int(random.random() < chances[item])
    return np.array(times) * 1000


def large() -> Iterator[list[object]]:
    banks = {
        "3 states, always 30": table(random_bank(500, SEEDS[0], 0.3, 0.7), **exactly(30)),
        "40 states in 3 levels, cost 0.003": irt_bank(500, Rules(cost=0.003, most=30)),
        "3 bands of the total, mean 15": banded(500, 2, [200, 300], 40, SEEDS[0], mean=15, most=30),
    }
    for name, model in banks.items():
        solution, took = timed(model)
        stored = solution.plan.to_bytes()
        median, p99 = np.percentile(waits(model, Plan.from_bytes(stored)), [50, 99])
        yield [name, f"{took:.1f} s", f"{len(stored) / 1000:.1f} kB", f"{median:.2f} ms", f"{p99:.2f} ms"]


def main() -> None:
    parts = {
        "exact": (["Items / questions", "Worst of five banks", "Ordered histories"], exact),
        "goal": (["Items / questions", "Exact", "Time", "Processor time", "Peak of arrays"], goal),
        "large": (
            ["500 items, up to 30 questions", "Planning", "Stored", "Next question, median", "p99"],
            large,
        ),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts))
    only = parser.parse_args().only
    for name in [only] if only else parts:
        header, rows = parts[name]
        print_table(header, rows())


if __name__ == "__main__":
    main()
