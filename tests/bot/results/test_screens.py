import pytest

from bot.records.listings import Listing
from bot.records.people import Instructor
from config.exam import Health
from tests.support.chat import DAY, HOUR
from tests.support.cohorts import (
    TEST,
    person_id,
    plant_attempt,
    plant_member,
    plant_students,
    plant_test,
)
from tests.support.people import bands, questionnaire, quiz

UNFINISHED = {"finished": None, "asking": "q2"}


def students(chat, count):
    return [chat.person(f"Account {n}", person_id=person_id(n)) for n in range(1, count + 1)]


@pytest.fixture
async def lesson(chat, teacher):
    """1 has finished, 2 is stuck, 3 is at it, 4 never began, 5 never joined; 6 gave 4's name."""

    def plant(ledger):
        version = plant_test(ledger, teacher.id, quiz(4), roster=5, deadline=ledger.now + DAY)
        for number in (1, 2, 3, 4):
            plant_member(ledger, number)
        plant_member(ledger, 6, "student 4")
        plant_attempt(ledger, version, 1, [0, 0, 0, 1])
        plant_attempt(ledger, version, 2, [0], **UNFINISHED)
        plant_attempt(ledger, version, 3, [0], at=ledger.now - 30, **UNFINISHED)

    await chat.transact(plant)
    await teacher.tap_data(f"test:{TEST}")
    await teacher.tap("Results")
    return students(chat, 6)


async def test_the_summary_says_who_stands_where(teacher, lesson):
    teacher.sees(
        "Finished: 1 of 6", "Stuck partway: 1", "Under way now: 1", "Never began: 2", "not joined: 1"
    )
    await teacher.tap("Finished")
    teacher.sees("0001 Student 1 · Intermediate · 3/4")
    await teacher.tap("Back", "Partway")
    teacher.sees("0002 Student 2 · stuck · question 2", "0003 Student 3 · under way")
    await teacher.tap("Back", "Not begun")
    teacher.sees("0004 Student 4 · never began · ⚠ duplicate", "0005 Student 5 · not joined")
    await teacher.tap("Back", "Names to check")
    teacher.sees("typed “student 4”; on Telegram: Account 6")
    await teacher.tap("Back", "Back")
    teacher.sees("4 questions")
    assert len(teacher.messages) == 1


async def test_three_hundred_students_are_paged_within_one_message_each(chat, teacher):
    def plant(ledger):
        version = plant_test(ledger, teacher.id, quiz(2), roster=300, name="Student {} " + "長" * 70)
        plant_students(ledger, version, [[0, 1]] * 300)

    await chat.transact(plant)
    await teacher.tap_data(f"who:{TEST}:0:0")
    numbers = []
    while True:
        assert len(teacher.last.text) < 4096
        numbers += [int(line[:4]) for line in teacher.last.text.splitlines() if line[:4].isdigit()]
        if "Next →" not in teacher.last.buttons:
            break
        await teacher.tap("Next")
    assert numbers == list(range(1, 301))
    await teacher.tap_data(f"who:{TEST}:0:999")
    teacher.sees("Page 10 of 10")


async def test_a_reminder_goes_once_to_those_who_are_stuck_or_never_began(chat, teacher, lesson):
    chat.jobs_paused = True
    await teacher.tap("Remind 3 people", "Remind 3 people")
    assert "A reminder went at" in teacher.toasts[0]
    chat.jobs_paused = False
    await chat.settle()
    teacher.sees("reminding 3 people")
    assert [len(student.messages) for student in lesson] == [0, 1, 0, 1, 0, 1]
    lesson[1].sees("not finished Quiz", "2027-01-16")
    await lesson[1].tap("Open it")
    lesson[1].sees("Question 2")


async def test_nobody_is_reminded_of_a_test_that_they_cannot_take(chat, teacher, lesson):
    await chat.wait(2 * DAY)
    await teacher.tap("Remind")
    teacher.sees("past its deadline")
    assert not any(student.messages for student in lesson)


