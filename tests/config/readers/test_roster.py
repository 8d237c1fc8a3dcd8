import pytest

from config import limits
from config.readers.roster import read_roster
from tests.support.files import refusal, told, workbook


@pytest.mark.parametrize(
    "data",
    [
        b"Student ID,Name,Email\n007,Alpha One,a@example.org\ns12,Beta Two,",
        b"Class 3\n\nNo;Student number;Surname;Name\n1;007;One;Alpha\n2;s12;Two;Beta",
        "００７　Alpha One\nBeta Two (s12)".encode(),
        b"Roll No,Pupil,Class\n007,Alpha One,7B\ns12,Beta Two,7B",
        b"1. Alpha One, 007\n2. Beta Two, s12",
        workbook(a=[[(7, "000"), "Alpha One"], ["s12", "Beta Two"]]),
    ],
    ids=range(6),
)
def test_numbers_and_names(data):
    assert read_roster(data) == ((("007", "Alpha One"), ("s12", "Beta Two")), ())


@pytest.mark.parametrize(
    "text",
    ["髙学生　甲\n生徒 乙\n児童 丙", "姓,名\n髙学生,甲\n生徒,乙\n児童,丙", "髙学生 甲、生徒 乙、児童 丙"],
)
def test_names_alone(text):
    assert read_roster(text.encode("cp932")).students == (("", "髙学生 甲"), ("", "生徒 乙"), ("", "児童 丙"))


def test_repeated_and_mangled_numbers_are_listed():
    roster = read_roster(b"id,name\n1,Alpha\n2,Alpha\n1,Beta\n2.02E+11,Gamma")
    assert (len(roster.students), told(roster.skipped)) == (2, [(4, "twice"), (5, "converted")])


def test_nobody_and_too_many():
    assert refusal(read_roster, b"name") == [(None, "nobody")]
    crowd = "\n".join(map(str, range(limits.ROSTER + 1)))
    assert refusal(read_roster, crowd.encode()) == [(None, "too_many")]


def test_a_name_that_looks_like_a_heading_drops_nobody():
    for names in (["Student A", "Sid", "Student B"], [f"Student {letter}" for letter in "MNOPQRST"]):
        assert [one.name for one in read_roster("\n".join(names).encode()).students] == names
