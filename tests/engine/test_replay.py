import numpy as np
import pytest

from engine.model import DECLINED, UNASKED, Model, Rules
from engine.policy import Policy
from engine.posterior import posterior
from engine.replay import UNKNOWN, agreement, agreement_by_thirds, full_form_levels, replay
from tests.support.people import right_or_wrong


def model_of(**rules):
    right = np.linspace([0.1, 0.4, 0.7], [0.4, 0.8, 0.95], 6)
    return Model.build(np.ones(3), np.stack([1 - right, right], axis=2), cuts=[2, 5], rules=Rules(**rules))


def test_a_replay_is_the_test_given_to_one_person_at_a_time():
    policy = Policy(model_of(cost=0.03))
    recorded, _ = right_or_wrong(600, 6)
    recorded[::4, 2] = -1
    given = replay(policy, recorded)
    assert len(set(given.questions)) > 1
    for person in range(0, 600, 13):
        answers = {}
        while (item := policy.next_item(answers)) is not None:
            answers[item] = None if recorded[person, item] < 0 else recorded[person, item]
        assert given.questions[person] == len(answers)
        assert given.posteriors[person] == pytest.approx(posterior(policy.model, answers))


def test_a_blank_is_spent_and_says_nothing():
    model = model_of(least=3, most=3)
    given = replay(Policy(model), np.full((1, 6), -1))
    assert sorted(given.seen[0]) == [DECLINED] * 3 + [UNASKED] * 3
    assert given.posteriors[0] == pytest.approx(posterior(model, {}))


def test_only_a_complete_form_has_a_true_band():
    recorded = np.array([[1, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0], [1] * 6, [1] * 5 + [-1]])
    assert full_form_levels(model_of(), recorded).tolist() == [0, 1, 2, UNKNOWN]


def test_agreement_counts_each_direction_and_each_third():
    named, truth = np.array([0, 2, 1, 1, 1, 1, 0]), np.array([1, 1, 1, 1, 1, 1, UNKNOWN])
    confidence = np.array([0.5, 0.9, 0.6, 0.7, 0.8, 1.0, 0.1])
    found = agreement(named, confidence, truth)
    assert (found.people, found.observed, found.too_low, found.too_high) == (6, 4 / 6, 1 / 6, 1 / 6)
    thirds = agreement_by_thirds(named, confidence, truth)
    assert [third.stated for third in thirds] == pytest.approx([0.55, 0.75, 0.95])
    assert [third.observed for third in thirds] == [0.5, 1, 0.5]
