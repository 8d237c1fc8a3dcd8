"""Alerts when people fail: nobody to stand in, nobody reached, erased or expired answers."""

from dataclasses import replace

import pytest

from tests.support.answering import go_to_safety_question
from tests.support.chat import DAY, HOUR, MINUTE
from tests.support.samples import CHECK_TOML

HELP = "extension 42"
UNREACHED = "not been able to reach anybody"


@pytest.fixture
async def workplace(chat, teacher):
    """The only operator runs the check, and is its contact."""
    screen = await chat.make_class(name="Workplace")
    await chat.add_test("check.toml", CHECK_TOML)
    await teacher.tap("Open", "Contact for alerts", "I am the contact", "I got it", "Go to the test", "Open")
    return screen


async def add_colleague(chat, teacher, workplace):
    colleague = chat.person("Doctor")
    await teacher.tap_data("invite-co:" + workplace.buttons["＋ Test"].split(":")[1])
    await colleague.open(teacher.last)
    return colleague


async def at_consent(chat, workplace, label="Employee 1"):
    worker = await chat.student(workplace, label)
    await worker.tap("Staff wellbeing")
    return worker


async def worry(worker):
    await go_to_safety_question(worker)
    await worker.tap("Often")
    return worker


@pytest.mark.parametrize("operators_named", [True, False])
async def test_with_no_other_operator_a_colleague_stands_in(chat, teacher, workplace, operators_named):
    colleague = await add_colleague(chat, teacher, workplace)
    if not operators_named:
        chat._start(replace(chat.site, operators=()))
    worker = await at_consent(chat, workplace)
    worker.sees("the alert also goes to Doctor")
    teacher.blocked = True
    await worry(worker)
    colleague.sees("Employee 1", "one of those who run the check")
    await chat.wait(HOUR)
    assert UNREACHED not in str(worker)
    teacher.blocked = False
    await colleague.tap("I will follow this up")
    teacher.sees("Employee 1", "Doctor has acknowledged")


async def test_with_no_stand_in_the_author_is_warned_and_none_is_promised(chat, teacher, workplace):
    await teacher.tap("Rules", "Contact for alerts")
    teacher.sees("nobody else to alert")
    worker = await at_consent(chat, workplace)
    assert "also goes to" not in worker.sees("alerts Operator").text


async def test_the_person_hears_once_that_their_alert_reached_nobody(chat, teacher, workplace):
    teacher.blocked = True
    worker = await worry(await at_consent(chat, workplace))
    await chat.wait(5 * MINUTE)
    worker.sees(UNREACHED, HELP)
    teacher.blocked = False
    await chat.wait(HOUR)
    teacher.sees("not yet acknowledged", "Employee 1")
    assert str(worker).count(UNREACHED) == 1


async def test_an_unnamed_alert_in_a_named_check_promises_no_anonymity(chat, teacher, workplace):
    await teacher.tap("Rules", "Contact for alerts", "An alert names the person")
    worker = await at_consent(chat, workplace)
    assert "without learning who" not in worker.sees("can find out from the results").text


async def test_erasing_does_not_show_whose_an_anonymous_alert_was(chat, teacher, workplace):
    worker = await chat.student(workplace, "Employee 1")
    await teacher.tap("Rules", "Make it anonymous", "for good")
    await worker.tap("Staff wellbeing")
    await worry(worker)
    await chat.wait(15 * MINUTE)
    before, heard = str(teacher.last), len(teacher.messages)
    await worker.say("/forget")
    await worker.tap("Erase everything")
    await chat.wait(15 * MINUTE)
    assert list(map(str, teacher.messages[heard:])) == [before]
    assert worker.id not in await chat.everything_stored()
    await teacher.tap("Write to them")
    await teacher.say("Please ring me.")
    teacher.sees("did not reach them")


async def test_with_several_alerts_each_screen_says_whose_it_is(chat, teacher, workplace):
    await worry(await at_consent(chat, workplace))
    first = teacher.last
    await worry(await at_consent(chat, workplace, "Employee 2"))
    await teacher.tap("Write to them", on=first)
    teacher.sees("Employee 1", "Type your message")
    await teacher.tap("I will follow this up", on=first)
    assert teacher.sees("Acknowledged", "Employee 1").id == first.id


async def test_an_alert_whose_answers_have_expired_can_be_answered_and_then_goes(chat, teacher, workplace):
    await teacher.tap("Rules", "How long to keep")
    await teacher.say("1")
    worker = await worry(await at_consent(chat, workplace))
    await chat.wait(3 * DAY)
    await teacher.tap("I will follow this up", "Write to them")
    await teacher.say("Please ring me.")
    worker.sees("Please ring me.")
    await chat.wait(DAY)
    assert "alert:" not in await chat.everything_stored()


async def test_free_text_weeks_after_a_check_brings_the_present_help_text(chat, teacher, workplace):
    worker = await worry(await at_consent(chat, workplace))
    await worker.say("/cancel")
    await teacher.tap("I will follow this up", "Rules", "Help text")
    await teacher.say("Ring extension 77.")
    await chat.wait(20 * DAY)
    await worker.say("I cannot go on")
    worker.sees("nobody reads", "extension 77")
