import datetime
from io import BytesIO

import pytest
import segno
from xlsxwriter import Workbook

from config import limits
from config.catalogue import LANGUAGES
from config.readers.templates import template
from tests.support.files import keys, read, refusal, told, workbook, zipped

HEADER = "Question,A,B,C,Answer\n"


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{HEADER}She ___.,go,goes,going,{answer}"
            for answer in ("B", "b", "2", "２", "②", "(B)", "Goes", "B. goes")
        ),
        "Unit 3\nQuestions\n\nQUESTION;Option 1;Option 2;Option 3;Correct answer\n"
        "She ___.;go;goes;going;Option 2",
        "問題,問題文,選択肢ア,選択肢イ,選択肢ウ,正答\n1,She ___.,go,goes,going,イ",
        "question,choices,answer\nShe ___.,go | goes | going,goes",
        'question,options,key\nShe ___.,"a) go\nb) goes\nc) going",b',
        "question,choice,choice,choice,answer\nShe ___.,go,goes,going,2",
        "question,correct answer,wrong 1,wrong 2\nShe ___.,goes,going,go",
        "Answer,C,B,A,Question\nB,going,goes,go,She ___.",
        "Question,A,B,C,D,Answer\nShe ___.,go,,goes,going,C",
        *(
            f"{HEADER}She ___.,{choices}"
            for choices in (
                "A) go,B) goes,C) going,goes",
                "①go,②goes,③going,②goes",
                "1. go,2. goes,3. going,2",
            )
        ),
        *(
            f"Question,A,B,C,{heading}\nShe ___.,go,goes,going,B"
            for heading in ("Ans", "Correct letter", "Right", "正解の記号")
        ),
        *(
            f'question,choices,answer\nShe ___.,"{cell}",B'
            for cell in ("['go', 'goes', 'going']", "A) go B) goes C) going", "go/goes/going")
        ),
        "question,choice_a,choice_b,choice_c,answer\nShe ___.,go,goes,going,choice_b",
        "Question,Choice #1,Choice #2,Choice #3\nShe ___.,go,*goes,going",
        "Question,Correct answer,Option 2,Option 3\nShe ___.,goes,going,go",
        "Question,Answer,Distractors\nShe ___.,goes,going; go",
        "|Question|A|B|C|Answer|\n|---|---|---|---|---|\n|She ___.|go|goes|going|B|",
    ],
)
def test_every_layout_gives_the_same_item(text):
    reading = read(text, "quiz.csv")
    [item] = reading.exam.items
    assert (item.text, item.choices, item.correct) == ("She ___.", ("go", "goes", "going"), ("goes",))
    assert not reading.skipped + reading.notes


def test_shift_jis_and_pasted_cells():
    text = "問題\t選択肢1\t選択肢2\t正解\n①は誰ですか\t髙橋\t1～3\t１"
    for reading in (read(text.encode("cp932"), "a.csv"), read(text)):
        assert (reading.exam.items[0].choices, reading.exam.language) == (("髙橋", "1～3"), "ja")


def test_kinds_follow_from_the_answer():
    rows = [
        'a,x,y,z,"A, C"',
        "b,,,,FALSE",
        "c,,,,grey | gray",
        "d,,,,3.14 ± 0.01",
        "e,,,,007",
        "f,x,y,All of the above,C",
    ]
    items = read(HEADER + "\n".join(rows), "a.csv").exam.items
    assert [(item.kind, item.correct, item.tolerance) for item in items[:5]] == [
        ("multiple", ("x", "z"), 0),
        ("truefalse", ("False",), 0),
        ("text", ("grey", "gray"), 0),
        ("number", ("3.14",), 0.01),
        ("text", ("007",), 0),
    ]
    assert (items[0].shuffle, items[5].shuffle) == (True, False)


def test_an_answer_that_is_a_text_and_a_place_follows_the_other_rows():
    ambiguous = HEADER + "1 + 1?,2,3,4,2\n"
    assert keys(read(ambiguous + "Sky?,red,blue,green,blue", "a.csv"))[0] == ("2",)
    assert keys(read(ambiguous + "Sky?,red,blue,green,2", "a.csv"))[0] == ("3",)
    assert told(read(ambiguous + "Sky?,red,blue,green,B", "a.csv").skipped) == [(2, "key_ambiguous")]


