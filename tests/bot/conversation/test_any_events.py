"""Whatever people send, in whatever order, no step fails and no stored answer is lost or counted twice."""

import asyncio
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.conversation.events import Tap
from bot.jobs.registry import HANDLERS
from bot.records.attempts import Attempt
from bot.store import open_store
from config.settings import Settings
from tests.support.chat import Chat
from tests.support.samples import CHECK_TOML, QUIZ_CSV

MIXED_GIFT = "Even? {~%50%2 ~%50%4 ~%-100%3}\n\nCapital? {=Tokyo}\n\nPi? {#3.14:0.01}\n\nTrue? {T}\n\nWhy? {}"
COMMANDS = [
    "start",
    "start x",
    "start t_x",
    "cancel",
    "history",
    "teach",
    "language",
    "name",
    "stop",
    "mydata",
    "forget",
]
TEXTS = [
    "A",
    "b",
    "2",
    "0",
    "delete",
    "10-20",
    "2027-03-01",
    "Tokyo",
    "<b>&",
    "0 | Low\n1 | High",
    " ",
    "Never",
]
# Slow jobs are left out here; their own tests cover them.
QUICK = ("read-", "list-", "apply-rules", "re-mark", "my-data", "forget", "erase-index", "check-member")

small = st.integers(0, 30)
actions = st.one_of(
    *[st.tuples(st.just("tap"), st.just(0), small)] * 6,
    st.tuples(st.just("tap"), small, small),
    st.tuples(st.just("forge"), small, small, small, st.sampled_from(["", "0", "99", "-1", "x", "a:b"])),
    st.tuples(st.just("say"), st.sampled_from(TEXTS) | st.text(min_size=1, max_size=20)),
    st.tuples(st.just("say"), st.sampled_from(COMMANDS).map("/{}".format)),
    st.tuples(st.just("edit"), small),
    st.tuples(st.just("upload"), st.sampled_from([QUIZ_CSV, "junk"])),
    st.tuples(st.just("sticker")),
    st.tuples(st.just("wait"), st.sampled_from([3, 700, 40 * 24 * 3600])),
)


def a_button(person, back, place):
    screens = [shown for shown in person.messages if shown.buttons]
    shown = screens[-1 - back % len(screens)]
    return shown.id, list(shown.buttons.values())[place % len(shown.buttons)]


async def act(chat, person, people, action):
    match action:
        case ("tap", back, place):
            message_id, data = a_button(person, back, place)
            await person.do(Tap(data=data, message_id=message_id))
        case ("forge", back, place, part, value):
            parts = a_button(people[back % len(people)], back, place)[1].split(":")
            parts[part % len(parts)] = value or parts[part % len(parts)]
            await person.tap_data(":".join(parts))
        case ("say", text):
            await person.say(text)
        case ("edit", back):
            await person.edit(person.last.id - back, "edited")
        case ("upload", content):
            await person.upload("file.csv", content)
        case ("sticker",):
            await person.sticker()
        case ("wait", seconds):
            await chat.wait(seconds)


async def attempts(chat):
    values = [write.value async for write in chat.store.dump() if write.key.startswith("attempt:")]
    return {attempt.id: attempt for attempt in map(Attempt.model_validate_json, values)}


async def play(folder, script):
    store_settings = Settings(_env_file=None, redis_url=None, mitate_data_dir=folder)
    async with await open_store(store_settings) as store:
        chat = Chat(store, store_settings)
        chat.skip_jobs(*(name for name in HANDLERS if not name.startswith(QUICK)))
        teacher, class_screen = chat.operator, await chat.make_class()
        await chat.add_test("check.toml", CHECK_TOML)
        await teacher.tap(
            "Rules", "Contact for alerts", "I am the contact", "I got it", "Go to the test", "Open", "Back"
        )
        await chat.add_test("Mixed.gift", MIXED_GIFT)
        await teacher.tap("Open")
        people = [teacher, await chat.student(class_screen, "1"), await chat.student(class_screen, "2", "ja")]

        before = {}
        for who, action in script:
            person = people[who]
            await act(chat, person, people, action)
            if action[0] in ("say", "sticker"):
                assert person.news or person is teacher, "a message got no reply"
            after = await attempts(chat)
            for attempt in after.values():
                assert len({answer.item for answer in attempt.answers}) == len(attempt.answers)
                if old := before.get(attempt.id):
                    shared = min(len(old.answers), len(attempt.answers))
                    assert old.answers[:shared] == attempt.answers[:shared]
                    assert abs(len(attempt.answers) - len(old.answers)) <= (attempt.person == person.id)
                    assert attempt.worrying >= old.worrying
            before = after


@settings(
    max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.tuples(st.integers(0, 2), actions), min_size=40, max_size=60))
def test_any_sequence_of_events(script):
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(play(Path(folder), script))
