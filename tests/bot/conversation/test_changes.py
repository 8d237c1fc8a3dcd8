"""What a change to a test does to the attempts that were made before it."""

import pytest

from config.readers import read_exam
from tests.support.assignments import Assignment
from tests.support.exports import page_text, workbook

HEADER = "question,answer,tolerance\n"


async def answered(chat, teacher, sheet, typed):
    screen = await chat.make_class()
    await chat.add_test("Week 1.csv", HEADER + sheet)
    await teacher.tap("Open")
    student = await chat.student(screen, "Student 1")
    await student.tap("Week 1")
    await student.say(typed)
    student.sees("Marks: 0 of 1")
    return student


async def test_a_corrected_tolerance_marks_finished_attempts_again(chat, teacher):
    student = await answered(chat, teacher, "Pi?,3.1416,0\n", "3.14")
    await teacher.tap("Edit", "Replace")
    await teacher.upload("Week 1.csv", HEADER + "Pi?,3.1416,0.01\n")
    teacher.sees("1 key changes", "3.1416 → 3.1416 ± 0.01")
    await teacher.tap("Publish")
    await student.tap("See my result")
    student.sees("Marks: 1 of 1")


async def test_a_replacement_shows_the_accepted_spelling_that_it_would_drop(chat, teacher):
    await answered(chat, teacher, "Black and white give?,grey,\n", "gray")
    await teacher.tap("Edit", "Questions", "1. Black", "Accept another")
    await teacher.say("gray")
    await teacher.tap("Back", "Back", "Replace")
    await teacher.upload("Week 1.csv", HEADER + "Black and white give?,grey,\nRed and white give?,pink,\n")
    teacher.sees("1 key changes", "1. grey / gray → grey")


async def test_a_key_corrected_in_a_served_file_marks_earlier_attempts(chat):
    def exam(key):
        return read_exam(f"{HEADER}Black and white give?,{key},\n".encode(), "colours.csv").exam

    await chat.serve("colours", exam("green"))
    student = chat.person()
    await student.say("/start colours")
    await student.say("grey")
    await chat.serve("colours", exam("grey"))
    await student.say("/history")
    student.sees("(1 of 1)")


async def test_essays_on_a_replaced_prompt_are_not_counted_under_the_new_one(chat, teacher):
    assignment = await Assignment.create(chat, scale="0-100")
    await assignment.hand_in("It needs water.", "Early")
    await assignment.open_prompt("Grade essays")
    await teacher.say("80")
    await teacher.tap_data(f"edit:{assignment.id}")
    await teacher.tap("Type the prompts again")
    await assignment.type_in("Why are leaves green?")
    await teacher.tap("Publish")
    await assignment.hand_in("Chlorophyll.", "Late")
    await assignment.open_prompt("Grade essays", "4")

    await teacher.tap_data(f"report:{assignment.id}")
    report = page_text(teacher.last.file)
    assert "Prompt 1 Why are leaves green? Graded 1 Scored 0 Waiting 0 Mean 4.0" in report
    assert "Mean 80.0" in report
    await teacher.say("/language ja")
    await teacher.tap_data(f"export:{assignment.id}:xlsx")
    book = workbook(teacher.last.file)
    marks = [(row["設問1 採用する点"], row["設問1 (v1) 採用する点"]) for row in next(iter(book.values()))]
    assert marks == [("", 80), (4, "")]
    assert [row["設問"] for row in book["小論文"]] == ["設問1 (v1)", "設問1"]


@pytest.mark.parametrize(
    ("sheet", "given", "key"),
    [
        ("Black and white give?,green,\n", "gray", "grey | gray"),
        ("Black and white give?,green,\n", "gray", "grey / gray"),
        ("Pi?,3.1416,0\n", "3.14", "3.1416 ± 0.01"),
    ],
)
async def test_a_key_typed_as_the_sheet_or_the_screen_writes_it(chat, teacher, sheet, given, key):
    student = await answered(chat, teacher, sheet, given)
    await teacher.tap("Edit", "Questions", "1. ", "Correct the key")
    await teacher.say(key)
    await student.tap("See my result")
    student.sees("Marks: 1 of 1")


async def test_a_waiting_version_is_not_dropped_unsaid(teacher, class_screen):
    await teacher.tap("Edit", "Replace")
    await teacher.upload("Week 1.csv", HEADER + "Pi?,3.1416,0.01\n")
    await teacher.tap("Back", "Edit", "Rename")
    await teacher.say("Week one")
    teacher.sees("awaited approval")
