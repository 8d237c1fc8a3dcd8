import numpy as np
import pytest

from engine.approximate import Approximation
from engine.bounds import lower_bound
from engine.evaluation import evaluate, inclusion
from engine.exact.solver import Solver, size_of
from engine.model import Model, Quota, Rules
from engine.planner import make_plan
from engine.policy import Policy
from engine.progress import silent
from engine.tradeoffs import curves, prices
from tests.support.brute_force import PAPER, any_model, banded, exactly, loss_of, random_bank, table

BUDGET = {"seconds": 1, "memory": 1e9, "seed": 0}


@pytest.mark.parametrize(
    "model",
    [table(random_bank(14, 1), **exactly(7)), banded(12, 2, [6], cost=0.01), banded(7, 4, [8], cost=0.004)],
)
def test_the_search_closes_most_of_the_gap_between_one_step_and_optimal(model):
    found = Approximation(model, **BUDGET).solve(silent)
    best, plain = make_plan(model).expected_loss, evaluate(Policy(model), 10**5).loss(model.rules.cost)
    assert not found.exact
    assert best - 1e-9 <= found.expected_loss < best + (plain - best) / 2


@pytest.mark.parametrize("seed", range(20))
def test_the_search_keeps_every_rule_and_reports_its_true_loss(seed):
    model = any_model(seed)
    found = Approximation(model, 0.1, 1e9, seed).solve(silent)
    assert loss_of(Policy(model, found.plan), found.cost) == pytest.approx(found.expected_loss)
    assert found.expected_loss <= loss_of(Policy(model), found.cost) + 1e-9


@pytest.mark.parametrize("seed", range(30))
def test_no_bound_exceeds_the_optimum(seed):
    model = any_model(seed)
    best = make_plan(model).expected_loss
    if model.rules.cost:
        for horizon in (1, 2):
            assert Solver(model, size_of(model, horizon), 1e9).solve().value <= best + 1e-12
    assert lower_bound(model, 0, 1e9) <= best + 1e-12


def test_the_bound_from_pairs_of_states_is_valid_and_not_idle():
    for model in (table(random_bank(15, 2, 0.3, 0.7), **exactly(6)), table(random_bank(13, 3), cost=0.02)):
        best = make_plan(model).expected_loss
        assert 0.3 * best < lower_bound(model, 0, 1e9) <= best


def test_a_bank_of_500_gets_a_repeatable_plan_that_claims_no_more_than_it_knows():
    model, reports = table(random_bank(500, 0, 0.3, 0.7), most=30, cost=0.002), []
    solution = make_plan(model, **BUDGET, progress=reports.append)
    assert not solution.exact
    assert 0 < solution.lower_bound < solution.expected_loss
    assert solution.performance.error_spread > 0
    assert make_plan(model, **BUDGET).plan.to_bytes() == solution.plan.to_bytes()
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_too_little_memory_for_the_exact_solve_falls_back_on_the_search():
    assert not make_plan(table(random_bank(20, 0), **exactly(10)), seconds=1, memory=2e7).exact


def test_a_sampled_evaluation_is_within_its_standard_errors_of_the_exact_one():
    policy = Policy(table(random_bank(40, 0, 0.2, 0.8), most=16, cost=0.003))
    exact, sampled = evaluate(policy, 10**5), evaluate(policy, 200)
    assert exact.error_spread == 0 < sampled.error_spread < 0.1 * exact.error
    assert abs(sampled.error - exact.error) < 4 * sampled.error_spread
    assert abs(sampled.questions - exact.questions) < 4 * sampled.questions_spread


def test_chances_of_inclusion_are_capped_and_add_up():
    assert inclusion(np.array([100, 1, 0, 3, 4.0]), 2) == pytest.approx([1, 1 / 8, 0, 3 / 8, 4 / 8])


@pytest.mark.parametrize("rules", [{}, {"explore": 0.2}])
def test_a_mean_length_is_kept_and_nearly_used_up(rules):
    model = banded(40, 2, [20], mean=9, **rules)
    solution = make_plan(model, **BUDGET)
    assert 8.4 < evaluate(Policy(model, solution.plan), 4000, seed=1).questions < 9.1


def test_exposure_is_limited_and_has_a_price():
    model = table(random_bank(40, 0), max_exposure=0.3, **exactly(6))
    solution = make_plan(model, **BUDGET)
    policy = Policy(model, solution.plan)
    openings = np.bincount([policy.next_item({}, seed) for seed in range(1000)])
    assert openings.max() < 350
    assert solution.performance.exposure.max() < 0.36
    assert not solution.exact
    (price,) = prices(model, solution, **BUDGET)
    assert price.rule == "max_exposure"
    assert price.error > 0.01


def test_each_rule_has_its_own_price():
    model = table(PAPER, always=(1,), opening=0, quotas=(Quota((4, 7), 1),), **exactly(4))
    found = {price.rule: price for price in prices(model, make_plan(model), **BUDGET)}
    lifted = make_plan(model.with_rules(always=())).expected_error
    assert list(found) == ["always", "opening", "quotas"]
    assert found["always"].error == pytest.approx(make_plan(model).expected_error - lifted)
    assert all(price.exact and price.error > -1e-12 for price in found.values())


def test_stopping_when_sure_beats_a_fixed_length():
    found = curves(table(PAPER[2:]), 6, **BUDGET)
    lengths, errors = zip(
        *((plan.expected_questions, plan.expected_error) for plan in found.fixed), strict=True
    )
    assert lengths == (1, 2, 3, 4, 5, 6)
    assert all(
        plan.expected_error <= np.interp(plan.expected_questions, lengths, errors) + 1e-12
        for plan in found.adaptive
    )


@pytest.mark.parametrize("rules", [{"cost": 5}, {"mean": 1}, {"cost": 0, "most": 20}, {"mean": 59}])
@pytest.mark.parametrize(
    "right", [np.linspace(0.2, 0.8, 60)[:, None].repeat(3, 1), random_bank(60, 0).round()]
)
def test_useless_and_perfect_items_give_finite_figures(right, rules):
    tables = np.stack([1 - right, right], axis=-1)
    tables += (0.5 - tables) * np.arange(60)[:, None, None] * 1e-9  # No two items merge.
    for levels in ({}, {"cuts": [30]}):
        solution = make_plan(Model.build([1, 1, 0], tables, rules=Rules(**rules), **levels), seconds=0.05)
        assert 0 <= solution.lower_bound <= solution.expected_loss < 1
        assert solution.expected_questions <= rules.get("mean", 60)
