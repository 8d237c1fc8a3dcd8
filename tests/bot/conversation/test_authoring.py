import pytest

from tests.support.answering import answer, choose
from tests.support.samples import QUIZ, QUIZ_CSV


async def finished_student(chat, class_screen, label="1"):
    """Calls the snow green, and gets the rest right."""
    student = await chat.student(class_screen, label)
    await student.tap("Week 1")
    for choice in ("four", "green", "Paris", "cold"):
        await choose(student, choice)
    return student


async def test_the_preview_lists_every_fault_by_row_and_a_trial_counts_nowhere(chat, teacher):
    await chat.make_class()
    await teacher.tap("＋ Test")
    await teacher.upload("Week 1.csv", QUIZ_CSV + "Broken?,x,y,z,Q,\n")
    teacher.sees("4 questions", "✅ B. four", "Left out (1)", "row 6", "closed until")
    await teacher.tap("Trial run")
    for _ in QUIZ.items:
        await answer(teacher, QUIZ, False)
    teacher.sees("Marks: 0 of 4")
    assert "attempts:" not in await chat.everything_stored()


async def test_an_unusable_file_changes_nothing_and_can_be_sent_again(chat, teacher):
    await chat.make_class()
    await teacher.tap("＋ Test")
    await teacher.upload("notes.pdf", b"%PDF-1.7")
    teacher.sees("could not use", "notes.pdf")
    await teacher.upload("Week 1.csv", QUIZ_CSV)
    teacher.sees("4 questions")


async def test_a_long_list_of_faults_comes_whole_in_a_file(chat, teacher):
    await chat.make_class()
    await teacher.tap("＋ Test")
    await teacher.upload("q.csv", QUIZ_CSV + "".join(f"Broken {n}?,x,y,z,Q,\n" for n in range(60)))
    assert len(teacher.sees("whole list").file.splitlines()) == 60


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_the_example_in_the_prompt_can_be_pasted_and_the_templates_sent_back(chat, teacher, language):
    chat.skip_jobs("plan")
    class_screen = await chat.make_class()
    await teacher.say(f"/language {language}")
    await teacher.tap("＋ Test", on=class_screen)
    asking = teacher.news[-1]
    await teacher.paste("\n".join(asking.text.splitlines()[-4:]))
    teacher.sees("✅ B.")
    for template in list(asking.buttons)[:2]:
        await teacher.tap("＋ Test", on=class_screen)
        await teacher.tap(template, on=asking)
        await teacher.upload(teacher.last.file_name, teacher.last.file)
        assert any(data.startswith("trial:") for data in teacher.last.buttons.values())
        assert "⚠" not in teacher.heard


async def test_a_file_sent_unasked_is_offered_a_class(chat, teacher):
    await chat.make_class()
    await teacher.upload("Week 1.csv", QUIZ_CSV)
    await teacher.tap("Class 1")
    teacher.sees("4 questions")


async def test_correcting_a_key_marks_finished_attempts_again(chat, teacher, class_screen):
    student = await finished_student(chat, class_screen)
    student.sees("Marks: 3 of 4")
    await teacher.tap("Edit", "Questions", "2. Colour", "Accept another answer too", "B")
    teacher.sees("1 finished attempt changed")
    await student.tap("See my result")
    student.sees("Marks: 4 of 4")


async def test_accepting_a_spelling(chat, teacher):
    class_screen = await chat.make_class()
    await chat.add_test("Words.gift", "The US spelling of colour? {=color}\n\nOne and one? {#2}")
    await teacher.tap("Open")
    student = await chat.student(class_screen, "1")
    await student.tap("Words")
    await student.say("Colr")
    await student.say("2")
    await teacher.tap("Edit", "Questions")
    await teacher.say("1")
    await teacher.tap("Accept another answer too")
    await teacher.say("colr")
    await student.tap("See my result")
    student.sees("Marks: 2 of 2")


async def test_a_replacement_waits_for_approval_and_its_new_key_marks_again(chat, teacher, class_screen):
    student = await finished_student(chat, class_screen)
    await teacher.tap("Edit", "Replace from a file")
    await teacher.upload("new.csv", QUIZ_CSV.replace("red,A", "red,B") + "One more?,yes,no,maybe,A,\n")
    teacher.sees("not yet published", "Week 1", "5 questions", "1 key changes")
    early = await chat.student(class_screen, "2")
    await early.tap("Week 1")
    early.sees("Question 1 of 4")

    await teacher.tap("Publish")
    await student.tap("See my result")
    student.sees("Marks: 4 of 4")
    late = await chat.student(class_screen, "3")
    await late.tap("Week 1")
    late.sees("Question 1 of 5")


