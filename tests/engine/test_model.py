from functools import reduce

import numpy as np
import pytest

from engine.model import Model, ModelError, Quota
from engine.outlook import Forecaster
from engine.planner import make_plan
from engine.posterior import best_level, certain_level, posterior, state_posterior
from tests.support.brute_force import PAPER, any_model, banded, exactly, joint_levels, table

COIN = [[0.5, 0.5], [0.2, 0.8]]


def entropy(shares):
    return -(shares * np.log(np.maximum(shares, 1e-300))).sum()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"probabilities": [[[-0.2, 1.2], [0.5, 0.5]]]}, "outside 0–1"),
        ({"probabilities": [[[np.nan, 0.5], [0.5, 0.5]]]}, "outside 0–1"),
        ({"probabilities": [[[0.5, 0.4], [0.5, 0.5]]]}, "add up to 0.9"),
        ({"probabilities": [[[0.5, 0.5]]]}, "for the 2 states"),
        ({"probabilities": []}, "no items"),
        ({"prior": [0, 0]}, "prior"),
        ({"cuts": [1, 1]}, "do not rise"),
        ({"cuts": [1], "state_levels": [0, 1]}, "both"),
        ({"cuts": [1], "points": [[0, 0.00123]]}, "hundredths"),
        ({"loss": [[1, 1], [1, 0]]}, "right level"),
        ({"loss": [[0]]}, "2 levels"),
    ],
)
def test_a_senseless_model_is_refused_with_its_cause(changes, cause):
    with pytest.raises(ModelError, match=cause):
        Model.build(**{"prior": [1, 1], "probabilities": [COIN]} | changes)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (exactly(9), "only 8 items"),
        ({"cost": float("nan")}, "cost"),
        ({"most": 1, "always": (0, 1)}, "at least 2"),
        ({"opening": 8}, "does not have"),
        ({"quotas": (Quota((0, 1), 3),)}, "has 2 items"),
        ({"mean": 2, "least": 3}, "out of reach"),
        ({"until_certain": True}, "bands"),
        ({"max_exposure": 0}, "exposure"),
    ],
)
def test_rules_that_cannot_be_kept_are_refused(rules, cause):
    with pytest.raises(ModelError, match=cause):
        table(PAPER, **rules)


@pytest.mark.parametrize("seed", range(20))
def test_the_posterior_equals_enumeration(seed):
    model, answers = any_model(seed), {0: 1, 3: None, 4: 0}
    joint = joint_levels(model, answers)
    assert posterior(model, answers) == pytest.approx(joint / joint.sum())


@pytest.mark.parametrize(
    ("model", "tolerance"),
    [
        (table(PAPER), 1e-12),
        (banded(9, 4, [5, 10]), 1e-5),
        (banded(100, 2, [50]), 1e-5),
        (banded(300, 2, [150], 40), 2e-3),
    ],
)
def test_the_outlook_agrees_with_the_posterior_one_answer_on(model, tolerance):
    answers = {0: 1, 2: None, 3: 0}
    outlook = Forecaster(model).outlook(model.row(answers)[None], risks=True)
    chances = model.probabilities[5] @ state_posterior(model, answers)
    now, *after = (posterior(model, answers | more) for more in [{}, *({5: o} for o in range(len(chances)))])
    assert outlook.levels[0] == pytest.approx(now, abs=tolerance)
    assert outlook.gains[0, 5] == pytest.approx(
        entropy(now) - chances @ list(map(entropy, after)), abs=tolerance
    )
    assert outlook.risks_after[0, 5] == pytest.approx(1 - chances @ np.max(after, axis=1), abs=tolerance)


@pytest.mark.parametrize("coins", [0, 40])
def test_dividing_the_answers_out_of_a_long_total_equals_convolving_the_rest(coins):
    tables = banded(90, 3, []).probabilities.transpose(0, 2, 1).copy()
    tables[:coins] = [0.5, 0.5, 0]
    model = Model.build(np.ones(9), tables, cuts=[60, 100])
    answers = dict.fromkeys(range(25), 1)
    rest = sum(
        weight * reduce(np.convolve, tables[25:, state])
        for state, weight in enumerate(state_posterior(model, answers))
    )
    assert posterior(model, answers) == pytest.approx(np.add.reduceat(rest, [0, 35, 75]), abs=1e-12)


def test_a_declined_item_gives_no_evidence_and_its_points_stay_unknown():
    model = banded(4, 4, [3])
    assert posterior(model, {0: 0, 1: None}) == pytest.approx(posterior(model, {0: 0}))
    assert certain_level(model, {0: 0, 1: 0, 2: 0, 3: None}) is None
    assert certain_level(model, {0: 3, 1: None}) == 1


def test_unequal_losses_name_the_costly_level_sooner():
    model = Model.build([1, 1], [COIN], loss=[[0, 3], [1, 0]])
    assert [best_level(model, np.array([1 - case, case])) for case in (0.2, 0.3)] == [0, 1]


def test_answers_that_the_model_thinks_impossible_give_a_sound_posterior():
    model = table([[1, 1, 1], [0, 1, 1], [0, 0, 1], [0.2, 0.5, 0.8]])
    assert posterior(model, {0: 0, 3: 1}) == pytest.approx(posterior(model, {3: 1}))
    assert posterior(model, {1: 0, 2: 1}) == pytest.approx([1 / 2, 0, 1 / 2])


def test_a_very_long_test_does_not_underflow():
    model = table(np.tile([0.01, 0.02], (1000, 1)))
    assert posterior(model, dict.fromkeys(range(1000), 1)) == pytest.approx([0, 1])


def test_a_level_that_nobody_reaches_and_an_item_that_everyone_gets_right_are_harmless():
    tables = [[[0, 1], [0, 1]], COIN, COIN]
    solution = make_plan(Model.build([1, 1], tables, cuts=[1, 3, 9]))
    assert solution.expected_error == pytest.approx(0, abs=1e-12)
    assert solution.performance.exposure[0] == 0
    assert solution.performance.confusion[[0, 3]].sum() == 0