def test_answers_counted_from_zero_are_refused():
    assert refusal(read, HEADER + "a,x,y,z,1\nb,x,y,z,0", "a.csv") == [(3, "counts_from_zero")]
    headed = "question,option_0,option_1,option_2,answer\na,x,y,z,"
    assert refusal(read, headed + "1", "a.csv") == [(1, "counts_from_zero")]
    assert keys(read(headed + "y", "a.csv")) == [("y",)]


@pytest.mark.parametrize("columns", ["1st,2nd,3rd", "Response 1,Response 2,Response 3", "Choices,,"])
def test_choices_under_unknown_headings_are_found_by_the_answers(columns):
    reading = read(f"Question,{columns},Answer\nShe ___.,go,goes,going,2", "a.csv")
    assert (keys(reading), told(reading.notes)) == ([("goes",)], [(1, "choices_inferred")])


def test_other_columns_beside_short_answers_are_not_choices():
    rows = "Question,Answer,Word,Source\n猫,cat,cat,p. 3\n犬,dog,dog,p. 4\n鳥,bird,bird,p. 5"
    assert {item.kind for item in read(rows, "a.csv").exam.items} == {"text"}


def test_numbers_with_no_key_are_not_a_questionnaire():
    assert refusal(read, "Question,A,B,C\n5 × 4?,10,20,25", "a.csv")[0] == (2, "no_answer_column")


def test_t_and_f_are_true_and_false_only_together():
    def kinds(rows):
        return [item.kind for item in read("Q,A\n" + rows, "a.csv").exam.items]

    assert kinds("Whales are fish.,F\nIce floats.,T") == ["truefalse", "truefalse"]
    assert kinds("Fluorine?,F\nTrue or false: ice sinks.,F") == ["text", "truefalse"]


def test_a_merged_passage_serves_all_its_rows_and_superscripts_stay_raised():
    data = BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        page = book.add_worksheet()
        page.write_row("A1", ["Passage", "Question", "A", "B", "Answer"])
        page.merge_range("A2:A3", "A square has sides of 10.")
        for row, question in enumerate(["Its area?", "Its perimeter?", "Legs of a cat?"], 1):
            page.write_row(row, 1, [question, 4, 40, "A"])
        page.write_rich_string("C2", "10", book.add_format({"font_script": 1}), "2")
    items = read(data.getvalue(), "a.xlsx").exam.items
    assert [item.passage for item in items] == ["A square has sides of 10."] * 2 + [""]
    assert items[0].correct == ("10²",)
    assert keys(read("Question,Answer\nAs a power?,10²", "a.csv")) == [("10²",)]


def test_every_unusable_row_is_listed_and_the_rest_are_kept():
    rows = {
        "a,x,y,z,D": "key_not_a_choice",
        "b,x,y,z,": "no_answer",
        ",x,y,z,A": "no_text",
        "c,x,x,z,C": "choice_twice",
        "d,x,,,A": "too_few_choices",
        "e,,,,B": "too_few_choices",
        "f,2-Jan,1,2,B": "date",
        "g,1月2日,1,2,B": "date",
        "h,#NAME?,y,z,B": "formula_error",
        "i, with a comma,x,y,z,A": "overlong",
        'j,,,,"1,234"': "ambiguous_number",
        "k" * 4000 + ",x,y,z,A": "too_long",
    }
    reading = read(HEADER + "\n".join([*rows, "fine,x,y,z,A"]), "a.csv")
    assert told(reading.skipped) == list(enumerate(rows.values(), 2))
    assert [item.text for item in reading.exam.items] == ["fine"]


def test_excels_conversions_are_undone_or_named():
    rows = [
        ["Question", "A", "B", "Answer"],
        ["A quarter?", (0.25, "0%"), (0.4, "0%"), "A"],
        ["A half?", (datetime.date(2027, 1, 2), "d-mmm"), 2, "A"],
    ]
    reading = read(workbook(Quiz=rows), "a.xlsx")
    assert (keys(reading), told(reading.skipped)) == ([("25%",)], [(3, "date")])


