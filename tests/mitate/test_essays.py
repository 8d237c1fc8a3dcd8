import csv
import json
import sys
from pathlib import Path

import pytest

from mitate.cli import main
from mitate.essays import inputs
from scoring.metrics import qwk
from tests.support.essays import POINTS, QUESTION, answers, encoder

TEXTS, GRADES = answers(60)
UNSEEN, TRUTH = answers(30, seed=1)


@pytest.fixture
def essays(tmp_path, tmp_path_factory, monkeypatch, capsys):
    """Runs `mitate essays` in this process, which has the encoder loaded already."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(inputs, "user_cache_path", lambda *_, **__: tmp_path_factory.getbasetemp() / "cache")

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["mitate", "essays", *line.split()])
        with pytest.raises(SystemExit) as caught:
            main()
        printed = capsys.readouterr()
        assert caught.value.code == status, printed.err
        return printed

    return run


def write(name, header, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])


def read(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_train_score_and_explain(essays):
    rows = [[text, grade, QUESTION] for text, grade in zip(TEXTS, GRADES, strict=True)]
    write(
        "graded.csv",
        "text grade question",
        [*rows, ["Not marked.", "", QUESTION], rows[0], ["", 1, QUESTION]],
    )
    trained = essays("train graded.csv --out scorer")
    assert "60 essays graded 1–5. Cross-validated QWK 0." in trained.out
    for remark in ("row 62: No grade", "row 63: Repeats", "row 64: No text"):
        assert remark in trained.err

    texts = [*UNSEEN, "", "x" * 30_000, QUESTION, UNSEEN[3]]
    write("new.csv", "name text", [[f"=A{place}", text] for place, text in enumerate(texts)])
    essays("score scorer new.csv --out scored.csv")
    scored = read("scored.csv")
    assert [row["text"] for row in scored] == texts
    assert scored[0]["name"] == "'=A0"
    assert qwk(TRUTH, [int(row["predicted"]) for row in scored[:30]]) > 0.85
    odd = [(row["predicted"], row["review"], row["reasons"]) for row in scored[30:32]]
    assert odd == [("", "1", "empty"), ("", "1", "too_long")]
    assert "copies_prompt" in scored[32]["reasons"]
    assert (scored[3]["near_copy_of_row"], scored[33]["near_copy_of_row"]) == ("35", "5")

    explained = essays("explain scorer new.csv --row 6").out
    assert explained.startswith(f"Score {scored[4]['predicted']} ")
    assert "Raised it:\n  +" in explained
    assert "no such file" in essays("score absent new.csv --out scored.csv", status=2).err
    moved = f"score scorer new.csv --out scored.csv --encoder {Path('gone').absolute()}"
    assert "no such folder" in essays(moved, status=2).err
    assert "no essay in row 99" in essays("explain scorer new.csv --row 99", status=2).err


def test_each_prompt_has_its_own_scorer_and_scale(essays):
    rows = [["up", text, grade] for text, grade in zip(TEXTS, GRADES, strict=True)]
    rows += [["down", text, 10 - 2 * grade] for _, text, grade in rows] + [
        ["flat", text, 3] for text in TEXTS
    ]
    write("graded.csv", "prompt text score", rows)
    trained = essays("train graded.csv --out scorer --json")
    assert {name: one["scale"] for name, one in json.loads(trained.out)["prompts"].items()} == {
        "up": [1, 5],
        "down": [0, 8],
    }
    assert "prompt flat: Too little evidence" in trained.err

    write("new.csv", "prompt text", [[prompt, TEXTS[4]] for prompt in ("down", "flat", "Up", "other")])
    essays("score scorer new.csv --out scored.csv")
    assert [row["predicted"] for row in read("scored.csv")] == ["0", "", "5", ""]
    write("bare.csv", "text", [[TEXTS[4]]])
    assert "Add a prompt column" in essays("score scorer bare.csv --out scored.csv", status=2).err
    essays("score scorer bare.csv --out scored.csv --prompt up")
    assert read("scored.csv")[0]["predicted"] == "5"


def test_reference_answers_let_a_prompt_with_no_grades_be_scored(essays):
    def rows(prompt):
        said = ((text, 5 if about == prompt else 1) for about, ways in enumerate(POINTS) for text in ways)
        return [[prompt, text, grade, " ".join(POINTS[prompt][:2])] for text, grade in said]

    write("graded.csv", "prompt text grade reference", rows(0) + rows(1) + rows(2))
    write("new.csv", "prompt text grade reference", rows(3))
    essays("train graded.csv --out scorer")
    essays("score scorer new.csv --out scored.csv")
    scored = read("scored.csv")
    assert qwk([int(row["grade"]) for row in scored], [int(row["predicted"]) for row in scored]) > 0.6


def test_evaluate_compares_recipes_and_draws(essays):
    write(
        "graded.csv", "text grade grade2", [[t, g, min(g + 1, 5)] for t, g in zip(TEXTS, GRADES, strict=True)]
    )
    command = f"evaluate graded.csv --recipe auto --recipe bert-bow-svr --folds 3 --encoder {encoder().name}"
    found = json.loads(essays(f"{command} --json --picture chart.png").out)
    assert found["mean_qwk"]["auto"] > found["mean_qwk"]["bert-bow-svr"] > 0.3
    assert 0 < found["t_tests"][0]["p"] < 1
    assert list(found["learning_curve"]) == ["15", "30", "40"]
    assert [sum(row) for row in found["confusion"][""]["counts"]] == [12] * 5
    assert found["humans"][""]["exact"] == 0.2
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")
    assert "human–human" in essays(f"{command} --no-curve --sample 30").out


def test_next_chooses_only_ungraded_rows(essays):
    write("class.csv", "text grade", [[text, 3 if place < 20 else ""] for place, text in enumerate(UNSEEN)])
    rows = json.loads(essays("next class.csv --count 4 --json --out todo.csv").out)["rows"]
    assert len(set(rows)) == 4
    assert min(rows) >= 22
    assert [row["text"] for row in read("todo.csv")] == [UNSEEN[row - 2] for row in rows]


@pytest.mark.parametrize(
    ("rows", "command", "message"),
    [
        ([["a", 1], ["b", "good"]], "train in.csv --out x", "in.csv, row 3: "),
        ([["a", 4]], "train in.csv --out x --scale 0-3", "row 2: The grade 4 is not on the scale 0–3"),
        ([["a", 4]], "train in.csv --out x --scale 5", "is not a scale"),
        ([[text, 3] for text in TEXTS], "train in.csv --out x", "the same grade"),
        ([["a", 1], ["b", 2]], "train in.csv --out x", "at least 10"),
        ([["a", ""]], "train in.csv --out x", "there are 0"),
        ([], "train in.csv --out x", "no essays"),
        ([["a", 1], ["b", 2]], "evaluate in.csv", "at least 13"),
        (
            list(zip(TEXTS, GRADES, strict=True)),
            "train in.csv --out x --encoder ./no/such/folder",
            "cannot be used",
        ),
        ([["a", 1]], "score in.csv in.csv --out x", "not a scorer"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(essays, rows, command, message):
    write("in.csv", "text grade", rows)
    assert message in essays(command, status=2).err
    assert not Path("x").exists()
