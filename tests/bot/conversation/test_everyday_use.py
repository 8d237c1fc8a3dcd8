"""What teachers and students do that the screens did not ask for."""

import pytest

from tests.support.answering import answer
from tests.support.assignments import Assignment
from tests.support.chat import DAY, HOUR, MINUTE
from tests.support.samples import QUIZ, QUIZ_CSV


@pytest.fixture
async def student(chat, class_screen):
    return await chat.student(class_screen, "Student 1")


@pytest.fixture
async def finisher(student):
    await student.tap("Week 1")
    for right in (True, False, False, False):
        await answer(student, QUIZ, right)
    return student


async def test_a_shorter_keeping_time_erases_nothing_until_it_is_confirmed(chat, teacher, finisher):
    await chat.wait(10 * DAY)
    await teacher.tap("Rules", "How long to keep")
    await teacher.say("3 days")
    asked = teacher.sees("1 attempt is older than that", "cannot be undone")
    await chat.wait(2 * HOUR)
    await teacher.tap("Erase after 3 days", on=asked)
    assert teacher.toasts
    assert "attempt:" in await chat.everything_stored()
    await teacher.tap("Back", "How long to keep")
    await teacher.say("3")
    await teacher.tap("Erase after 3 days")
    teacher.sees("kept for 3 days")
    assert "attempt:" not in await chat.everything_stored()


async def test_a_files_keeping_time_does_not_erase_through_another_rule(chat, teacher, finisher):
    await chat.wait(10 * DAY)
    await teacher.tap("Edit", "Replace from a file")
    await teacher.upload(
        "new.toml", 'title = "T"\nkeep_days = 2\n[[items]]\ntext = "Dog?"\ncorrect = ["perro"]'
    )
    await teacher.tap("Publish", "Rules", "Attempts", "2")
    teacher.sees("kept for 2 days")
    assert "attempt:" in await chat.everything_stored()


async def test_a_retake_that_was_only_opened_does_not_displace_a_result(
    chat, teacher, class_screen, finisher
):
    await teacher.tap("Rules", "Attempts", "2", "Deadline", "UTC", "End of today")
    onlooker = await chat.student(class_screen, "Student 2")
    for one in (finisher, onlooker):
        await one.tap("Week 1")
    await chat.wait(DAY)
    await chat.wait(MINUTE)
    await teacher.tap("Back")
    teacher.sees("The deadline has passed")
    await teacher.tap("Results")
    teacher.sees("Finished: 1 of 2", "Stuck partway: 1")
    await teacher.tap("Finished")
    teacher.sees("Student 1 · Beginning · 1/4")
    await teacher.tap("Back", "Partway")
    teacher.sees("Student 2 · stuck · question 1 · ⚠ ran out of time")


async def test_results_say_who_handed_in_only_some_essays(chat, teacher):
    class_screen = await chat.make_class()
    await teacher.tap("Essay assignment")
    for text in ("Plants", "Why water?", "at least 2 words", "None."):
        await teacher.say(text)
    await teacher.tap("Another prompt")
    for text in ("光が必要な理由を述べよ。", "２００字以上", "光合成のため。"):
        await teacher.say(text)
    await teacher.tap("Finish")
    teacher.sees("at least 2 words\nGraded from 1 to 5\n", "200 characters\nGraded from 1 to 5, with a ref")
    await teacher.tap("Open", "Rules", "Deadline", "UTC", "End of today")
    student = await chat.student(class_screen, "Student 1")
    await student.tap("Plants")
    await student.say("To grow.")
    await chat.wait(DAY)
    await chat.wait(MINUTE)
    await teacher.tap("Back", "Results")
    teacher.sees("Of those, out of time: 1")
    await teacher.tap("Finished")
    teacher.sees("Student 1 · 1 of 2 essays")


async def test_a_corrected_key_is_not_reported_as_other_questions(teacher, finisher):
    await teacher.tap("Edit", "Questions", "1. Two", "Correct the key", "A")
    await teacher.tap("Back", "Back", "Back", "Results")
    assert "earlier version" not in teacher.sees("Finished: 1").text


async def test_history_gives_marks_and_not_a_percentage_that_looks_like_them(finisher):
    await finisher.say("/history")
    finisher.sees("Beginning (1 of 4)")


