import subprocess
import sys

import numpy as np
import pytest
from pydantic import ValidationError

from config.errors import InputError
from config.exam import Health, Level
from config.measurement import Fit, IrtItem, Length, Parameters
from config.modelling import build_model, full_form, is_provisional, levels_of, stop_rule, wording_digest
from engine.policy import Policy
from engine.posterior import posterior
from engine.replay import full_form_levels, replay
from tests.support.people import bands, questionnaire, quiz, ratings, right_or_wrong, with_item

ROWS = ((0.8, 0.2), (0.1, 0.9))
TWO_LEVELS = (Level(name="low"), Level(name="high"))


def table(items, **fields):
    return Parameters(probabilities={f"q{number}": ROWS for number in range(1, items + 1)}, **fields)


def judged(items):
    exam = quiz(items)
    for index in range(items):
        exam = with_item(exam, index, difficulty=("easy", "medium", "hard")[index % 3])
    return exam


@pytest.mark.parametrize(("items", "starts"), [(10, [0, 5, 8]), (7, [0, 4, 6]), (2, [0, 1, 2]), (1, [0, 1])])
def test_bare_questions_get_levels_from_half_and_four_fifths(items, starts):
    assert [level.from_total for level in levels_of(quiz(items))] == starts


def test_default_levels_speak_the_tests_language():
    assert [level.name for level in levels_of(quiz(10, language="ja"))] == ["初級", "中級", "上級"]


def test_everyone_answers_all_of_a_bare_sheet_and_the_result_is_certain():
    exam = quiz(10)
    given = replay(Policy(build_model(exam)), right_or_wrong(30, 10)[0])
    assert set(given.questions) == {10}
    assert set(given.confidence) == {1}
    assert not is_provisional(exam)


@pytest.mark.parametrize("exam", [judged(30), quiz(30, length=Length(stop="short"))])
def test_without_data_a_short_test_is_provisional_and_every_item_gathers_answers(exam):
    given = replay(Policy(build_model(exam)), right_or_wrong(60, 30)[0])
    assert is_provisional(exam)
    assert given.questions.mean() < 25
    assert (given.seen >= 0).sum(axis=0).min() >= 5


def test_without_data_a_test_is_no_surer_than_it_should_be_of_a_class_near_its_cut():
    model = build_model(quiz(30, levels=bands(15), length=Length(questions=8)))
    recorded, _ = right_or_wrong(2000, 30, slope=0.9)
    given = replay(Policy(model), recorded)
    assert given.confidence.mean() < (given.levels == full_form_levels(model, recorded)).mean() + 0.02


def test_a_small_fit_expects_more_people_near_the_cut_than_it_saw():
    rows = {item.id: ((0.9, 0.1), (0.5, 0.5), (0.1, 0.9)) for item in quiz(9).items}
    few, many = (
        build_model(
            quiz(9, levels=bands(5), parameters=Parameters(probabilities=rows, fit=Fit(people=people)))
        )
        for people in (25, 300)
    )
    assert many.prior == pytest.approx([1 / 3] * 3)
    assert few.prior[1] > 0.5


def test_a_hard_item_answered_says_more_for_someone_than_an_easy_one():
    model = build_model(judged(12))
    assert posterior(model, {2: 1})[-1] > posterior(model, {1: 1})[-1] > posterior(model, {0: 1})[-1]


def test_a_health_check_gives_the_full_forms_band_and_always_asks_its_safety_item():
    exam = with_item(questionnaire(6, health=Health(), levels=bands(4, 9)), 5, worrying_from=1)
    model, recorded = build_model(exam), ratings(200, 6)
    given = replay(Policy(model), recorded)
    assert (given.levels == full_form_levels(model, recorded)).all()
    assert (given.seen[:, 5] >= 0).all()
    assert given.questions.mean() < 6


@pytest.mark.parametrize(
    ("health", "length", "loss"),
    [
        (Health(), Length(stop="short"), [[0, 3], [1, 0]]),
        (Health(), Length(missed_case=5), [[0, 5], [1, 0]]),
        (Health(), Length(false_pass=2), [[0, 1], [2, 0]]),
        (None, Length(), [[0, 1], [1, 0]]),
        (None, Length(losses=((0, 7), (2, 0))), [[0, 7], [2, 0]]),
    ],
)
def test_losses_in_the_authors_terms(health, length, loss):
    assert build_model(questionnaire(4, health=health, length=length, levels=bands(5))).loss.tolist() == loss


def test_a_reverse_scored_item_runs_the_other_way():
    model = build_model(with_item(questionnaire(4), 0, points=(3, 2, 1, 0)))
    assert posterior(model, {0: 0}) == pytest.approx(posterior(model, {1: 3}))


def test_content_rules_reach_the_engine_and_the_full_form_drops_them():
    exam = quiz(9, length=Length(questions=4, opening="q5", per_topic={"verbs": 2}))
    exam = with_item(with_item(with_item(exam, 0, topic="verbs"), 1, topic="verbs"), 8, always=True)
    policy = Policy(build_model(exam))
    assert policy.next_item({}) == 4
    assert np.flatnonzero(replay(policy, np.ones((1, 9), int)).seen[0] >= 0).tolist() == [0, 1, 4, 8]
    assert stop_rule(full_form(exam)) == "full"
    assert Policy(build_model(full_form(exam))).next_item({}) == 0


