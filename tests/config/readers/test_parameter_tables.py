import pytest

from config.measurement import IrtItem
from tests.support.files import read, refusal, told


@pytest.mark.parametrize(
    "text",
    [
        "item,A,B\ne1,0.9,0.25\ne2,0.5,0.5",
        "My table\n\n項目;A;B\ne1;0,9;25%\ne2;０．５;0,5",
        ",A,B,Remarks\ne1,0.9,0.25,easy\ne2,0.5,0.5,",
    ],
)
def test_a_table_of_probabilities_lists_its_highest_level_first(text):
    exam = read(text, "a.csv").exam
    assert [level.name for level in exam.levels] == ["B", "A"]
    assert exam.parameters.probabilities["e1"] == ((0.75, 0.25), (0.1, 0.9))
    assert (exam.items[0].kind, exam.items[0].text, exam.items[0].choices) == (
        "oral",
        "e1",
        ("Right", "Wrong"),
    )


def test_a_table_that_seems_upside_down_is_noted():
    assert told(read("item,poor,good\ne1,0.2,0.9", "a.csv").notes) == [(1, "levels_reversed")]


def test_every_bad_cell_is_named():
    text = "item,good,poor\ne1,90,0.5\ne2,0.9,\ne3,high,0.5\ne4,0.9,0.5\ne4,0.8,0.5"
    expected = [(2, "not_a_probability"), (3, "blank_cell"), (4, "not_a_number"), (6, "id_twice")]
    assert refusal(read, text, "a.csv") == expected


def test_irt_parameters():
    exam = read("item,a,b,c,d,Group\n1,2.2,-1.8,0.2,1.0,Audio\n2,1.1,0.4,,,Text", "a.csv").exam
    assert exam.parameters.irt == {"1": IrtItem(a=2.2, b=-1.8, c=0.2), "2": IrtItem(a=1.1, b=0.4)}
    assert ([item.topic for item in exam.items], exam.levels) == (["Audio", "Text"], ())


def test_graded_items_become_ratings():
    exam = read("a,b1,b2\n1.5,-1,1", "a.csv").exam
    assert (exam.items[0].points, exam.parameters.irt["1"].b) == ((0, 1, 2), (-1, 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("item,A,B,C\ne1,0.9,0.5,0.1\ne2,0.8,-0.6,0.2", (3, "not_a_probability")),
        ("item,A,B,C\ne1,90,50,10", (2, "not_a_probability")),
        ("level,e1,e2\ngood,0.9,0.8\npoor,0.2,0.1", (1, "levels_in_rows")),
        (",a1,d,g,u\ne1,1.2,-1.8,0,1\ne2,1.4,-0.8,0,1", (1, "irt_headings")),
    ],
)
def test_a_faulty_table_is_not_taken_for_another_kind(text, expected):
    assert refusal(read, text, "a.csv") == [expected]


def test_irt_parameters_that_could_be_probabilities_are_noted():
    assert told(read("item,a,b,c\ne1,0.9,0.5,0.1", "a.csv").notes) == [(1, "read_as_irt")]


@pytest.mark.parametrize("headings", ["A,B,C", "Dscrmn,Dffclt,Gussng", "alpha,beta,guess"])
def test_irt_parameters_as_other_programs_head_them(headings):
    exam = read(f",{headings}\ne1,1.2,-0.3,0.2", "a.csv").exam
    assert exam.parameters.irt == {"e1": IrtItem(a=1.2, b=-0.3, c=0.2)}
