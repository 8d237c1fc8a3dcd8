import numpy as np
import pytest

from config.calibrating.preparing import prepare
from config.errors import InputError
from config.responses.key import read_key
from config.responses.people import read_people
from config.responses.sheet import ResponseSheet
from tests.support.people import bands, questionnaire, quiz, ratings, right_or_wrong, with_item, write_sheet

IDS = ["q1", "q2", "q3", "q4"]
MARKS = right_or_wrong(120, 4)[0]
RATINGS = ratings(120, 4)


@pytest.fixture
def sheet(tmp_path):
    return lambda rows, header=IDS, **options: ResponseSheet.read(
        write_sheet(tmp_path / "class.csv", header, rows), **options
    )


def with_cell(rows, row, column, cell):
    rows = [list(cells) for cells in rows]
    rows[row][column] = cell
    return rows


def test_names_totals_and_the_like_are_not_items(sheet):
    header = ["Student ID", "Who", *IDS, "Result", "sex", "Sitting"]
    rows = [[1000 + n, f"Pupil {n}", *row, row.sum(), n % 2, n % 3] for n, row in enumerate(MARKS)]
    exam, recorded, _ = prepare(sheet(rows, header), None, ignored=["sitting"])
    assert [item.id for item in exam.items] == IDS
    assert (recorded.outcomes == MARKS).all()
    assert "Student ID, Who, Result, sex, Sitting" in recorded.notices[0].describe()


@pytest.mark.parametrize(
    "spelling",
    [("0", "1"), ("0.0", "1.0"), ("FALSE", "TRUE"), ("×", "○"), ("✗", "✓"), ("x", "o"), ("０", "１")],
)
@pytest.mark.parametrize("exam", [None, quiz(4)])
def test_marks_as_people_write_them(sheet, spelling, exam):
    rows = with_cell(with_cell(np.array(spelling)[MARKS], 0, 0, ""), 1, 0, "NA")
    outcomes = prepare(sheet(rows), exam)[1].outcomes
    assert outcomes[:2, 0].tolist() == [-1, -1]
    assert (outcomes[2:] == MARKS[2:]).all()


def test_ratings_from_1_keep_their_own_total(sheet):
    exam, recorded, _ = prepare(sheet(RATINGS + 1), None, cuts=[8, 12])
    assert {item.points for item in exam.items} == {(1, 2, 3, 4)}
    assert [(level.name, level.from_total) for level in exam.levels] == [
        ("Below 8", 4),
        ("8 to 11", 8),
        ("12 or more", 12),
    ]
    assert (recorded.outcomes == RATINGS).all()


def test_an_item_shares_the_scale_though_nobody_chose_its_top(sheet):
    exam, _, _ = prepare(sheet(RATINGS * [1, 1, 1, 0]), None)
    assert exam.items[3].points == (0, 1, 2, 3)


def test_a_stated_scale_holds_whatever_the_sheet_shows(sheet):
    exam, recorded, _ = prepare(sheet(MARKS + 1), None, scale=(0, 1, 2, 3))
    assert {item.points for item in exam.items} == {(0, 1, 2, 3)}
    assert (recorded.outcomes == MARKS + 1).all()


def test_the_bots_export_numbers_items_whose_ids_were_made_up(sheet):
    exam = with_item(with_item(quiz(2), 0, id="q0a1b2c3d"), 1, id="q4e5f6a7b")
    assert read_people(sheet([[0, 1]], ["Q2", "Q1"]), exam).outcomes.tolist() == [[1, 0]]


def test_a_partial_credit_item_among_marks_has_its_own_scale(sheet):
    exam, _, _ = prepare(sheet(np.column_stack([MARKS[:, :3], RATINGS[:, 0]])), None)
    assert [item.kind for item in exam.items] == ["oral", "oral", "oral", "rating"]


@pytest.mark.parametrize(
    ("rows", "cell"),
    [(MARKS, 2), (MARKS, 0.5), (MARKS, "maybe"), (RATINGS, 9), (RATINGS, -99), (RATINGS, "?")],
)
def test_a_stray_cell_is_refused_by_row_and_column_unless_it_is_a_code(sheet, rows, cell):
    rows = with_cell(rows, 5, 2, cell)
    with pytest.raises(InputError, match=r"class\.csv, row 7: Column q3"):
        prepare(sheet(rows), None)
    assert prepare(sheet(rows, missing=[str(cell)]), None)[1].outcomes[5, 2] == -1


@pytest.mark.parametrize("labels", [("1", "2", "3"), ("A", "b", "C"), ("red", "Green", "blue")])
def test_raw_choices_are_marked_by_the_tests_key_or_by_a_key_sheet(sheet, tmp_path, labels):
    chosen = np.random.default_rng(0).integers(0, 3, (40, 4))
    raw = sheet(np.array(labels)[chosen])
    recorded = prepare(raw, quiz(4))[1]
    assert (recorded.chosen == chosen).all()
    assert (recorded.outcomes == (chosen == 0)).all()

    down = write_sheet(tmp_path / "down.csv", ["item", "key"], [[item, labels[2]] for item in IDS])
    across = write_sheet(tmp_path / "across.csv", IDS, [[labels[2]] * 4])
    for key in (down, across):
        assert (prepare(raw, None, key=read_key(key))[1].outcomes == (chosen == 2)).all()


