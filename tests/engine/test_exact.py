import numpy as np
import pytest

from engine.exact.bank import shape_of, solving_cost
from engine.exact.solver import Solver, size_of
from engine.planner import is_tiny, make_plan
from engine.policy import Policy
from engine.posterior import posterior
from tests.support.brute_force import (
    PAPER,
    any_model,
    banded,
    exactly,
    least_loss,
    loss_of,
    random_bank,
    table,
)

LEAST_ERRORS = [0.433333, 0.320000, 0.279733, 0.267293, 0.250187, 0.239447, 0.234668, 0.232898]


@pytest.mark.parametrize(("questions", "error"), list(enumerate(LEAST_ERRORS, 1)))
def test_the_papers_bank_at_every_length(questions, error):
    solution = make_plan(table(PAPER, **exactly(questions)))
    assert solution.exact
    assert solution.expected_error == pytest.approx(error, abs=5e-7)
    assert solution.expected_questions == questions
    assert solution.lower_bound == solution.expected_loss


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_rules_equals_brute_force(seed):
    model = any_model(seed)
    solution, cost = make_plan(model), solving_cost(model)
    best = least_loss(model, cost)
    assert solution.exact
    assert loss_of(Policy(model, solution.plan), cost, seed=seed) == pytest.approx(best, abs=1e-9)
    assert solution.performance.loss(cost) == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_pruning_the_last_question_to_its_hull_equals_brute_force(seed):
    random = np.random.default_rng(seed)
    levels, items = random.integers(2, 5), random.integers(4, 9)
    # Coarse values bring ties, certainties, equal items and points in a line.
    right = random.uniform(size=(items, levels)).round(random.choice([1, 1, 6]))
    if seed % 3 == 0:
        right[-2:] = right[0]
    loss = random.uniform(1, 3, levels) * (1 - np.eye(levels))
    opening = 1 if seed % 5 == 0 else None
    model = table(right, random.dirichlet(np.ones(levels)), loss, opening=opening, **exactly(3 + seed % 2))
    assert shape_of(model, model.most).endgame
    solver = Solver(model, size_of(model), 1e9).solve()
    assert solver.value == pytest.approx(least_loss(model), abs=1e-12)
    assert loss_of(Policy(model, solver.plan()), 0) == pytest.approx(solver.value, abs=1e-12)


def test_pruning_keeps_a_hull_with_many_corners_and_the_items_behind_it():
    angles = np.linspace(0.1, 1.47, 12)
    arc = np.column_stack([1 - np.sin(angles), np.cos(angles)])
    model = table(np.vstack([arc, 0.98 * arc + 0.01]), [0.4, 0.6], **exactly(3))
    assert make_plan(model).expected_error == pytest.approx(least_loss(model), abs=1e-12)


def test_a_large_solve_in_single_precision_agrees_with_the_unpruned_recursion():
    pruned = table(random_bank(19, 0), **exactly(9))
    unpruned = pruned.with_rules(least=8, cost=1e-12)
    sizes = size_of(pruned), size_of(unpruned)
    assert [(size.shape.dtype, size.shape.endgame) for size in sizes] == [
        (np.float32, True),
        (np.float32, False),
    ]
    value = Solver(unpruned, sizes[1], 1e9).solve().value
    assert make_plan(pruned).expected_error == pytest.approx(value, abs=1e-6)


def test_equal_items_merge_so_that_hundreds_are_solved_exactly():
    kinds = random_bank(3, 4, 0.3, 0.7)
    large = make_plan(table(kinds.repeat(100, axis=0), **exactly(12)))
    assert large.exact
    assert large.expected_error == pytest.approx(
        make_plan(table(kinds.repeat(12, axis=0), **exactly(12))).expected_error
    )


def test_a_classs_member_is_drawn_by_the_seed():
    model = table(random_bank(2, 0).repeat(5, axis=0), **exactly(3))
    policy = Policy(model, make_plan(model).plan)
    openings = [policy.next_item({}, seed) for seed in range(60)]
    assert set(openings) in ({0, 1, 2, 3, 4}, {5, 6, 7, 8, 9})
    assert openings == [policy.next_item({}, seed) for seed in range(60)]


def test_the_way_on_from_answers_that_the_policy_would_not_ask_is_optimal():
    model = table(PAPER, **exactly(5))
    for after in ({0: 1}, {1: 0, 2: 1}):
        policy = Policy(model, make_plan(model, after=after).plan)
        assert loss_of(policy, 0, after) == pytest.approx(least_loss(model, answers=after), abs=1e-12)


@pytest.mark.parametrize("mean", [1, 2.5, 4, 7.5])
def test_a_mean_length_is_kept_by_a_policy_that_is_optimal_for_its_cost(mean):
    model = table(PAPER[2:], mean=min(mean, 6))
    solution = make_plan(model)
    assert solution.exact
    assert 1 <= solution.expected_questions <= mean
    assert solution.expected_loss == pytest.approx(least_loss(model.with_rules(least=1), solution.cost))
    cheaper = make_plan(model.with_rules(mean=None, cost=solution.cost * 0.99))
    assert cheaper.expected_questions > mean or cheaper.expected_error == pytest.approx(
        solution.expected_error
    )


def test_stopping_when_certain_is_never_wrong_and_shorter_than_one_step_choice():
    model = banded(5, 3, [3, 7], until_certain=True)
    solution = make_plan(model)
    assert solution.expected_error == 0
    assert solution.expected_questions == pytest.approx(least_loss(model, cost=1))
    assert solution.expected_questions <= loss_of(Policy(model), 1) < 5
    assert posterior(model, dict.fromkeys(range(5), 1)).tolist() == [0, 1, 0]


def test_only_a_small_test_is_tiny():
    assert is_tiny(table(PAPER, **exactly(4)))
    assert not is_tiny(table(random_bank(16, 0), **exactly(8)))
    assert not is_tiny(banded(9, 4, [10], until_certain=True))
