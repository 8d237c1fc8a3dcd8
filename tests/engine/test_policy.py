import zlib
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load, save

from engine.evaluation import evaluate
from engine.model import ModelError
from engine.plan import Plan, PlanError
from engine.planner import make_plan
from engine.policy import Policy
from engine.posterior import certain_level
from tests.support.brute_force import PAPER, any_model, banded, exactly, loss_of, may_stop, random_bank, table


def sit(policy, respond, seed=0):
    answers = {}
    while (item := policy.next_item(answers, seed)) is not None:
        assert item not in answers
        answers[item] = respond(item)
    return answers


@pytest.mark.parametrize("seed", range(30))
def test_without_a_plan_every_rule_is_kept_and_the_evaluation_is_true(seed):
    policy = Policy(any_model(seed))
    assert evaluate(policy, 10_000).loss(0.1) == pytest.approx(loss_of(policy, 0.1, seed=seed))


@pytest.mark.parametrize("seed", range(30))
def test_declining_and_taking_answers_back_still_ends_within_the_rules(seed):
    model, random = any_model(seed), np.random.default_rng(seed)
    policy = Policy(model, make_plan(model).plan)
    answers = sit(policy, lambda item: random.choice([None, 0, 1]), seed)
    assert may_stop(model, answers)
    assert len(answers) <= model.most
    for back in answers:
        rest = {item: outcome for item, outcome in answers.items() if item != back}
        item = policy.next_item(rest, seed)
        assert may_stop(model, rest) if item is None else item not in rest


def test_a_full_form_keeps_the_authors_order():
    model = table(PAPER[[4, 4, 0, 7, 4]], least=5, explore=0.5, always=(0,), warm_up=2)
    assert list(sit(Policy(model), lambda item: None if item == 1 else 1, seed=3)) == [0, 1, 2, 3, 4]


def test_certainty_comes_from_the_points_whatever_the_probabilities_say():
    model = banded(20, 4, [40], until_certain=True)
    policy = Policy(model)
    assert len(sit(policy, lambda item: 0)) == 7
    declining = iter([None, None, *[0] * 18])
    answers = sit(policy, lambda item: next(declining))
    assert (len(answers), certain_level(model, answers)) == (9, 0)
    assert len(sit(policy, lambda item: None)) == 20


def test_a_safety_item_waits_for_the_warm_up_unless_the_test_is_too_short():
    model = banded(6, 3, [5], cost=0.02, always=(5,), warm_up=2)
    for policy in (Policy(model), Policy(model, make_plan(model).plan)):
        assert list(sit(policy, lambda item: 0)).index(5) >= 2
    assert list(sit(Policy(model.with_rules(most=1)), lambda item: 0)) == [5]


def test_without_a_plan_a_mean_length_is_kept_by_a_cap():
    assert evaluate(Policy(banded(30, 2, [15], mean=6.5)), 1000).questions == 6


def test_it_goes_on_when_only_several_answers_could_change_the_level():
    model = table(random_bank(40, 0, 0.3, 0.7, levels=2), prior=[0.8, 0.2], cost=0.002)
    assert evaluate(Policy(model), 500).error < 0.12


def test_exploring_reaches_every_item():
    model = table(random_bank(30, 1), **exactly(4))
    assert evaluate(Policy(model), 4000).exposure.min() == 0
    assert evaluate(Policy(model.with_rules(explore=0.2)), 4000).exposure.min() > 0.015


def test_an_answer_that_the_item_does_not_have_is_refused():
    with pytest.raises(ModelError, match="no outcome 2"):
        Policy(table(PAPER)).next_item({0: 2})


def test_a_plan_survives_storage_and_holds_only_what_can_be_reached():
    model = table(PAPER, **exactly(4))
    plan = Plan.from_bytes(make_plan(model).plan.to_bytes())
    assert len(plan.keys) == 1 + 2 + 4 + 8
    assert loss_of(Policy(model, plan), 0) == pytest.approx(0.267293, abs=1e-6)


def test_a_damaged_newer_or_foreign_plan_is_refused():
    plan = make_plan(table(PAPER, **exactly(4))).plan
    newer = zlib.compress(save(load(zlib.decompress(plan.to_bytes())) | {"version": np.array([2])}))
    with pytest.raises(PlanError, match="damaged"):
        Plan.from_bytes(plan.to_bytes()[:-9])
    with pytest.raises(PlanError, match="format 2"):
        Plan.from_bytes(newer)
    with pytest.raises(PlanError, match="another test"):
        Policy(table(PAPER[:7], **exactly(4)), plan)


def test_a_plan_of_format_1_still_steers():
    """Never regenerate the fixture. Off the table, one-step choice would err 0.2685 of the time."""
    stored = Path(__file__).with_name("fixtures") / "format-1.plan"
    policy = Policy(table(PAPER, **exactly(4)), Plan.from_bytes(stored.read_bytes()))
    assert evaluate(policy, 1000).loss(0) == pytest.approx(0.267293, abs=1e-6)