def test_kahoot():
    answers = [f"Answer {number} - max 75 characters" for number in range(1, 5)]
    header = ["", "Question - max 120 characters", *answers, "Time limit (sec) – 5, 10, 20"]
    rows = [["", "Quiz template"], *[[]] * 6, [*header, "Correct answer(s) - choose at least one"]]
    rows += [
        [1, "1 + 1?", 2, 1, 4, 3, 20, 1],
        [2, "Odd?", 2, 1, 4, 3, 20, "2,4"],
        [3, "", "", "", "", "", 20],
    ]
    reading = read(workbook(Sheet1=rows), "kahoot.xlsx")
    assert [(item.kind, item.correct) for item in reading.exam.items] == [
        ("single", ("2",)),
        ("single", ("1", "3")),
    ]
    assert (reading.skipped, told(reading.notes)) == ((), [(8, "time_limits")])


def test_quizizz():
    reading = read(
        "Question Text,Question Type,Option 1,Option 2,Option 3,Correct Answer,Time in seconds,Image Link,"
        "Answer explanation\n"
        "1 + 1?,Multiple Choice,2,3,4,1,30,https://example.org/a.png,Count.\n"
        'Even?,Checkbox,2,3,4,"1,3",30,,\n'
        "Capital of Italy?,Fill-in-the-Blank,Rome,Roma,,,30,,\n"
        "Describe Rome.,Open-Ended,,,,,30,,\n"
        "Like it?,Poll,yes,no,,,30,,\n",
        "quizizz.csv",
    )
    first = reading.exam.items[0]
    assert keys(reading) == [("2",), ("2", "4"), ("Rome", "Roma")]
    assert (first.picture, first.explanation, reading.media) == ("https://example.org/a.png", "Count.", {})
    assert ([one.text for one in reading.exam.prompts], told(reading.skipped)) == (
        ["Describe Rome."],
        [(6, "unknown_type")],
    )


def test_essay_prompts():
    [prompt] = read("課題,最小字数,最大字数,模範解答\n環境について述べよ。,100,400,例", "a.csv").exam.prompts
    assert (prompt.unit, prompt.min_length, prompt.max_length, prompt.reference) == (
        "characters",
        100,
        400,
        "例",
    )


def test_ids_outlast_reordering_and_a_corrected_key_but_not_rewording():
    before = read(HEADER + "a,x,y,z,A\nb,x,y,z,A\nc,x,y,z,A", "a.csv").exam.items
    after = read(HEADER + "b,z,y,x,B\na,x,y,z,A\nc!,x,y,z,A", "a.csv").exam.items
    assert [item.id for item in after[:2]] == [before[1].id, before[0].id]
    assert after[2].id != before[2].id


def test_given_ids_are_kept_and_must_differ():
    reading = read("ID,Question,Answer,Author\nv1,a,x,me\nv1,b,y,me", "a.csv")
    assert ([item.id for item in reading.exam.items], told(reading.skipped)) == (["v1"], [(3, "id_twice")])
    assert told(reading.notes) == [(1, "unused_column")]


def test_a_picture_placed_on_a_row_belongs_to_its_question():
    picture, data = BytesIO(), BytesIO()
    segno.make("a").save(picture, kind="png")
    with Workbook(data) as book:
        page = book.add_worksheet()
        for row, cells in enumerate([["Question", "Answer"], ["Plain?", "x"], ["What is this?", "y"]]):
            page.write_row(row, 0, cells)
        page.set_row(2, 60)
        page.insert_image(2, 3, "a.png", {"image_data": picture})
    reading = read(data.getvalue(), "a.xlsx")
    assert [reading.media.get(item.picture) for item in reading.exam.items] == [None, picture.getvalue()]


def test_a_zipped_folder_brings_its_pictures():
    sheet = "Question,Answer,Picture\na,x,Pictures\\Cat.png\nb,y,dog.png"
    reading = read(
        zipped({"unit/q.csv": sheet, "unit/pictures/cat.png": b"cat", "__MACOSX/q.csv": ""}), "u.zip"
    )
    assert (reading.media, told(reading.skipped)) == ({"Pictures\\Cat.png": b"cat"}, [(3, "media_missing")])


def test_too_many_questions_are_refused():
    rows = (f"q{number},x" for number in range(limits.ITEMS + 1))
    assert refusal(read, "Question,Answer\n" + "\n".join(rows), "a.csv") == [(None, "too_many_items")]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_quiz_template_is_a_working_test(language):
    reading = read(template("quiz", language), "quiz.xlsx")
    assert [item.kind for item in reading.exam.items] == ["single", "multiple", "truefalse", "text", "number"]
    assert (reading.exam.language, reading.exam.health, reading.skipped + reading.notes) == (
        language,
        None,
        (),
    )
