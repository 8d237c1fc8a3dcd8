import csv
import json

import numpy as np
import pytest
from typer.testing import CliRunner

from config.errors import InputError
from config.measurement import Length
from config.modelling import is_provisional
from config.readers import load_exam, write_toml
from mitate.cli import app
from mitate.options import with_length
from tests.support.people import bands, quiz, ratings, right_or_wrong, write_sheet

IDS = [f"q{number}" for number in range(1, 10)]


def mitate(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def replayed(test, sheet, *flags):
    out = sheet.with_name("rows.csv")
    summary = json.loads(
        mitate("replay", test, sheet, "--out", out, "--json", "--seconds", 0.2, *flags).stdout
    )
    with out.open(encoding="utf-8", newline="") as file:
        return summary, list(csv.DictReader(file))


@pytest.fixture
def marks(tmp_path):
    return write_sheet(tmp_path / "marks.csv", IDS[:6], right_or_wrong(200, 6)[0])


def test_by_default_a_calibrated_questionnaire_gives_everyone_the_full_forms_band(tmp_path):
    recorded, test = ratings(300, 5) + 1, tmp_path / "worry.toml"
    sheet = write_sheet(
        tmp_path / "worry.csv", ["name", *IDS[:5]], [[f"p{n}", *r] for n, r in enumerate(recorded)]
    )
    assert "300 people" in mitate("calibrate", sheet, "--cuts", "8,12", "--out", test).stdout

    summary, rows = replayed(test, sheet)
    totals = recorded.sum(axis=1)
    assert list(rows[0])[:4] == ["questions", "level", "level_index", "confidence"]
    assert [int(row["level_index"]) for row in rows] == ((totals >= 8) * 1 + (totals >= 12)).tolist()
    assert {row["level"] for row in rows} == {"Below 8", "8 to 11", "12 or more"}
    assert {float(row["confidence"]) for row in rows} == {1}
    assert rows[7]["person"] == "p7"
    assert summary["mean_questions"] == np.mean([int(row["questions"]) for row in rows]) < 5


def test_the_flags_set_the_length_of_a_replay(marks, tmp_path):
    test = tmp_path / "quiz.toml"
    mitate("calibrate", marks, "--cuts", 3, "--out", test)
    assert {row["questions"] for row in replayed(test, marks, "--questions", 4)[1]} == {"4"}
    assert replayed(test, marks, "--max-questions", 3)[0]["most_questions"] == 3
    assert (
        replayed(test, marks, "--cost", 0.1)[0]["mean_questions"] < replayed(test, marks)[0]["mean_questions"]
    )


def test_calibrating_a_test_keeps_its_wording_and_levels(marks, tmp_path):
    exam, path = quiz(7, levels=bands(2, 5)), tmp_path / "quiz.toml"
    path.write_text(write_toml(exam), encoding="utf-8")
    report = json.loads(mitate("calibrate", marks, "--test", path, "--out", path, "--json").stdout)
    calibrated = load_exam(path).exam
    assert (calibrated.items, calibrated.levels) == (exam.items, exam.levels)
    assert report["people"] == calibrated.parameters.fit.people == 200
    assert "q7" in report["notices"][0]
    assert is_provisional(calibrated)


def test_the_papers_example_replays_as_published(tmp_path):
    sheet = write_sheet(tmp_path / "one.csv", [f"e{n}" for n in range(1, 9)], [[1] * 8, [0] + [1] * 7])
    rows = replayed("paper", sheet, "--questions", 4)[1]
    assert [(row["level"], row["level_index"], row["asked"]) for row in rows] == [
        ("good", "2", "e1 e5 e6 e8"),
        ("fair", "1", "e1 e5 e6 e8"),
    ]
    assert [float(row["confidence"]) for row in rows] == pytest.approx([0.898, 0.632], abs=5e-4)


def test_mood_check_is_shortened_but_asks_everyone_its_safety_item(tmp_path):
    summary, rows = replayed("mood-check", write_sheet(tmp_path / "mood.csv", IDS, ratings(150, 9)))
    assert all("q9" in row["asked"].split() for row in rows)
    assert summary["mean_questions"] < 7
    assert summary["agreement"]["observed"] > 0.9
    assert not summary["provisional"]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--cuts", "ten"], "not a list of totals"),
        (["--scale", "3-0"], "not a range"),
        (["--cuts", "7"], "Nobody can reach"),
        (["--cuts", "0"], "Nobody can reach"),
        (["--cuts", "4,2"], "do not rise"),
        (["--cuts", "3", "--level-column", "q1"], "together"),
    ],
)
def test_bad_cuts_write_nothing(marks, tmp_path, flags, says):
    with pytest.raises(InputError, match=says):
        mitate("calibrate", marks, "--out", tmp_path / "out.toml", *flags)
    assert not (tmp_path / "out.toml").exists()


def test_the_responses_are_never_overwritten(marks):
    before = marks.read_bytes()
    with pytest.raises(InputError, match="overwrite"):
        mitate("replay", "paper", marks, "--out", marks)
    assert marks.read_bytes() == before


@pytest.mark.parametrize(
    ("own", "flags", "expected"),
    [
        (
            {"cost": 0.1, "min_questions": 2, "opening": "q1"},
            {"questions": 3},
            {"questions": 3, "opening": "q1"},
        ),
        ({"questions": 4}, {"cost": 0.01}, {"cost": 0.01}),
        ({"cost": 0.1, "max_questions": 5}, {"mean_questions": 3}, {"mean_questions": 3, "max_questions": 5}),
        ({"cost": 0.1, "min_questions": 5}, {"max_questions": 3}, {"cost": 0.1, "max_questions": 3}),
        ({"stop": "full"}, {"max_questions": 5}, {"max_questions": 5}),
        ({"stop": "short"}, {"max_questions": 5}, {"stop": "short", "max_questions": 5}),
    ],
)
def test_a_flag_replaces_only_what_it_contradicts(own, flags, expected):
    assert with_length(quiz(6, length=Length(**own)), **flags).length == Length(**expected)


def test_flags_that_cannot_hold_are_refused(marks):
    with pytest.raises(InputError, match="--questions fixes the length"):
        with_length(quiz(6), questions=3, cost=0.1)
    with pytest.raises(InputError, match="only 6 items"):
        with_length(quiz(6), questions=7)
    assert mitate("replay", "paper", marks, "--cost", "nan").exit_code == 2


def test_replay_lists_the_rows_that_the_test_skipped(tmp_path, marks):
    test = tmp_path / "quiz.csv"
    test.write_text("ID,Question,Answer\nq1,1 + 1?,2\nq2,2 + 2?,\nq3,3 + 3?,6")
    assert "Skipped: quiz.csv, row 3" in mitate("replay", test, marks).stderr