def test_an_irt_bank_has_levels_of_ability_unless_given_bands():
    bank = Parameters(irt={f"q{number}": IrtItem(a=1.5, b=number / 4 - 1) for number in range(1, 9)})
    assert posterior(build_model(quiz(8, parameters=bank)), {}) == pytest.approx([1 / 3] * 3)
    upper_tenth = bank.model_copy(update={"ability_cuts": (1.2816,)})
    assert posterior(build_model(quiz(8, parameters=upper_tenth)), {}) == pytest.approx([0.9, 0.1], abs=1e-4)
    banded = build_model(quiz(8, parameters=bank, levels=bands(3)))
    assert posterior(banded, {0: 1, 1: 1, 2: 1}).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("change", "keeps_its_fit"),
    [
        ({"text": "Another question?"}, False),
        ({"correct": ("blue",)}, False),
        ({"id": "new"}, False),
        ({"choices": ("blue", "red", "green"), "text": "question  1?", "topic": "colours"}, True),
    ],
)
def test_an_item_changed_since_the_fit_falls_back_on_judgement(change, keeps_its_fit):
    fit = Fit(people=500, wordings={item.id: wording_digest(item) for item in quiz(4).items})
    exam = with_item(quiz(4, parameters=table(4, fit=fit)), 0, **change)
    right = build_model(exam).probabilities[0, 1]
    assert is_provisional(exam) != keeps_its_fit
    assert np.allclose(right, [0.2, 0.9]) == keeps_its_fit
    assert right[0] < right[1]


def test_an_impossible_answer_leaves_a_sound_posterior():
    sure = Parameters(probabilities={"q1": ((0, 1), (0, 1)), "q2": ROWS}, state_levels=(0, 1))
    assert posterior(build_model(quiz(2, parameters=sure)), {0: 0, 1: 1}) == pytest.approx([2 / 11, 9 / 11])


@pytest.mark.parametrize(
    ("exam", "says"),
    [
        (quiz(3, length=Length(questions=4)), "only 3 items"),
        (quiz(3, length=Length(questions=2, cost=0.1)), "fixes the length"),
        (quiz(3, length=Length(min_questions=3, max_questions=2)), "need 3"),
        (quiz(3, length=Length(stop="full", cost=0.1)), "leaves no room"),
        (quiz(3, length=Length(opening="q9")), "q9"),
        (quiz(3, length=Length(per_topic=1)), "no item has a topic"),
        (with_item(quiz(3, length=Length(per_topic={"a": 2})), 0, topic="a"), "has 1 items"),
        (quiz(3, length=Length(losses=((0, 1), (1, 0)))), "3 rows of 3"),
        (quiz(3, length=Length(missed_case=2, false_pass=2)), "Keep one"),
        (quiz(3, levels=bands(4)), "Nobody can reach the level “from 4”"),
        (quiz(3, levels=bands(2, 1)), "do not rise"),
        (with_item(questionnaire(1, levels=bands(1, 2)), 0, points=(0, 2, 4, 6)), "“from 1”"),
        (quiz(1, parameters=Parameters(probabilities={"q1": ((0.5, 0.4), (0.1, 0.9))})), "adds up to 0.9"),
        (quiz(1, parameters=Parameters(probabilities={"q1": ((1.0,), (1.0,))})), "wrong shape"),
        (quiz(1, parameters=Parameters(probabilities={"q1": ()})), "wrong shape"),
        (quiz(1, parameters=table(1, prior=(0.5, 0.2))), "adds up to 0.7"),
        (quiz(1, levels=TWO_LEVELS, parameters=table(1, prior=(1, 0), state_levels=(0, 1))), "“high”"),
        (quiz(1, levels=TWO_LEVELS, parameters=table(1, state_levels=(0, 2))), "state_levels"),
        (quiz(1, parameters=Parameters(irt={"other": IrtItem(b=0)})), "No id"),
        (quiz(1, parameters=Parameters(irt={"q1": IrtItem(b=0, c=0.9, d=0.5)})), "guessing floor"),
        (questionnaire(1, parameters=Parameters(irt={"q1": IrtItem(b=(1, 0, 2))})), "out of order"),
        (questionnaire(1, parameters=Parameters(irt={"q1": IrtItem(b=0)})), "4 outcomes"),
    ],
)
def test_a_test_that_makes_no_sense_is_refused_with_its_cause(exam, says):
    with pytest.raises(InputError, match=says) as refusal:
        build_model(exam)
    assert refusal.value.describe("ja") != refusal.value.describe("en")


@pytest.mark.parametrize("probability", [-0.1, 1.2, float("nan")])
def test_a_probability_is_from_0_to_1(probability):
    with pytest.raises(ValidationError):
        Parameters(probabilities={"q1": ((probability, 0.5),)})


def test_the_chat_can_build_a_model_without_heavy_libraries():
    code = "import sys, config.modelling; sys.exit(bool({'scipy', 'numba', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