async def test_levels_can_be_rewritten(chat, teacher, class_screen):
    await teacher.tap("Edit", "Levels")
    await teacher.say("Fail\n3 | Pass")
    teacher.sees("Row 1", "Begin the line")
    await teacher.say("0 | Fail\n9 | Pass")
    teacher.sees("Pass", "try again")
    await teacher.say("0 | Fail\n７５％｜Pass | Well done.")
    teacher.sees("Pass (from 3)")
    await teacher.tap("Publish")
    student = await finished_student(chat, class_screen)
    student.sees("Your level: Pass", "Well done.")


async def test_a_shorter_test_shows_its_price_first_and_its_result_is_provisional(
    chat, teacher, class_screen
):
    await teacher.tap("Edit", "Length")
    await teacher.say("2")
    teacher.sees("of 4 questions on average", "a wrong level for", "guesses")
    await teacher.tap("Publish")
    student = await chat.student(class_screen, "1")
    await student.tap("Week 1")
    while "Your level" not in student.last.text:
        await answer(student, QUIZ, True)
    assert "provisional" in student.last.text


async def test_a_picture_goes_before_its_question_and_survives_a_replacement(chat, teacher, class_screen):
    await teacher.tap("Edit", "Questions", "1. Two", "Add a picture")
    await teacher.upload("", b"picture", media="photo")
    teacher.sees("Added to question 1")
    await teacher.tap("Back", "Back", "Back", "Replace from a file")
    await teacher.upload("Week 1.csv", QUIZ_CSV + "One more?,yes,no,maybe,A,\n")
    await teacher.tap("Publish")
    student = await chat.student(class_screen, "1")
    await student.tap("Week 1")
    assert student.news[0].file == b"picture"
    assert "Question 1 of 5" in student.news[1].text


async def test_an_essay_assignment_is_typed(chat, teacher):
    class_screen = await chat.make_class()
    await teacher.tap("Essay assignment")
    await teacher.say("Lecture 3")
    await teacher.say("Why is the sky blue?")
    await teacher.say("lots")
    teacher.sees("such as 80-200")
    await teacher.say("20 to 100 words")
    await teacher.say("Air scatters blue light most.")
    await teacher.tap("Another prompt")
    await teacher.say("空が青い理由を説明しなさい。")
    await teacher.say("１００～４００字")
    await teacher.tap("No reference answer", "Change its scale")
    await teacher.say("0-10")
    teacher.sees("2 prompts", "from 0 to 10")
    await teacher.tap("Finish")
    teacher.sees("2 essays", "20 to 100 words", "100 to 400 characters")
    await teacher.tap("Open")
    student = await chat.student(class_screen, "1")
    await student.tap("Lecture 3")
    student.sees("Why is the sky blue?")
    assert "scatters" not in str(student)


async def test_a_long_reply_that_the_client_cuts_up_is_taken_whole(chat, teacher):
    await chat.make_class()
    await teacher.tap("Essay assignment")
    await teacher.say("Lecture 3")
    await teacher.paste("Read this. " * 300, "More. " * 200)
    teacher.sees("too long")
    await teacher.paste("Read this. " * 200)
    await teacher.say("200字以上400字以内")
    await teacher.paste("First half. " * 250, "Second half. " * 250)
    await teacher.tap("Finish")
    teacher.sees("200 to 400 characters")
    stored = await chat.everything_stored()
    assert "First half. " * 250 + "\\n\\n" + "Second half. " * 250 in stored
    assert "More." not in stored


async def test_a_file_is_taken_after_a_trial_run_was_left(teacher, class_screen):
    await teacher.tap("Trial run")
    await teacher.upload("Week 2.csv", QUIZ_CSV)
    teacher.sees("Make a test from Week 2.csv")


LISTENING = "question,A,B,answer\n" + "Which word?,ship,sheep,A\n" * 2


async def test_questions_worded_alike_keep_their_own_keys(chat, teacher):
    class_screen = await chat.make_class()
    await chat.add_test("Listening.csv", LISTENING)
    await teacher.tap("Open")
    student = await chat.student(class_screen, "1")
    await student.tap("Listening")
    await choose(student, "ship")
    await choose(student, "sheep")
    await teacher.tap("Edit", "Questions", "2. Which", "Correct the key", "B")
    await student.tap("See my result")
    student.sees("Marks: 2 of 2")


async def test_questions_worded_alike_keep_their_own_recordings(chat, teacher):
    class_screen = await chat.make_class()
    await chat.add_test("Listening.csv", LISTENING)
    await teacher.tap("Open", "Edit", "Questions")
    for number in (2, 1):
        await teacher.tap(f"{number}. Which", "Add a picture")
        await teacher.upload("word.mp3", f"recording {number}", media="audio")
        teacher.sees(f"Added to question {number}")
        await teacher.tap("Back", "Back")
    await teacher.tap("Back", "Replace from a file")
    await teacher.upload("Listening.csv", LISTENING + "One more?,yes,no,A\n")
    await teacher.tap("Publish")
    student = await chat.student(class_screen, "1")
    await student.tap("Listening", "A")
    assert [shown.file for shown in student.messages if shown.file] == [b"recording 1", b"recording 2"]
