"""Conversations as transcripts, over the real dispatcher, store and jobs, with a clock that tests move.

student = chat.person("Student 1")
await student.say("/start paper")
student.sees("Question 1 of 4", buttons=["A", "B", "C", "D"])
await student.tap("A")
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from bot.channels.markup import parse
from bot.conversation.context import Site
from bot.conversation.effects import Message
from bot.conversation.events import Command, Edited, Event, Tap, Text, Unsupported, Upload
from bot.conversation.publishing import publish_served, served_id
from bot.jobs.registry import HANDLERS
from bot.jobs.worker import Worker
from bot.runtime.channel import Undeliverable
from bot.runtime.dispatcher import Dispatcher
from config.readers import load_exam

OPERATOR = "7000000001"
MINUTE, HOUR, DAY = 60, 3600, 24 * 3600


@dataclass
class Shown:
    id: int
    text: str
    buttons: dict[str, str]
    """Label → callback data."""
    file_name: str = ""
    file: bytes | None = None
    sent: Message | None = None

    def __str__(self):
        file = f"<{self.file_name}> " if self.file_name else ""
        return file + self.text + "".join(f" [{label}]" for label in self.buttons)


class Person:
    def __init__(self, chat, person_id, name, language):
        self.chat, self.id, self.name, self.language = chat, person_id, name, language
        self.messages = []
        """The chat as it stands, edits applied."""
        self.news = []
        """What has arrived since they last did anything."""
        self.toasts = []
        self.blocked = False

    async def do(self, what, *, sent_at=None, group=None):
        self.news, self.toasts = [], []
        self.chat.acting = self
        at = self.chat.now if sent_at is None else sent_at
        event = Event(
            person=self.id, what=what, sent_at=at, name=self.name, language=self.language, group=group
        )
        await self.chat.dispatcher.receive(event)
        await self.chat.settle()
        return self

    async def say(self, text, **how):
        """Returns the message's id, for `edit`."""
        message_id = next(self.chat.message_ids)
        name, _, argument = text[1:].partition(" ")
        is_command = text.startswith("/")
        await self.do(
            Command(name=name, argument=argument) if is_command else Text(text=text, message_id=message_id),
            **how,
        )
        return message_id

    async def paste(self, *parts):
        for part in parts:
            await self.say(part)
        await self.chat.wait(3)

    async def edit(self, message_id, text):
        await self.do(Edited(text=text, message_id=message_id))

    async def sticker(self):
        await self.do(Unsupported())

    async def upload(self, name, content, media="document"):
        file_id = f"file{len(self.chat.files)}"
        self.chat.files[file_id] = content.encode() if isinstance(content, str) else content
        await self.do(Upload(media=media, file_id=file_id, name=name, size=len(content)))

    def find(self, label, on=None):
        """The newest message with such a button, and its data. An exact label beats one that contains it."""
        for shown in [on] if on else reversed(self.messages):
            for matches in (label.__eq__, lambda other: len(label) > 1 and label in other):
                if found := next(filter(matches, shown.buttons), None):
                    return shown, shown.buttons[found]
        raise AssertionError(f"no button {label!r} in:\n{self}")

    async def tap(self, *labels, on=None):
        for label in labels:
            shown, data = self.find(label, on)
            await self.do(Tap(data=data, message_id=shown.id))

    async def tap_data(self, data):
        await self.do(Tap(data=data))

    async def open(self, shown_link):
        """Follow the first link in a message."""
        await self.say("/start " + shown_link.text.split("?start=")[1].split()[0])

    @property
    def last(self):
        return self.messages[-1]

    @property
    def heard(self):
        return "\n---\n".join(map(str, self.news))

    def sees(self, *texts, buttons=None):
        """The newest message, among those since they last acted, that holds all the texts."""
        for shown in reversed(self.news):
            if all(text in shown.text for text in texts) and buttons in (None, list(shown.buttons)):
                return shown
        raise AssertionError(
            f"{self.name} did not get {texts} {buttons or ''}, but:\n{self.heard}\n{self.toasts}"
        )

    def __str__(self):
        return "\n---\n".join(map(str, self.messages))


