import asyncio

import pytest

from bot.conversation.effects import (
    Attachment,
    CancelTimer,
    Job,
    Message,
    Notify,
    Purge,
    Send,
    Timer,
    Toast,
    Write,
)
from bot.conversation.events import Event, Notice, Tap
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.health import health
from bot.store import Commit, open_store
from tests.bot.runtime.parts import SITE, Clock, Recorder, echo, running, say, text
from tests.support.waiting import until


@pytest.fixture
def channel():
    return Recorder()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def dispatcher(store, channel, clock):
    return Dispatcher(store, channel, SITE, step=echo, clock=clock)


async def do(dispatcher, *effects):
    await dispatcher.transactor.transact(lambda ledger: ledger.do(*effects))


def tell(person, name):
    return Notify(person=person, notice=Notice(name=name))


async def test_a_handled_event_leaves_only_its_writes(dispatcher, channel, store):
    await dispatcher.receive(text("7", "a"))
    await dispatcher.receive(text("7", "b"))
    assert (await health(store))["queues"]["inbox"]["depth"] == 2
    await dispatcher.run_until_idle()
    assert channel.to("7") == ["1 a", "2 b"]
    assert [write.key async for write in store.dump()] == ["count:7"]


async def test_every_tap_is_answered_even_one_that_breaks_the_step(store, channel):
    def step(event, context):
        if isinstance(event.what, Notice):
            return []
        return {"loud": [Toast(text="Hello")], "quiet": []}[event.what.data]

    dispatcher = Dispatcher(store, channel, SITE, step=step)
    for data in ("loud", "quiet", "broken"):
        await dispatcher.receive(Event(person="7", what=Tap(data=data), sent_at=0))
    await dispatcher.run_until_idle()
    assert channel.toasts == ["Hello", "", ""]


async def test_poison_is_set_aside_and_reported_once_and_blocks_nobody(dispatcher, channel, store, clock):
    for words in ("poison", "poison", "fine"):
        await dispatcher.receive(text("7", words))
    await dispatcher.run_until_idle()
    assert channel.to("7") == ["1 fine", "step-failed", "step-failed"]
    assert channel.to("1") == ["set-aside text update (KeyError)"]
    assert (await health(store))["set_aside"] == 2

    clock.now += 31 * 86400
    await dispatcher.run_until_idle()
    assert [write.key async for write in store.dump()] == ["count:7"]


@pytest.mark.parametrize("queue", ["queue:inbox", "queue:outbox", "runtime:timers"])
async def test_an_unreadable_entry_is_set_aside(dispatcher, store, queue):
    await store.commit(Commit([Write("queued:x", b"{", {queue: 1})]))
    await dispatcher.run_until_idle()
    assert (await health(store))["set_aside"] == 1


async def test_a_timer_fires_once_at_its_last_set_time_unless_cancelled(dispatcher, channel, clock):
    for name, delay in (("moved", 10), ("cancelled", 10), ("moved", 20)):
        await do(dispatcher, Timer(id=name, at=clock.now + delay, then=tell("7", name)))
    await do(dispatcher, CancelTimer(id="cancelled"))
    for heard in ([], ["moved"], ["moved"]):
        clock.now += 15
        await dispatcher.run_until_idle()
        assert channel.to("7") == heard


async def test_the_sender_learns_whether_a_message_went(dispatcher, channel):
    channel.blocked.add("9")
    reports = {"delivered": ("7", Notice(name="went")), "undeliverable": ("7", Notice(name="stuck"))}
    await do(dispatcher, say("8", "hello", **reports), say("9", "hello", **reports))
    await dispatcher.run_until_idle()
    assert channel.to("7") == ["went", "stuck"]


def with_file(person, blob):
    attachment = Attachment(media="document", blob=blob, once=True)
    return Write(f"blob:{blob}", b"bytes"), Send(to=person, message=Message(attachment=attachment))


async def test_a_file_made_for_one_message_goes_with_it(dispatcher, channel, store):
    await do(dispatcher, *with_file("7", "a"))
    await dispatcher.run_until_idle()
    assert channel.to("7") == [b"bytes"]
    assert await store.read(["blob:a"]) == [None]


async def test_purge_leaves_no_trace_of_a_person(dispatcher, channel, store, store_settings, shared_redis):
    person = "5550001234"
    await dispatcher.receive(text(person, "poison"))
    await dispatcher.run_until_idle()
    await dispatcher.receive(text(person, "zebra"))
    await do(
        dispatcher,
        *with_file(person, "a"),
        say(person, "zebra", bulk=True),
        say("8", "about the zebra", about=person),
        say("8", "unrelated"),
        Job(name="score", person=person),
        Job(name="score", person=person),
        Timer(id=f"remind:{person}", at=0, then=tell(person, "zebra")),
    )
    await store.claim("lane:quick", 60)
    channel.sent.clear()

    await do(dispatcher, say(person, "goodbye"), Purge(person=person))
    await dispatcher.run_until_idle()
    await store.scrub()

    assert channel.sent == [("8", "unrelated"), (person, "goodbye")]
    assert await store.read(["blob:a"]) == [None]
    if store_settings.redis_url:
        shared_redis.client.config_set("rdbcompression", "no")
        shared_redis.client.save()
        files = [shared_redis.folder / "dump.rdb"]
    else:
        files = store_settings.mitate_data_dir.iterdir()
    everything = b"".join(file.read_bytes() for file in files)
    assert b"runtime:reported" in everything
    assert person.encode() not in everything
    assert b"zebra" not in everything


async def test_a_message_purged_while_it_waits_for_the_channel_does_not_go(store):
    class Slow(Recorder):
        waiting, go = asyncio.Event(), asyncio.Event()

        async def send(self, parcel):
            self.waiting.set()
            await self.go.wait()
            await super().send(parcel)

    channel = Slow()
    dispatcher = Dispatcher(store, channel, SITE, step=echo)
    async with running(dispatcher.run()):
        await do(dispatcher, say("8", "about 7", about="7"))
        await channel.waiting.wait()
        await do(dispatcher, Purge(person="7"), say("8", "later"))
        await asyncio.sleep(0.3)
        channel.go.set()
        await until(lambda: channel.sent)
    assert channel.to("8") == ["later"]


async def test_two_processes_keep_each_persons_order_through_a_handover(store, store_settings, channel):
    people, turns = [str(n) for n in range(10, 30)], 10
    async with await open_store(store_settings) as other_store:
        first, second = (Dispatcher(one, channel, SITE, step=echo) for one in (store, other_store))
        async with running(first.run(), second.run()) as tasks:
            for turn in range(1, turns + 1):
                receiver = (first, second)[turn % 2]
                await asyncio.gather(*(receiver.receive(text(person, f"t{turn}")) for person in people))
                if turn == 5:
                    await first.wind_down()
                    tasks[0].cancel()
                    await first.hand_over()
            await until(lambda: len(channel.sent) >= turns * len(people))
    for person in people:
        assert channel.to(person) == [f"{turn} t{turn}" for turn in range(1, turns + 1)]


async def test_a_stuck_chat_with_a_long_line_holds_up_nobody_else(store):
    class Stuck(Recorder):
        async def send(self, parcel):
            if parcel.to == "7":
                await asyncio.Event().wait()
            await super().send(parcel)

    channel = Stuck()
    dispatcher = Dispatcher(store, channel, SITE, step=echo)
    await do(dispatcher, *[say("7", "more")] * 2500, say("8", "hello"))
    async with running(dispatcher.run()):
        await until(lambda: channel.sent)
    assert channel.sent == [("8", "hello")]
