import numpy as np
import pytest

from config.calibrating.fitting import LEAST_PEOPLE, calibrate
from config.errors import InputError
from config.exam import Level
from config.measurement import Length, Parameters
from config.modelling import build_model, is_provisional, stop_rule
from engine.policy import Policy
from engine.posterior import posterior
from engine.replay import agreement, full_form_levels, replay
from tests.support.people import bands, questionnaire, quiz, ratings, right_or_wrong, with_item

NAMED_LEVELS = (Level(name="poor"), Level(name="fair"), Level(name="good"))


def chance_right(exam):
    model = build_model(exam)
    return model.probabilities[:, 1] @ model.prior


@pytest.fixture(scope="module")
def fitted():
    return calibrate(quiz(16, levels=bands(8)), right_or_wrong(500, 16)[0], source="Spring term")


def test_a_calibrated_quiz_is_short_and_as_sure_as_it_says_of_new_people(fitted):
    model, (recorded, _) = build_model(fitted.exam), right_or_wrong(1500, 16, seed=1)
    given = replay(Policy(model.with_rules(cost=0.02)), recorded)
    found = agreement(given.levels, given.confidence, full_form_levels(model, recorded))
    assert given.questions.mean() < 8
    assert found.observed > 0.88
    assert found.stated == pytest.approx(found.observed, abs=0.025)


def test_a_calibration_says_what_it_rests_on(fitted):
    assert (fitted.exam.parameters.fit.people, fitted.exam.parameters.fit.source) == (500, "Spring term")
    assert fitted.improves
    assert fitted.findings == []
    assert (stop_rule(fitted.exam), is_provisional(fitted.exam)) == ("short", False)
    assert fitted.evidence.chance_after > fitted.evidence.chance_before
    assert fitted.evidence.agreement.people == 500
    assert all("500" in fitted.evidence.describe(language)[0] for language in ("en", "ja"))


def test_a_few_new_people_do_not_wipe_out_a_larger_fit(fitted):
    again = calibrate(fitted.exam, right_or_wrong(25, 16, seed=2)[0])
    assert chance_right(again.exam) == pytest.approx(chance_right(fitted.exam), abs=0.08)
    assert again.exam.parameters.fit.people == 500
    assert not again.improves


def test_an_item_not_asked_is_missing_and_not_wrong():
    """Only those who did well are given the hard items, whose raw rates therefore flatter them."""
    complete, _ = right_or_wrong(1200, 12)
    routed = complete.copy()
    did_well = complete[:, 3:9].sum(axis=1) >= 4
    routed[~did_well, 9:] = routed[did_well, :3] = -1
    result = calibrate(quiz(12), routed)
    assert complete[did_well, 9].mean() > complete[:, 9].mean() + 0.15
    assert chance_right(result.exam) == pytest.approx(complete.mean(axis=0), abs=0.06)
    assert result.findings == []
    assert result.evidence.agreement is None


def test_little_data_leans_on_the_teachers_judgement():
    recorded, _ = right_or_wrong(LEAST_PEOPLE, 8)
    recorded[2:, 6:] = -1
    recorded[:2, 6:] = 1
    result = calibrate(with_item(with_item(quiz(8), 6, difficulty="easy"), 7, difficulty="hard"), recorded)
    easy, hard = chance_right(result.exam)[6:]
    assert 0.98 > easy > hard + 0.15
    assert is_provisional(result.exam)
    assert result.exam.parameters.fit.seldom_answered == ("q7", "q8")


def test_too_few_people_are_refused_and_blank_rows_do_not_count():
    recorded, _ = right_or_wrong(LEAST_PEOPLE + 5, 5)
    recorded[LEAST_PEOPLE - 1 :] = -1
    with pytest.raises(InputError, match=f"at least {LEAST_PEOPLE} people, and there are {LEAST_PEOPLE - 1}"):
        calibrate(quiz(5), recorded)


def test_bad_items_are_named_with_the_likelier_key():
    rng = np.random.default_rng(0)
    knows, _ = right_or_wrong(700, 14)
    chosen = np.where(knows, 0, rng.integers(1, 3, knows.shape))
    chosen[:, 4] = rng.integers(0, 3, 700)
    chosen[:, 5] = 0
    chosen[:, 7] = np.where(knows[:, 7], 2, rng.integers(0, 2, 700))
    outcomes = (chosen == 0).astype(int)

    result = calibrate(quiz(14), outcomes, chosen)
    assert [(found.item, found.kind, found.likelier_key) for found in result.findings] == [
        ("q5", "no_discrimination", None),
        ("q6", "constant", None),
        ("q8", "mis_keyed", "blue"),
    ]
    assert all("blue" in result.findings[-1].describe(language) for language in ("en", "ja"))
    assert result.discriminations["q7"] > 0.4 > abs(result.discriminations["q5"])
    assert np.isfinite(posterior(build_model(result.exam), {5: 0})).all()
    assert calibrate(quiz(14), outcomes).findings[-1].kind == "backward"