async def test_a_health_reminder_names_nothing_and_can_be_stopped(chat, teacher):
    def plant(ledger):
        exam = questionnaire(2, health=Health(), levels=bands(3)).model_copy(update={"title": "Depression"})
        version = plant_test(ledger, teacher.id, exam, class_name="Depression clinic", repeat_days=30)
        for number in (1, 2, 3, 4):
            plant_member(ledger, number)
        plant_attempt(ledger, version, 3, [0, 0], at=ledger.now - 40 * DAY)
        plant_attempt(ledger, version, 4, [0, 0], at=ledger.now - 10 * DAY)

    await chat.transact(plant)
    people = students(chat, 4)
    await teacher.tap_data(f"results:{TEST}")
    teacher.sees("last 30 days", "Finished: 1 of 4", "Due again: 1", "Never began: 2")
    await teacher.tap_data(f"remind:{TEST}")
    assert [len(person.messages) for person in people] == [1, 1, 1, 0]
    assert "depression" not in str(people[0]).lower()

    await people[0].tap("Stop these reminders")
    await people[1].say("/stop")
    await chat.wait(2 * HOUR)
    await teacher.tap_data(f"remind:{TEST}")
    teacher.sees("reminding 1 person", "turned reminders off: 2")
    assert ["check-in is waiting" in person.last.text for person in people[:3]] == [False, False, True]


async def test_the_instructor_chooses_which_attempt_counts(chat, teacher):
    def plant(ledger):
        version = plant_test(ledger, teacher.id, quiz(10), attempts_allowed=None)
        plant_member(ledger, 1)
        for number, right in enumerate((1, 9, 8, 6), 1):
            plant_attempt(ledger, version, 1, [0] * right + [1] * (10 - right), number=number, at=number)
        plant_attempt(ledger, version, 1, [0], number=5, **UNFINISHED)

    await chat.transact(plant)
    await teacher.tap_data(f"results:{TEST}")
    teacher.sees("the latest finished one counts")
    for counting, marks in (("best", "9/10"), ("first", "1/10"), ("latest", "6/10")):
        await teacher.tap(f"Count the {counting}", "Finished")
        teacher.sees(marks)
        await teacher.tap("Back")


async def test_somebody_whose_answers_expired_is_not_called_absent(chat, teacher):
    await chat.transact(lambda ledger: plant_test(ledger, teacher.id, quiz(1), keep_days=1))
    student = chat.person()
    await student.say(f"/start t_{TEST}")
    await student.say("1")
    await student.tap("A")
    await chat.wait(2 * DAY)
    await teacher.tap_data(f"results:{TEST}")
    assert not any("Remind" in label for label in teacher.sees("no longer kept: 1").buttons)


async def test_somebody_who_came_only_for_an_anonymous_test_is_not_listed(chat, teacher, lesson):
    await chat.transact(lambda ledger: plant_member(ledger, 7, label=""))
    await teacher.tap("Refresh")
    teacher.sees("Finished: 1 of 6")


BUTTONS = "results:{} who:{}:0:0 counts:{}:1 remind:{} chart:{} export:{}:xlsx report:{} improve:{}:"


async def test_forged_buttons_get_nothing(chat, teacher, lesson):
    other = chat.person("Another instructor", person_id="42")
    await chat.transact(lambda ledger: ledger.put(Instructor(id=other.id, invited=True)))
    forged = [(person, data.format(TEST)) for person in (other, lesson[0]) for data in BUTTONS.split()]
    forged += [(teacher, data) for data in (f"who:{TEST}:9:0", f"counts:{TEST}:3", f"export:{TEST}:exe")]
    for person, data in forged:
        await person.tap_data(data)
        assert "out of date" in person.toasts[0], data
        assert not person.news
    assert not any(student.messages for student in lesson)


async def test_a_job_answers_nobody_who_has_lost_the_test_meanwhile(chat, teacher, lesson):
    def give_away(ledger):
        listing = ledger.need(Listing, TEST)
        listing.class_id = "another"
        ledger.put(listing)

    chat.jobs_paused = True
    for data in BUTTONS.split():
        await teacher.tap_data(data.format(TEST))
    await chat.transact(give_away)
    chat.jobs_paused = False
    await chat.settle()
    assert not teacher.news
    assert not any(student.messages for student in lesson)
