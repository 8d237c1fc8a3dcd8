from datetime import UTC, datetime

import pytest

from bot.conversation.instructor.deadlines import parse_moment
from bot.records.downtime import Downtime
from tests.support.answering import answer
from tests.support.chat import DAY, HOUR, MINUTE
from tests.support.samples import QUIZ


def utc(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


DEADLINE = utc(2027, 1, 16, 9, 0)


@pytest.mark.parametrize(
    ("typed", "zone", "moment"),
    [
        ("2027-01-16 18:00", "Asia/Tokyo", DEADLINE),
        ("２０２７年１月１６日１８時", "Asia/Tokyo", DEADLINE),
        ("2027年1月16日 18:00", "Asia/Tokyo", DEADLINE),
        ("2027/1/16 6:00 pm", "Asia/Tokyo", DEADLINE),
        ("2027-01-16 at 6pm", "Asia/Tokyo", DEADLINE),
        ("2027年1月16日(土) 午後6時0分まで", "Asia/Tokyo", DEADLINE),
        ("2027年1月16日 午後12時", "Asia/Tokyo", None),
        ("2027-01-16", "UTC", utc(2027, 1, 16, 23, 59, 59)),
        ("2027-01-16 24:00", "UTC", utc(2027, 1, 17)),
        ("2027-03-28 12:00", "Europe/London", utc(2027, 3, 28, 11)),
        ("01/02/2027", "UTC", None),
        ("2027-02-30", "UTC", None),
        ("2027-01-16 25:00", "UTC", None),
    ],
)
def test_typed_deadlines(typed, zone, moment):
    assert parse_moment(typed, zone) == moment


@pytest.fixture
async def student(chat, class_screen):
    return await chat.student(class_screen, "1")


@pytest.fixture
async def deadline(teacher, class_screen):
    await teacher.tap("Rules", "Deadline")
    await teacher.say("tokyo")
    await teacher.say("2027-01-16 18:00")
    teacher.sees("Due: 2027-01-16 18:00 (Asia/Tokyo)")


@pytest.fixture
async def ten_minutes(teacher, student):
    await teacher.tap("Rules", "Time limit", "10")
    await student.tap("Week 1")
    student.sees("Time limit: 10 minutes")
    await student.tap("Begin")
    student.sees("10 minutes left")


async def outage(chat, seconds):
    span = (chat.now, chat.now + seconds)
    chat.now += seconds
    await chat.dispatcher.transactor.transact(lambda ledger: ledger.put(Downtime(spans=[span])))


async def test_nobody_begins_after_the_deadline(chat, deadline, student):
    chat.now = DEADLINE + 1
    await student.tap("Week 1")
    student.sees("The deadline for Week 1 was")


async def test_an_answer_counts_by_when_it_was_sent(chat, deadline, student):
    await student.tap("Week 1")
    chat.now = DEADLINE + 20
    await student.say("four", sent_at=DEADLINE - 1)
    student.sees("Question 2 of 4")


async def test_the_deadline_ends_a_quiet_attempt_and_an_extension_reopens_it(
    chat, teacher, deadline, student
):
    await student.tap("Week 1")
    await answer(student, QUIZ, True)
    await chat.wait(DEADLINE + 31 - chat.now)
    student.sees("deadline for Week 1 has passed", "Marks: 1 of 4")
    await teacher.tap("Deadline", "End of tomorrow")
    student.sees("has been extended", "Due: 2027-01-17 23:59")
    await student.tap("Open it")
    student.sees("Question 2 of 4")


async def test_an_extension_is_told_once_it_can_be_used_and_only_to_those_cut_short(
    chat, teacher, class_screen, deadline, student
):
    absentee = await chat.student(class_screen, "2")
    await student.tap("Week 1")
    await chat.wait(DEADLINE + 31 - chat.now)
    await teacher.tap("Back", "Close", "Rules", "Deadline", "End of tomorrow")
    assert "extended" not in str(student)
    await teacher.tap("Back", "Open")
    student.sees("has been extended")
    assert "extended" not in str(absentee)


async def test_an_outage_at_the_deadline_is_given_back(chat, deadline, student):
    await student.tap("Week 1")
    chat.now = DEADLINE - 10 * MINUTE
    await outage(chat, 3 * HOUR)
    await chat.wait(9 * MINUTE)
    await answer(student, QUIZ, True)
    student.sees("Question 2 of 4")
    await chat.wait(2 * MINUTE)
    await student.tap("A")
    assert "has passed" in student.last.text


async def test_an_outage_days_before_does_not_move_the_deadline(chat, deadline, student):
    await outage(chat, 8 * HOUR)
    chat.now = DEADLINE + 1
    await student.tap("Week 1")
    student.sees("The deadline for Week 1 was")


async def test_the_time_limit_runs_through_cancel(chat, student, ten_minutes):
    await answer(student, QUIZ, True)
    await student.say("/cancel")
    await chat.wait(10 * MINUTE + 31)
    student.sees("Time is up", "Marks: 1 of 4")


async def test_queueing_and_downtime_use_none_of_the_time_limit(chat, student, ten_minutes):
    chat.delivery_delay = 4 * MINUTE
    await chat.wait(MINUTE)
    await answer(student, QUIZ, True)
    await outage(chat, DAY)
    await answer(student, QUIZ, True)
    await answer(student, QUIZ, True)
    student.sees("Question 4 of 4", "9 minutes left")


async def test_a_draft_is_handed_in_when_time_is_up(chat, teacher):
    class_screen = await chat.make_class()
    await chat.add_test("Essay.gift", "Describe your town. {}")
    await teacher.tap("Open", "Rules", "Time limit", "10")
    chat.jobs_paused = True
    student = await chat.student(class_screen, "1")
    await student.tap("Essay", "Begin")
    await student.say("It is small.")
    await chat.wait(10 * MINUTE + 31)
    student.sees("Time is up", "handed in your essay")


async def test_a_new_time_limit_does_not_end_an_attempt_begun_without_it(chat, teacher, student):
    await student.tap("Week 1")
    await chat.wait(DAY)
    await teacher.tap("Rules", "Time limit", "10")
    await answer(student, QUIZ, True)
    student.sees("Question 2 of 4")


async def test_a_longer_time_limit_reaches_an_attempt_under_way(teacher, student, ten_minutes):
    await teacher.tap("Time limit", "20")
    await answer(student, QUIZ, True)
    student.sees("20 minutes left")


async def test_an_extended_deadline_gives_back_no_used_time_and_reopens_nothing_closed(
    chat, teacher, deadline, student
):
    await teacher.tap("Time limit", "45")
    chat.now = DEADLINE - 40 * MINUTE
    await student.tap("Week 1", "Begin")
    await chat.wait(40 * MINUTE + 30)
    await teacher.tap("Deadline", "End of tomorrow", "Back", "Close")
    await student.tap("Week 1")
    student.sees("is not open")
    await teacher.tap("Open")
    await student.tap("Week 1")
    student.sees("· 5 minutes left")


async def test_an_offset_is_shown_with_the_sign_that_was_typed(teacher, class_screen):
    await teacher.tap("Rules", "Deadline")
    await teacher.say("UTC+8")
    teacher.sees("(UTC+08)")


async def test_an_attempt_given_up_for_a_new_one_is_over(chat, teacher, student, ten_minutes):
    await teacher.tap_data(teacher.find("Attempts")[1].replace("rule:", "set-rule:") + ":0")
    await answer(student, QUIZ, False)
    await student.say("/cancel")
    given_up = student.last
    await chat.wait(5 * MINUTE)
    await student.tap("Week 1", "Begin")
    await chat.wait(5 * MINUTE + 31)
    assert "Time is up" not in str(student)
    await student.tap_data(*given_up.buttons.values())
    student.sees("Question 1 of 4", "5 minutes left")
