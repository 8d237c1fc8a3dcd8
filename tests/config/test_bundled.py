from collections import Counter
from statistics import correlation

import pytest

from config.readers import bundled_names, load_exam, read_exam, write_toml
from tests.support.files import refusal


@pytest.mark.parametrize("name", bundled_names())
def test_each_is_clean_bilingual_and_round_trips(name):
    reading = load_exam(name)
    exam = reading.exam
    assert not reading.skipped + reading.notes
    assert exam.in_language("en").title != exam.in_language("ja").title
    assert all(level.meaning != level.in_language("ja").meaning for level in exam.levels)
    assert read_exam(write_toml(exam).encode(), "a.toml").exam == exam


def test_an_unknown_name_is_refused():
    assert refusal(load_exam, "papre") == [(None, "no_such_test")]


def test_placement_has_questions_for_every_level():
    exam = load_exam("placement").exam
    assert min(Counter(item.id[:2] for item in exam.items).values()) >= 10
    assert {item.id for item in exam.items} == exam.parameters.irt.keys()
    assert all(item.explanation != item.in_language("ja").explanation for item in exam.items)


@pytest.mark.parametrize("name", ["essay-en", "essay-ja"])
def test_samples_keep_the_limits_and_their_length_does_not_tell_the_grade(name):
    [prompt] = load_exam(name).exam.prompts
    lengths = [len(one.text.split() if prompt.unit == "words" else one.text) for one in prompt.samples]
    grades = [one.grade for one in prompt.samples]
    assert prompt.model_written
    assert min(grades.count(grade) for grade in range(1, 6)) >= 16
    assert prompt.min_length <= min(lengths) and max(lengths) <= prompt.max_length
    assert abs(correlation(lengths, grades)) < 0.3


def test_mood_check_always_asks_about_safety():
    exam = load_exam("mood-check").exam.in_language("ja")
    assert [item.id for item in exam.items if item.worrying_from == 1] == ["q9"]
    assert [level.from_total for level in exam.levels] == [0, 5, 10, 15, 20]
    assert "誰にも通知されず" in exam.description
    assert "0120-279-338" in exam.health.help