async def _nothing(job, workshop):
    pass


class Chat:
    def __init__(self, store, settings):
        self.store, self.settings = store, settings
        self.now = 1_800_000_000.0
        self.people, self.files = {}, {}
        self.message_ids = count(1)
        self.acting = None
        self.jobs_paused = False
        self.skipped_jobs = ()
        self.delivery_delay = 0
        self._start(Site(username="mitate_test_bot", operators=(OPERATOR,)))
        self.operator = self.person("Operator", person_id=OPERATOR)

    def _start(self, site):
        self.site = site
        shared = {"clock": lambda: self.now, "strict": True}
        self.dispatcher = Dispatcher(self.store, self, site, seed=len(site.listed), **shared)
        handlers = HANDLERS | dict.fromkeys(self.skipped_jobs, _nothing)
        seed = 1000 + len(site.listed)
        self.worker = Worker(
            self.store, self.settings, self, site=site, handlers=handlers, seed=seed, **shared
        )

    def skip_jobs(self, *names):
        """For slow jobs that a test is not about."""
        self.skipped_jobs += names
        self._start(self.site)

    def person(self, name="Student", language="en", person_id=None):
        person_id = person_id or str(7_000_000_100 + len(self.people))
        self.people[person_id] = Person(self, person_id, name, language)
        return self.people[person_id]

    async def serve(self, name, exam=None):
        """Offer a bundled test, or `exam` under this name."""
        self._start(replace(self.site, listed=(*self.site.listed, served_id(name))))
        await self.transact(partial(publish_served, name=name, exam=exam or load_exam(name).exam, media={}))

    async def transact(self, change):
        result = await self.dispatcher.transactor.transact(change)
        await self.settle()
        return result

    async def settle(self):
        await self.dispatcher.run_until_idle(None if self.jobs_paused else self.worker.run_one)

    async def wait(self, seconds):
        """Let time pass, and the timers that fall due fire."""
        self.now += seconds
        await self.settle()

    async def everything_stored(self):
        """Every key, index name and value, as one text to search."""
        parts = []
        async for write in self.store.dump():
            parts += [write.key, *write.listed, (write.value or b"").decode("utf-8", "replace")]
        return "\n".join(parts)

    async def make_class(self, teacher=None, name="Class 1"):
        """Returns the class's screen, which holds its link."""
        teacher = teacher or self.operator
        await teacher.say("/teach")
        await teacher.tap("New class")
        await teacher.say(name)
        return teacher.last

    async def add_test(self, name, content, teacher=None):
        """In the class whose screen was last shown. Leaves the teacher on the test's screen."""
        teacher = teacher or self.operator
        await teacher.tap("＋ Test")
        await teacher.upload(name, content)
        await teacher.tap("Go to the test")

    async def student(self, class_screen, label, language="en"):
        student = self.person(f"Account of {label}", language)
        await student.open(class_screen)
        await student.say(label)
        return student

    # The channel.

    async def send(self, parcel):
        reader, sent = self.people.get(parcel.to), parcel.message
        if reader is None or reader.blocked:
            raise Undeliverable
        self.now += self.delivery_delay
        buttons = {button.label: button.data for row in sent.buttons for button in row}
        assert len(buttons) <= 100
        assert all(0 < len(data.encode()) <= 64 for data in buttons.values()), buttons
        shown = Shown(parcel.replaces or next(self.message_ids), parse(sent.html).text, buttons, sent=sent)
        if sent.attachment:
            shown.file_name = sent.attachment.name or sent.attachment.remote
            shown.file = await parcel.content() if sent.attachment.blob else None
            if sent.attachment.blob and shown.file is None:
                return
        assert shown.text or sent.attachment
        place = next((place for place, old in enumerate(reader.messages) if old.id == shown.id), None)
        if place is None:
            reader.messages.append(shown)
        else:
            reader.messages[place] = shown
        reader.news.append(shown)

    async def toast(self, tap_id, text):
        if text:
            self.acting.toasts.append(text)

    async def download(self, file_id, limit):
        return self.files[file_id]
