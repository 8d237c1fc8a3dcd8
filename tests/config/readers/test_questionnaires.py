import pytest

from config.catalogue import LANGUAGES
from config.readers.templates import template
from tests.support.files import read, refusal, told

ONE_SHEET = """\
Title,Strain
Help text,Call the nurse.
Keep for days,30

Question,Reverse,Safety
Tense,,
Rested,x,
Unsafe,,Often

Choice,Points
Never,1
Sometimes,2
Often,3

Band,From total,Advice
High,7-9,See the nurse.
Low,3-6,Fine.
"""


def test_one_csv_file_can_say_everything():
    reading = read(ONE_SHEET, "a.csv")
    exam = reading.exam
    assert [(item.points, item.worrying_from, item.shuffle) for item in exam.items] == [
        ((1, 2, 3), None, False),
        ((3, 2, 1), None, False),
        ((1, 2, 3), 3, False),
    ]
    assert [(level.name, level.from_total) for level in exam.levels] == [("Low", 3), ("High", 7)]
    assert (exam.title, exam.health.help, exam.keep_days) == ("Strain", "Call the nurse.", 30)
    assert not reading.skipped + reading.notes


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Unsafe,,Often", "Unsafe,,maybe", (8, "bad_safety")),
        ("Unsafe,,Often", "Unsafe,,1", (8, "worrying_range")),
        ("Rested,x", "Rested,perhaps", (7, "not_yes_or_no")),
        ("Often,3", "Often,2.5", (13, "not_whole")),
        ("7-9", "", (16, "level_without_total")),
        ("From total", "Starting at", (16, "level_without_total")),
        ("7-9", "70", (None, "level_unreachable")),
        ("Keep for days,30", "Keep for days,0", (3, "bad_value")),
        ("Keep for days,30", "Health check,no", (None, "safety_without_health")),
    ],
)
def test_a_faulty_questionnaire_is_refused_whole(old, new, expected):
    """A skipped question would lower every total, and might be the safety item."""
    assert refusal(read, ONE_SHEET.replace(old, new), "a.csv")[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Question,A,B,C\nTense,No (0),A little (1),Very (3)\nSad,No = 0,A little = 1,Very = 3",
        'Question,A,B,C,Points\nTense,No,A little,Very,"0, 1, 3"\nSad,,,,',
    ],
)
def test_choices_and_points_in_the_rows(text):
    reading = read(text, "a.csv")
    assert {(item.choices, item.points) for item in reading.exam.items} == {
        (("No", "A little", "Very"), (0, 1, 3))
    }
    assert (len(reading.exam.items), told(reading.notes)) == (2, [(None, "no_bands")])


def test_points_are_never_guessed():
    assert refusal(read, "Question,A,B,Type\nTense,No,Yes,rating", "a.csv") == [(2, "no_points")]


def test_yes_and_no_mark_safety_even_where_they_are_the_choices():
    exam = read("Question,A,B,Safety\nTense,No (0),Yes (1),no\nUnsafe,,,yes", "a.csv").exam
    assert [item.worrying_from for item in exam.items] == [None, 1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_template_is_a_working_health_check(language):
    reading = read(template("questionnaire", language), "check.xlsx")
    exam = reading.exam
    assert (exam.items[1].points, exam.items[3].worrying_from, len(exam.levels)) == ((3, 2, 1, 0), 1, 3)
    assert exam.health.help and exam.instructions
    assert (exam.language, reading.skipped + reading.notes) == (language, ())