@pytest.mark.parametrize("picking_the_key", [0, 3])
def test_in_one_class_an_easy_items_wrong_key_shows_in_what_most_pick(picking_the_key):
    knows, abilities = right_or_wrong(36, 10)
    chosen = 1 - knows
    chosen[:, 0] = 2
    chosen[np.argsort(abilities)[4 : 4 + 6 * picking_the_key : 6], 0] = 0
    found = calibrate(quiz(10), (chosen == 0).astype(int), chosen).findings[0]
    assert (found.item, found.kind, found.likelier_key) == ("q1", "mis_keyed", "blue")


def test_in_one_class_a_few_people_neither_clear_a_key_nor_condemn_an_item():
    knows, abilities = right_or_wrong(25, 10)
    chosen, ranked = 1 - knows, np.argsort(abilities)
    chosen[:, 0], chosen[:, 1] = 2, 0
    chosen[ranked[[12, 20]], 0] = 0
    chosen[ranked[-2:], 1] = 1
    found = calibrate(quiz(10), (chosen == 0).astype(int), chosen).findings
    assert [(one.item, one.kind) for one in found if one.item in ("q1", "q2")] == [("q1", "mis_keyed")]


def test_a_reverse_scored_rating_is_fitted_by_its_points():
    recorded = ratings(300, 5)
    recorded[:, 0] = 3 - recorded[:, 0]
    assert "reverse-scored" in calibrate(questionnaire(5), recorded).findings[0].describe()
    result = calibrate(with_item(questionnaire(5), 0, points=(3, 2, 1, 0)), recorded)
    model = build_model(result.exam)
    assert result.findings == []
    assert stop_rule(result.exam) == "certain"
    assert model.probabilities[0] @ model.prior == pytest.approx(np.bincount(recorded[:, 0]) / 300, abs=0.03)


def test_people_who_all_answer_alike_give_a_sound_model():
    result = calibrate(quiz(4), np.ones((30, 4), int))
    assert {found.kind for found in result.findings} == {"constant"}
    assert posterior(build_model(result.exam), {0: 0, 1: 0}).sum() == pytest.approx(1)


TRAP = np.array([[0.2, 0.5, 0.9], [0.3, 0.7, 0.9], [0.1, 0.3, 0.8], [0.4, 0.6, 0.95], [0.7, 0.15, 0.85]])


def people_of_known_level(people):
    rng = np.random.default_rng(0)
    levels = rng.choice(3, people, p=[0.2, 0.5, 0.3])
    return (rng.random((people, len(TRAP))) < TRAP.T[levels]).astype(int), levels


def test_known_levels_recover_a_table_with_its_trap_question():
    recorded, levels = people_of_known_level(1500)
    levels[::3] = -1
    result = calibrate(quiz(5, levels=NAMED_LEVELS), recorded, levels=levels)
    model = build_model(result.exam)
    assert model.state_levels.tolist() == [0, 1, 2]
    assert model.prior == pytest.approx([0.2, 0.5, 0.3], abs=0.04)
    assert model.probabilities[:, 1] == pytest.approx(TRAP, abs=0.07)


def test_a_known_level_needs_people():
    recorded, levels = people_of_known_level(40)
    with pytest.raises(InputError, match="“good” has 0"):
        calibrate(quiz(5, levels=NAMED_LEVELS), recorded, levels=np.minimum(levels, 1))


def test_a_teachers_table_is_corrected_by_people_of_unknown_level():
    guessed = TRAP.copy()
    guessed[0] = [0.7, 0.8, 0.95]
    rows = {f"q{index + 1}": tuple((1 - p, p) for p in row) for index, row in enumerate(guessed)}
    table = Parameters(probabilities=rows, state_levels=(0, 1, 2))
    exam = quiz(5, levels=NAMED_LEVELS, parameters=table, length=Length(questions=3))
    recorded, _ = people_of_known_level(1500)
    result = calibrate(exam, recorded)
    assert result.improves
    assert (result.exam.levels, result.exam.length) == (exam.levels, exam.length)
    assert chance_right(result.exam)[0] == pytest.approx(recorded[:, 0].mean(), abs=0.03)