async def test_gift_that_the_client_cut_inside_a_question_is_read_whole(chat, teacher):
    await chat.make_class()
    await teacher.tap("＋ Test")
    many = "\n\n".join(f"Is {n} the number \\{{{n}, as written here?\n{{\n=yes\n~no\n}}" for n in range(150))
    inside, before = many.index("\n~no", 2000), many.index("\n{", 4500)
    await teacher.paste(many[:inside], many[inside + 1 : before], many[before + 1 :])
    await chat.wait(3)
    assert "Left out" not in teacher.sees("150 questions").text


async def test_start_in_place_of_a_name_asks_for_the_name_again(chat, class_screen):
    newcomer = chat.person()
    await newcomer.open(class_screen)
    await newcomer.say("/start")
    await newcomer.say("17")
    newcomer.sees("You are in Class 1 as 17")


async def test_correcting_a_name_leads_back_to_the_question(student):
    await student.tap("Week 1")
    await student.say("/name")
    await student.say("Student 9")
    student.sees("as Student 9", "Question 1 of 4")


async def test_text_meant_for_a_test_that_was_left_leads_back_to_it(chat, teacher):
    assignment = await Assignment.create(chat)
    await teacher.tap("Back")
    await chat.add_test("Week 1.csv", QUIZ_CSV)
    await teacher.tap("Open")
    student = await chat.student(assignment.class_screen, "Student 1")
    menu = student.last
    await student.tap("Plants")
    await student.say("It needs water.")
    await student.tap("Week 1", on=menu)
    for _ in QUIZ.items:
        await answer(student, QUIZ, True)
    await student.say("And light.")
    student.sees("not taken as an answer", buttons=["Go on with Plants"])
    await student.tap("Go on with Plants")
    await student.say("Submit")
    assert list(await assignment.essays()) == ["It needs water."]


async def test_a_command_typed_full_width_is_a_command(teacher):
    await teacher.say("/teach")
    await teacher.tap("New class")
    await teacher.say("／ｃａｎｃｅｌ")
    teacher.sees("Cancelled")


async def test_teach_leaves_a_trial_run(teacher, class_screen):
    await teacher.tap("Trial run")
    await teacher.say("/teach")
    await teacher.say("A")
    teacher.sees("No test is under way", "/teach")


async def test_a_rule_may_be_typed_with_its_own_unit_only(teacher, class_screen):
    await teacher.tap("Rules", "Time limit")
    await teacher.say("2 hours")
    teacher.sees("whole number")
    await teacher.say("９０分")
    teacher.sees("Time limit: 90 min")
    await teacher.tap("Deadline", "Asia/Tokyo")
    await teacher.say("１月２２日（金）午後６時半")
    teacher.sees("Due: 2027-01-22 18:30")


async def test_a_new_time_zone_reaches_the_tests_already_made(teacher, class_screen):
    await teacher.tap("Rules", "Deadline", "UTC", "End of today")
    await teacher.say("/teach")
    await teacher.tap("Time zone", "Asia/Tokyo", "Class 1", "Week 1")
    teacher.sees("Due: 2027-01-16 08:59 (Asia/Tokyo)")


async def test_a_pasted_test_can_be_named_from_its_preview(chat, teacher):
    await chat.make_class()
    await teacher.tap("＋ Test")
    await teacher.paste("Two and two?\nA) four\nB) five\nANSWER: A")
    await teacher.tap("Rename")
    await teacher.say("Sums")
    teacher.sees("Sums\n1 question")


async def test_retyping_an_assignment_shows_its_texts_for_copying(chat, teacher):
    await Assignment.create(chat, prompt="Why is 1 < 2?", scale="0-10")
    await teacher.tap("Edit", "Type the prompts again")
    shown = teacher.sees("Why is 1 < 2?\nGraded from 0 to 10")
    assert "<code>Why is 1 &lt; 2?</code>" in shown.sent.html
    await teacher.tap("Back")
    teacher.sees("What would you like to change")


async def test_a_key_that_changes_no_marks_says_so(teacher, class_screen):
    await teacher.tap("Edit", "Questions", "1. Two", "Correct the key", "A")
    teacher.sees("No finished attempt's marks changed")
