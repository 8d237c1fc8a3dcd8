import pytest

from config.errors import InputError
from config.essay_sheet import read_essays, read_to_score, scale_of


def read(text, **options):
    return read_essays(text.encode(), "class.csv", **options)


def faults(text, **options):
    with pytest.raises(InputError) as caught:
        read(text, **options)
    assert caught.value.describe("ja") != caught.value.describe("en")
    return [(found.row, found.key.split(".")[1]) for found in caught.value.faults]


def test_japanese_headings_and_grades():
    first, second = read("氏名,課題,答案,評点,模範解答\n青木,１,水が必要,４点,水と光\n井上,1,光,,\n").essays
    assert (first.label, first.text, first.grade, first.reference) == ("青木", "水が必要", 4, "水と光")
    assert (second.row, second.grade, second.prompt) == (3, None, first.prompt)


def test_every_bad_row_is_named():
    sheet = f"text,score\na,good\nb,7\n{'c' * 20_001},3\nd,80%\ne,3\n"
    assert faults(sheet, scale=(1, 5)) == [
        (2, "not_a_number"),
        (3, "off_scale"),
        (4, "too_long"),
        (5, "per_cent"),
    ]
    assert faults("text,grade\n" + "a,x\n" * 50)[-1] == (None, "more")
    assert faults("text,name\na,b\n", graded=True) == [(1, "no_column")]


@pytest.mark.parametrize(
    ("grades", "scale"),
    [((2, 3), (1, 5)), ((0, 1, 3), (0, 3)), ((2.5, 7.5), (2, 8)), ((0, 50, 100), (0, 100))],
)
def test_the_scale_follows_the_grades(grades, scale):
    sheet = read("text,grade\n" + "".join(f"a,{grade}\n" for grade in grades))
    assert scale_of(sheet.table, sheet.essays) == scale


@pytest.mark.parametrize("stray", [33, -9, 999])
def test_a_stray_grade_is_not_taken_for_a_wide_scale(stray):
    sheet = read(f"text,grade\na,1\nb,{stray}\nc,3\nd,5\n")
    with pytest.raises(InputError, match=f"row 3: The grade {stray} is far"):
        scale_of(sheet.table, sheet.essays)


def test_two_raters_are_compared_with_each_other_and_not_with_their_sum():
    assert read("text,score,rater1,rater2\na,7,3,4\nb,2,1,\n").two_grades() == {2: (3, 4)}
    assert read("text,score,score2\na,1,2\n").two_grades() == {2: (1, 2)}


@pytest.mark.parametrize("text", ['text\na\n""\nc\n', "text,grade\na,?\n,\nc,\n"])
def test_an_empty_essay_keeps_its_row_when_scoring(tmp_path, text):
    (tmp_path / "new.csv").write_text(text, encoding="utf-8")
    assert [essay.text for essay in read_to_score(tmp_path / "new.csv").essays] == ["a", "", "c"]


def test_na_is_no_grade():
    assert [essay.grade for essay in read("text,grade\na,NA\nb,-\nc,3").essays] == [None, None, 3]


def test_a_column_that_could_also_be_the_essay_or_its_grade_is_named():
    sheet = read("Grade,Answer,Response,Score\n7,The right one,A pupil's,3")
    assert sheet.essays[0].text == "A pupil's"
    assert [found.values for name in ("text", "grade") for found in sheet.passed_over(name)] == [
        {"used": "Response", "other": "Answer"},
        {"used": "Grade", "other": "Score"},
    ]
