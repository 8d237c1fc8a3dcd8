import pytest

from tests.support.answering import answer
from tests.support.assignments import Assignment
from tests.support.chat import DAY, HOUR, MINUTE
from tests.support.samples import QUIZ


@pytest.fixture
async def student(chat, class_screen):
    return await chat.student(class_screen, "Student 1")


async def finish(student, right):
    while "Your level" not in student.last.text:
        await answer(student, QUIZ, right)


async def open_case(teacher, name="Student 1"):
    await teacher.say("/teach")
    await teacher.tap("Class 1", "Week 1", "Results", "Give one student", name)


async def pass_deadline(chat):
    await chat.wait(DAY)
    await chat.wait(MINUTE)


async def test_one_student_gets_one_more_attempt_and_it_counts(chat, teacher, class_screen, student):
    other = await chat.student(class_screen, "Student 2")
    for one in (student, other):
        await one.tap("Week 1")
        await finish(one, False)
    await open_case(teacher)
    teacher.sees("Attempts begun: 1 (allowed: 1)", "no attempt left")
    data = teacher.last.buttons["Give another attempt"]
    await teacher.tap_data(data)
    teacher.sees("allowed: 2", "I have told them")
    await teacher.tap_data(data)
    assert str(student).count("Your instructor has given you") == 1

    await chat.wait(MINUTE)
    await student.tap("Open it")
    await finish(student, True)
    for one in (student, other):
        await one.say("/start")
        await one.tap("Week 1")
        one.sees("no attempts left")
    await teacher.tap("Back", "Back", "Finished")
    teacher.sees("Student 1 · Advanced · 4/4", "Student 2 · Beginning · 0/4")


async def test_more_time_lets_one_student_go_on_until_their_own_deadline(
    chat, teacher, class_screen, student
):
    absentee = await chat.student(class_screen, "Student 2")
    await teacher.tap("Rules", "Deadline", "UTC", "End of today")
    await student.tap("Week 1")
    await answer(student, QUIZ, True)
    await pass_deadline(chat)
    await open_case(teacher)
    assert "no attempt left" not in teacher.sees("need more time").text
    await teacher.tap("+1 hour")
    student.sees("more time", "Due: 2027-01-16 09:01")
    await student.tap("Open it")
    student.sees("Question 2 of 4")
    await absentee.tap("Week 1")
    absentee.sees("The deadline for Week 1 was")
    await chat.wait(HOUR + 40)
    student.sees("has passed", "Marks: 1 of 4")


async def test_time_given_beforehand_keeps_a_draft_from_being_handed_in(chat, teacher):
    assignment = await Assignment.create(chat)
    await assignment.set_rule("Deadline", "UTC", "End of today")
    student = await chat.student(assignment.class_screen, "Student 1")
    await student.tap("Plants")
    await student.say("It needs water.")
    await teacher.tap("Back", "Results", "Give one student", "Student 1", "+1 week")
    await pass_deadline(chat)
    assert await assignment.essays() == {}
    await teacher.tap("Withdraw")
    assert list(await assignment.essays()) == ["It needs water."]


async def test_an_absentee_can_take_a_closed_test_that_stays_closed_to_others(
    chat, teacher, class_screen, student
):
    await teacher.tap("Close")
    await open_case(teacher)
    await teacher.tap("+1 day")
    await student.say("/start")
    await student.tap("Week 1", on=student.last)
    await finish(student, True)
    student.sees("Marks: 4 of 4")
    other = await chat.student(class_screen, "Student 2")
    await other.tap_data(student.find("Open it")[1])
    other.sees("is not open")


async def test_only_its_instructor_gives_allowances_and_never_in_an_anonymous_test(teacher, student):
    await teacher.tap("Close")
    await open_case(teacher)
    data = teacher.last.buttons["+1 day"]
    await student.tap_data(data)
    assert student.toasts and not student.news
    await teacher.tap("Back", "Back", "Back", "Rules", "Make it anonymous", "for good")
    await teacher.tap_data(data)
    assert teacher.toasts and not teacher.news


async def test_a_large_class_is_picked_from_by_ranges(chat, teacher, class_screen):
    for number in range(1, 33):
        await chat.student(class_screen, f"S{number}")
    await teacher.tap("Results", "Give one student")
    teacher.sees("Who gets", buttons=["S1 – S30", "S31 – S32", "« Back"])
    await teacher.tap("S31 – S32")
    teacher.sees("Who gets", buttons=["S31", "S32", "« Back"])


async def test_one_student_gets_a_longer_time_limit(chat, teacher, class_screen, student):
    other = await chat.student(class_screen, "Student 2")
    await teacher.tap("Rules", "Time limit", "10")
    await open_case(teacher)
    await teacher.tap("×1.5")
    teacher.sees("15 minutes", "I have told them")
    await student.tap("Open it", "Begin")
    await other.tap("Week 1", "Begin")
    await chat.wait(12 * MINUTE)
    await chat.wait(MINUTE)
    assert "Question" not in other.last.text
    await answer(student, QUIZ, True)
    student.sees("Question 2")


async def test_a_lapsed_deadline_of_their_own_hands_nothing_in_when_the_test_closes(chat, teacher):
    assignment = await Assignment.create(chat)
    await assignment.set_rule("Deadline", "UTC", "End of today")
    student = await chat.student(assignment.class_screen, "Student 1")
    await teacher.tap("Back", "Results", "Give one student", "Student 1", "+1 hour")
    await chat.wait(2 * DAY)
    await assignment.set_rule("Deadline", "End of tomorrow")
    await student.tap("Plants")
    await student.say("It needs")
    await teacher.tap("Back", "Close")
    await student.say("water.")
    student.sees("has been closed")
    assert await assignment.essays() == {}


async def test_nobody_is_reminded_of_a_test_that_they_cannot_take(chat, teacher, student):
    await teacher.tap("Rules", "Time limit", "10")
    await student.tap("Week 1", "Begin")
    await chat.wait(10 * MINUTE + 31)
    await teacher.tap("Back", "Results", "Remind")
    teacher.sees("no attempt left")
    assert "reminder" not in str(student)
