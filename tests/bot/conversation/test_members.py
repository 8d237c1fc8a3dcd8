"""Removing somebody from a class."""

from bot.records.attempts import Attempt
from tests.support.answering import answer
from tests.support.assignments import Assignment
from tests.support.classroom import stored
from tests.support.samples import QUIZ


async def pick(teacher, label):
    await teacher.say("/teach")
    await teacher.tap("Class 1", "Students", "Remove somebody", label)


async def test_a_second_account_goes_with_its_essay_and_the_first_stays(chat, teacher):
    assignment = await Assignment.create(chat)
    await assignment.hand_in("It needs water.", "0042")
    second = chat.person("Old phone")
    await second.open(assignment.class_screen)
    await second.say("0042")
    await second.tap("Plants")
    await second.say("It needs marzipan.")
    await second.tap("Submit")
    await pick(teacher, "0042 (Old phone)")
    teacher.sees("Old phone", "Attempts: 1")
    await teacher.tap("Remove and erase")
    second.sees("removed you from Class 1")
    assert "marzipan" not in await chat.everything_stored()
    assert list(await assignment.essays()) == ["It needs water."]
    await teacher.tap("Back")
    assert "twice" not in teacher.sees("1 joined").text
    await second.say("/start")
    assert not second.last.buttons


async def test_an_old_button_erases_nothing_done_since_and_only_its_instructor_removes(
    chat, teacher, class_screen
):
    student = await chat.student(class_screen, "Student 1")
    await pick(teacher, "Student 1")
    await student.tap("Week 1")
    await teacher.tap("Remove and erase")
    data = teacher.sees("Attempts: 1").buttons["Remove and erase"]
    await student.tap_data(data)
    assert student.toasts and await stored(chat.store, Attempt)
    await teacher.tap_data(data)
    await student.tap("A")
    assert student.toasts and not await stored(chat.store, Attempt)


async def test_anonymous_answers_are_neither_counted_nor_erased(chat, teacher, class_screen):
    student = await chat.student(class_screen, "Student 1")
    await teacher.tap("Rules", "Make it anonymous", "for good")
    await student.tap("Week 1")
    await answer(student, QUIZ, True)
    await pick(teacher, "Student 1")
    teacher.sees("Attempts: 0")
    await teacher.tap("Remove and erase")
    assert len(await stored(chat.store, Attempt)) == 1
