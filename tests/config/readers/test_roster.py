import pytest

from config import limits
from config.readers.roster import read_roster
from tests.support.files import refusal, told, workbook


@pytest.mark.parametrize(
    "data",
    [
        b"Student ID,Name,Email\n007,Ana Lee,a@example.org\ns12,Ben Ito,",
        b"Class 3\n\nNo;Student number;Surname;Name\n1;007;Lee;Ana\n2;s12;Ito;Ben",
        "００７　Ana Lee\nBen Ito (s12)".encode(),
        b"Roll No,Pupil,Class\n007,Ana Lee,7B\ns12,Ben Ito,7B",
        b"1. Ana Lee, 007\n2. Ben Ito, s12",
        workbook(a=[[(7, "000"), "Ana Lee"], ["s12", "Ben Ito"]]),
    ],
    ids=range(6),
)
def test_numbers_and_names(data):
    assert read_roster(data) == ((("007", "Ana Lee"), ("s12", "Ben Ito")), ())


@pytest.mark.parametrize(
    "text", ["髙橋　一郎\n林 花\n森 空", "姓,名\n髙橋,一郎\n林,花\n森,空", "髙橋 一郎、林 花、森 空"]
)
def test_names_alone(text):
    assert read_roster(text.encode("cp932")).students == (("", "髙橋 一郎"), ("", "林 花"), ("", "森 空"))


def test_repeated_and_mangled_numbers_are_listed():
    roster = read_roster(b"id,name\n1,Ana\n2,Ana\n1,Ben\n2.02E+11,Chie")
    assert (len(roster.students), told(roster.skipped)) == (2, [(4, "twice"), (5, "converted")])


def test_nobody_and_too_many():
    assert refusal(read_roster, b"name") == [(None, "nobody")]
    crowd = "\n".join(map(str, range(limits.ROSTER + 1)))
    assert refusal(read_roster, crowd.encode()) == [(None, "too_many")]


def test_a_name_that_looks_like_a_heading_drops_nobody():
    for names in (["Student A", "Sid", "Student B"], [f"Student {letter}" for letter in "MNOPQRST"]):
        assert [one.name for one in read_roster("\n".join(names).encode()).students] == names
