import json

import pytest

from tests.support.answering import answer
from tests.support.chat import DAY, HOUR, Chat
from tests.support.samples import CHECK_TOML, QUIZ, SAFETY_QUESTION

MARKER = "zanzibarquokka"


@pytest.fixture
def chat(store, store_settings):
    return Chat(store, store_settings)


async def forget(person):
    await person.say("/forget")
    person.sees("backups", "Telegram's copy")
    await person.tap("Erase everything")


@pytest.fixture
async def busy_student(chat, teacher, class_screen):
    """Has a result, an open alert, a reminder, an essay whose jobs are still queued, and a draft."""
    await teacher.tap("Back")
    await chat.add_test("check.toml", CHECK_TOML)
    await teacher.tap("Rules", "Repeat", "7", "Contact for alerts", "I am the contact", "I got it")
    await teacher.tap("Go to the test", "Open", "Back")
    await chat.add_test("Essays.gift", "Describe your town. {}\n\nDescribe your street. {}")
    await teacher.tap("Open")

    student = await chat.student(class_screen, f"{MARKER} name")
    await student.tap("Week 1")
    for _ in QUIZ.items:
        await answer(student, QUIZ, True)
    await student.tap("Staff wellbeing", "I agree")
    while "Question" in student.last.text:
        await student.tap("Often" if SAFETY_QUESTION in student.last.text else "Never")
    chat.jobs_paused = True
    await student.tap("Essays")
    await student.say(f"My town is {MARKER}.")
    await student.tap("Submit")
    await student.say(f"My street is {MARKER} too.")
    chat.jobs_paused = False
    return student


async def test_mydata_holds_everything_and_no_key(busy_student):
    await busy_student.say("/mydata")
    content = busy_student.sees("everything that I hold").file.decode()
    kinds = {record["kind"] for record in json.loads(content)["records"]}
    assert kinds >= {"session", "member", "attempt", "standing", "essay", "draft", "alert"}
    assert all(text in content for text in ("Capital of France?", "Paris", "My town is", "My street is"))
    assert '"correct"' not in content


async def test_after_forget_no_key_or_value_holds_their_id_or_their_words(chat, busy_student):
    before = await chat.everything_stored()
    assert busy_student.id in before
    assert MARKER in before
    await forget(busy_student)
    busy_student.sees("is erased")
    for pause in (0, 30 * DAY):
        await chat.wait(pause)
        after = await chat.everything_stored()
        assert busy_student.id not in after
        assert MARKER not in after
    assert "is erased" in busy_student.last.text


async def test_an_open_alert_outlives_forget_without_the_name(chat, teacher, busy_student):
    await forget(busy_student)
    await chat.wait(HOUR)
    assert "since erased their data" in teacher.last.text
    await teacher.tap("I will follow this up")
    assert "alert:" not in await chat.everything_stored()


async def test_an_old_erase_button_only_asks_again(chat, class_screen):
    student = await chat.student(class_screen, "1")
    await student.say("/forget")
    old = student.last
    await student.tap("Week 1")
    await student.tap("Erase everything", on=old)
    student.sees("Erase everything that I hold")
    assert student.id in await chat.everything_stored()


async def test_an_instructor_is_warned_that_their_own_classes_go_too(chat, teacher, class_screen):
    await teacher.say("/forget")
    teacher.sees("all their students' results", "Class 1")
    await teacher.tap("Erase everything")
    stored = await chat.everything_stored()
    assert teacher.id not in stored
    assert "Two and two" not in stored


async def test_answers_expire_without_giving_the_attempt_back(chat, teacher, class_screen):
    student = await chat.student(class_screen, "1")
    await student.tap("Week 1")
    await answer(student, QUIZ, True)
    await teacher.tap("Rules", "How long to keep", "30", "Erase after 30 days")
    await chat.wait(29 * DAY)
    assert "attempt:" in await chat.everything_stored()
    await chat.wait(DAY + 1)
    assert "attempt:" not in await chat.everything_stored()
    await student.tap("Week 1")
    student.sees("no attempts left")


async def test_mydata_is_in_the_persons_language_with_dates_and_declined_questions(chat):
    chat.skip_jobs("plan")
    await chat.serve("mood-check")
    person = chat.person(language="ja")
    await person.say("/start mood-check")
    await person.tap("同意して始める", "答えない")
    await person.say("/mydata")
    [attempt] = [one for one in json.loads(person.last.file)["records"] if one["kind"] == "attempt"]
    [given] = attempt["answers"]
    assert given["question"].startswith("この2週間に")
    assert (given["declined"], given["at"]) == (True, "2027-01-15T08:00:00+00:00")


async def test_stop_claims_only_what_it_did(chat, teacher, class_screen):
    await teacher.tap("Back")
    await chat.add_test("check.toml", CHECK_TOML)
    await teacher.tap("Rules", "Repeat", "7", "Contact for alerts", "I am the contact", "I got it")
    await teacher.tap("Go to the test", "Open")
    student = await chat.student(class_screen, "1")
    await student.say("/stop")
    student.sees("no reminders to stop", buttons=[])
    await student.tap("Staff wellbeing", "I agree")
    await student.say("/stop")
    student.sees("Reminders are off", "/cancel")
    while "band" not in student.heard:
        await student.tap("Never")
    await student.tap("Turn reminders back on")
    await chat.wait(7 * DAY)
    student.sees("regular check-in")
