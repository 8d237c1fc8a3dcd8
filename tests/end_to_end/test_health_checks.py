"""A workplace's health check, made and taken through real processes behind the Bot API stand-in."""

import asyncio

from bot.conversation.effects import Write
from bot.runtime.queues import TIMERS
from bot.store import Commit
from tests.support.samples import CHECK_TOML, SAFETY_QUESTION
from tests.support.waiting import until

HELP = "extension 42"


async def press(person, label, then):
    person.tap(label)
    return await person.hears(then)


def follow_link(person, shown):
    person.say("/start " + shown.text.split("?start=")[1].split()[0])


async def open_monthly_check(nurse, contact):
    nurse.say("/teach")
    await nurse.hears("Your classes")
    await press(nurse, "＋ New class", "class's name")
    nurse.say("Workplace")
    await nurse.hears("Students join with")
    await press(nurse, "＋ Test", "Send a file")
    nurse.upload("check.toml", CHECK_TOML.encode())
    await nurse.hears("Safety question")
    await press(nurse, "Open", "acknowledged a trial alert")
    await press(nurse, "Contact for alerts", "Nobody becomes the contact")
    follow_link(contact, await press(nurse, "Invite somebody else", "Send this link"))
    await contact.hears("Trial alert")
    await press(contact, "I got it, and will watch for alerts", "now the contact")
    await nurse.hears("has acknowledged")
    await press(nurse, "Go to the test", "Alerts go to")
    await press(nurse, "Rules", "Attempts")
    await press(nurse, "Repeat", "After how many days")
    await press(nurse, "30", "Repeats every 30 days")
    await press(nurse, "« Back", "Not open")
    return await press(nurse, "Open", "Open: ")


async def take(person, usual="Never", safety="Never"):
    """From the consent screen to the result. Returns the result and the number of questions."""
    await person.hears("not end-to-end encrypted")
    label, asked = "I agree, begin", 0
    while True:
        shown = await press(person, label, lambda shown: shown.buttons)
        if "not a diagnosis" in shown.text:
            return shown, asked
        label, asked = safety if SAFETY_QUESTION in shown.text else usual, asked + 1


async def arrive(api, test_screen, label):
    person = api.person(f"Account of {label}")
    follow_link(person, test_screen)
    await person.hears("Type your name")
    person.say(label)
    return person


async def let_timers_fall_due(deployment, prefix):
    async with await deployment.open_store() as store:
        keys = [key for key in await store.keys(TIMERS) if prefix in key]
        due = [
            Write(key, value, {TIMERS: 0}) for key, value in zip(keys, await store.read(keys), strict=True)
        ]
        assert await store.commit(Commit(due))


def every_redis_byte(client):
    """Also the indexes, streams and bookkeeping that the store's own dump leaves out."""
    client.config_set("rdbcompression", "no")
    return b"".join(key + (client.dump(key) or b"") for key in client.scan_iter())


async def test_alerts_declined_items_a_scheduled_repeat_and_forgetting(
    api, deployment, redis_url, shared_redis
):
    nurse, contact = api.person("Nurse"), api.person("Doctor")
    deployment.settings |= {"REDIS_URL": redis_url, "MITATE_INSTRUCTORS": nurse.id}
    await deployment.serve("paper")
    check = await open_monthly_check(nurse, contact)
    worried, private, later, well = await asyncio.gather(
        *(arrive(api, check, f"Employee {number}") for number in range(1, 5))
    )

    result, _ = await take(worried, safety="Often")
    assert HELP in result.text
    assert "Nothing to worry about" not in result.text
    assert "Employee 1" in (await contact.hears("Alert: Staff wellbeing")).text
    await let_timers_fall_due(deployment, "alert:")
    await contact.hears("not yet acknowledged")
    await press(contact, "I will follow this up", "Acknowledged")

    result, _ = await take(private, usual="Prefer not to say")
    assert "declined most of the questions" in result.text

    contact.block()
    await take(later, safety="Sometimes")
    assert "Employee 3" in (await nurse.hears("as the operator")).text

    _, first_length = await take(well)
    await let_timers_fall_due(deployment, f":{well.id}")
    assert "wellbeing" not in (await well.hears("regular check-in")).text
    well.tap("Begin")
    result, second_length = await take(well)
    assert (first_length < 4, second_length) == (True, 4)
    assert (await well.hears(lambda shown: shown.file)).file

    traces = (str(worried.id).encode(), b"Employee 1")
    assert all(trace in every_redis_byte(shared_redis.client) for trace in traces)
    worried.say("/forget")
    await worried.hears("Erase everything that I hold")
    await press(worried, "Erase everything", "is erased")
    await until(
        lambda: not any(trace in every_redis_byte(shared_redis.client) for trace in traces),
        "the last trace to go",
    )
    assert not [word for word in ("Employee", SAFETY_QUESTION, api.token) if word in deployment.output]