def test_a_scanners_key_row_marks_the_sheet(sheet):
    rows = [["KEY", *"ABCD"], ["s1", *"ABDD"], ["s2", *"BBCA"]]
    assert prepare(sheet(rows, ["name", *IDS]), None)[1].outcomes.tolist() == [[1, 1, 0, 1], [0, 1, 1, 0]]


@pytest.mark.parametrize(
    ("header", "rows", "options", "says"),
    [
        (IDS, [list("ABCD"), list("BBCA")], {}, "add --key"),
        (IDS, [list("ABCD"), list("BBCA")], {"key": dict.fromkeys(IDS, "2")}, "Write the key the same way"),
        (IDS, MARKS, {"key": dict.fromkeys(IDS, "C")}, "marked already"),
        (IDS, MARKS, {"key": {"q9": "1"}}, "no column “q9”"),
        (IDS, [], {}, "no people"),
        (["Item", "Alpha", "Beta"], [[name, 0, 1] for name in IDS], {}, "a row for each person"),
        ([0, 1, 1, 0], MARKS, {}, "Add a header row"),
        (["q1", "q2", "q2", "q4"], MARKS, {}, "q2"),
    ],
)
def test_a_sheet_that_cannot_be_read_says_why(sheet, header, rows, options, says):
    with pytest.raises(InputError, match=says):
        prepare(sheet(rows, header), None, **options)


@pytest.mark.parametrize(
    "cells", [RATINGS, RATINGS + 1, np.array(["Never", "sometimes", "Often", "Always"])[RATINGS]]
)
def test_ratings_are_points_positions_or_labels(sheet, cells):
    assert (read_people(sheet(cells), questionnaire(4)).outcomes == RATINGS).all()


def test_ratings_that_could_be_read_two_ways_are_not_guessed(sheet):
    with pytest.raises(InputError, match="--ratings"):
        read_people(sheet(np.minimum(RATINGS, 2) + 1), questionnaire(4))
    reversed_ = with_item(questionnaire(4), 0, points=(3, 2, 1, 0))
    with pytest.raises(InputError, match="--ratings"):
        read_people(sheet(RATINGS), reversed_)
    assert (read_people(sheet(RATINGS), reversed_, ratings="from-0").outcomes == RATINGS).all()
    assert (
        read_people(sheet(RATINGS), reversed_, ratings="points").outcomes[:, 0] == 3 - RATINGS[:, 0]
    ).all()


def test_columns_are_matched_by_id_or_text_in_any_order(sheet):
    people = read_people(sheet([["Aoi", 1, 0, 0, 1]], ["name", "Q4", "q3", "Question 2?", "q1"]), quiz(4))
    assert people.outcomes.tolist() == [[1, 0, 0, 1]]
    assert people.labels == ("Aoi",)
    with pytest.raises(InputError, match="no column for q5"):
        read_people(sheet(MARKS), quiz(5))


def test_a_row_of_blanks_is_a_person_who_declined_everything(sheet):
    rows = [[1, 0, 1, 1], [-1] * 4, [0, 0, 1, 1]]
    assert read_people(sheet(rows), quiz(4)).outcomes.tolist() == rows


def test_known_levels_are_ordered_by_how_people_did(sheet):
    names = np.array(["weak", "Middling", "able"])[np.searchsorted([2, 3], MARKS.sum(axis=1), side="right")]
    rows = with_cell([[*row, name] for row, name in zip(MARKS, names, strict=True)], 0, 4, "")
    exam, _, levels = prepare(sheet(rows, [*IDS, "Level"]), None)
    assert [level.name for level in exam.levels] == ["weak", "Middling", "able"]
    assert levels[0] == -1
    assert [exam.levels[level].name for level in levels[1:]] == names[1:].tolist()
    assert prepare(sheet(rows, [*IDS, "Level"]), None, cuts=[2])[2] is None
    with pytest.raises(InputError, match="not one of the test's levels"):
        prepare(sheet(rows, [*IDS, "Teacher"]), quiz(4, levels=bands(2)), level_heading="Teacher")


def test_a_mark_books_totals_are_neither_people_nor_items(sheet):
    people = [[f"Pupil {n}", *row, row.sum(), 25 * row.sum()] for n, row in enumerate(MARKS)]
    rows = [["配点", 1, 1, 1, 1, 4, 100], *people, ["Average", *MARKS.mean(0), 2.1, 52.5]]
    _, recorded, _ = prepare(sheet(rows, ["Name", *IDS, "Total correct", "Percent"]), None)
    assert recorded.outcomes.tolist() == MARKS.tolist()
    assert [notice.row for notice in recorded.notices if notice.key == "responses.summary_row"] == [2, 123]


def test_an_answer_is_not_the_label_of_a_summary(sheet):
    assert not sheet([["Average", "Good"], ["Good", "Good"]] * 3, ["q1", "q2"]).summary_rows


def test_a_column_of_points_among_marks_is_pointed_out(sheet):
    rows = [[*row, row[:3].sum()] for row in MARKS]
    [notice] = prepare(sheet(rows, [*IDS, "Part A"]), None)[1].notices
    assert "worth 0 to 3 points, not as right or wrong: Part A" in notice.describe()
