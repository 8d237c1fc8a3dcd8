import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from config.errors import InputError
from config.modelling import full_form
from config.planning import load_policy, needs_plan, plan_exam
from config.readers import load_exam
from mitate.cli import app
from tests.support.paper import write_table

TABLE_2 = [
    ("", "e5"),
    ("e5=1", "e8"),
    ("e5=1,e8=1", "e6"),
    ("e5=1,e8=1,e6=1", "e1"),
    ("e5=1,e8=1,e6=1,e1=1", ("good", 0.898)),
    ("e5=1,e8=1,e6=1,e1=0", ("fair", 0.632)),
    ("e5=1,e8=1,e6=0", "e7"),
    ("e5=1,e8=1,e6=0,e7=1", ("good", 0.838)),
    ("e5=1,e8=1,e6=0,e7=0", ("fair", 0.609)),
]


def plan(*arguments):
    return CliRunner().invoke(app, ["plan", *map(str, arguments)], catch_exceptions=False).stdout


def fields(*arguments):
    return json.loads(plan(*arguments, "--json"))


@pytest.mark.parametrize(("after", "decision"), TABLE_2)
def test_every_row_of_the_papers_table_2(tmp_path, after, decision):
    found = fields(write_table(tmp_path), "--questions", 4, "--after", after)
    assert (round(found["expected_error"], 6), found["expected_questions"], found["exact"]) == (
        0.267293,
        4,
        True,
    )
    assert (found["next"] or (found["level"], round(found["posterior"][found["level"]], 3))) == decision


def test_the_loss_counts_the_cost_of_questions():
    found = fields("paper", "--cost", 0.02, "--max-questions", 5)
    assert found["expected_loss"] == pytest.approx(
        found["expected_error"] + 0.02 * found["expected_questions"]
    )
    assert found["lower_bound"] == found["expected_loss"]
    assert "posterior" not in found


def test_questions_with_no_ids_are_named_by_their_places(tmp_path):
    (tmp_path / "quiz.csv").write_text("Question,Answer\n1 + 1?,2\n2 + 2?,4")
    assert fields(tmp_path / "quiz.csv", "--after", "Q1=1,Q2=1")["level"] == "Advanced"


def test_answers_may_be_named_declined_full_width_or_more_than_the_test_asks():
    named, plain = (
        fields("paper", "--after", " E5 = right，e8＝０, e1="),
        fields("paper", "--after", "e5=1,e8=0"),
    )
    assert named["posterior"] == plain["posterior"]
    assert named["next"] not in ("e5", "e8", "e1", None)
    assert fields("paper", "--after", "e1=1,e2=1,e3=1,e4=1,e5=1")["next"] is None


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--after", "e5"], "not ITEM=ANSWER"),
        (["--after", "e9=1"], "does not have"),
        (["--after", "e5=2"], r"0 \(wrong\), 1 \(right\)"),
        (["--after", "e5=1,e5=0"], "twice"),
        (["--questions", 9], "only 8 items"),
        (["--tree", "tree.pdf"], "PNG"),
    ],
)
def test_bad_flags_name_their_cause(flags, cause):
    with pytest.raises(InputError, match=cause):
        plan("paper", *flags)


def test_the_report_shows_the_policy_and_writes_both_pictures(tmp_path):
    pictures = tmp_path / "tree.png", tmp_path / "curve.png"
    report = plan(write_table(tmp_path), "--questions", 4, "--tree", pictures[0], "--curve", pictures[1])
    assert "proven optimal" in report
    assert "ask e5\n├─ right: ask e8\n" in report
    assert "wrong: fair (60.9%)" in report
    assert all(picture.read_bytes().startswith(b"\x89PNG") for picture in pictures)


def test_an_approximate_plan_says_so_and_prices_its_rules():
    report = plan("placement", "--seconds", 1)
    assert "not proven optimal" in report
    assert "no policy can do better than" in report


def test_only_a_test_that_gains_by_it_needs_a_stored_plan():
    paper, placement = load_exam("paper").exam, load_exam("placement").exam
    assert [needs_plan(exam) for exam in (paper, full_form(placement), placement)] == [False, False, True]
    assert not load_policy(placement, None).planned
    assert load_policy(placement, plan_exam(placement, seconds=0.1).plan.to_bytes()).planned


def test_the_chat_solves_the_paper_without_numba_or_scipy():
    script = (
        "import sys; from config.planning import load_policy; from config.readers import load_exam;"
        "policy = load_policy(load_exam('paper').exam, None);"
        "print(policy.planned, policy.next_item({}), {'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").strip() == "True 4 set()"
