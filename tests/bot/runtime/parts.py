"""A channel that records, and a conversation small enough to show what the runtime does with effects."""

import asyncio
from contextlib import asynccontextmanager

from bot.conversation.context import Site
from bot.conversation.effects import Message, Send
from bot.conversation.events import Event, Notice, Text
from bot.conversation.ledger import Ledger
from bot.runtime.channel import Undeliverable

SITE = Site(operators=("1",))


class Recorder:
    def __init__(self):
        self.sent = []
        self.toasts = []
        self.blocked = set()

    async def send(self, parcel):
        await parcel.confirm()
        if parcel.to in self.blocked:
            raise Undeliverable
        self.sent.append((parcel.to, await parcel.content() or parcel.message.html))

    async def toast(self, tap_id, text):
        self.toasts.append(text)

    def to(self, person):
        return [text for to, text in self.sent if to == person]


class Clock:
    def __init__(self):
        self.now = 1_000_000.0

    def __call__(self):
        return self.now


def text(person, words):
    return Event(person=person, what=Text(text=words), sent_at=0)


def say(person, words, **more):
    return Send(to=person, message=Message(html=words), **more)


def echo(event, context):
    """Numbers and repeats each text, and reads out each notice."""
    if isinstance(event.what, Notice):
        return [say(event.person, " ".join([event.what.name, *event.what.args.values()]))]
    if event.what.text == "poison":
        raise KeyError(event.what.text)
    ledger = Ledger(context)
    number = int(ledger.read(f"count:{event.person}") or 0) + 1
    ledger.write(f"count:{event.person}", b"%d" % number)
    ledger.do(say(event.person, f"{number} {event.what.text}"))
    return ledger.effects()


@asynccontextmanager
async def running(*coroutines):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(coroutine) for coroutine in coroutines]
        yield tasks
        for task in tasks:
            task.cancel()
