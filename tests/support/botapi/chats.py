"""The other end of the Bot API: chats as people see them, and what people do in them."""

import asyncio
import contextlib
import itertools
import mimetypes
import re
import time
from dataclasses import dataclass, field

from tests.support.botapi.markup import utf16_length
from tests.support.botapi.rules import File

_COMMAND = re.compile(r"/[A-Za-z0-9_]{1,64}(@\w+)?(?=\s|$)")
_UNSUPPORTED = {
    "sticker": {"type": "regular", "width": 512, "height": 512, "is_animated": False, "is_video": False},
    "voice": {"duration": 3},
}


@dataclass(frozen=True, slots=True)
class Shown:
    """One of the bot's messages, as it stood when it was sent or edited."""

    id: int
    text: str
    raw: str = ""
    """As it was sent, with any markup."""
    entities: list = field(default_factory=list)
    keyboard: list = field(default_factory=list)
    media: str = ""
    file: File | None = None
    edited: bool = False
    at: float = field(default_factory=time.perf_counter)

    @property
    def buttons(self):
        """Each label's callback data, in reading order."""
        return {button["text"]: button.get("callback_data") for row in self.keyboard for button in row}

    def __str__(self):
        attached = f"<{self.media} {self.file.name}> " if self.file else ""
        return attached + self.text + "".join(f" [{label}]" for label in self.buttons)


class Chat:
    def __init__(self, api, about):
        self.api = api
        self.about = about
        self.id = about["id"]
        self.messages = {}
        """The bot's messages as they stand now, by id."""
        self.log = []
        """Every message and every edit, in the order of arrival."""
        self.started = False
        self.blocked = False
        self.message_ids = itertools.count(1)
        self._read = 0
        self._arrival = asyncio.Event()

    def show(self, shown):
        self.messages[shown.id] = shown
        self.log.append(shown)
        self._arrival.set()

    def envelope(self, message_id, sender):
        return {"message_id": message_id, "date": int(time.time()), "chat": self.about, "from": sender}

    def as_json(self, shown):
        message = self.envelope(shown.id, self.api.me)
        if shown.text:
            message["caption" if shown.media else "text"] = shown.text
        if shown.keyboard:
            message["reply_markup"] = {"inline_keyboard": shown.keyboard}
        return message

    @property
    def unread(self):
        return self.log[self._read :]

    async def hears(self, wanted="", within=60):
        """Wait for the next message or edit that holds the text `wanted`, or that the function accepts.

        Those before it are passed over.
        """
        accepts = wanted if callable(wanted) else lambda shown: wanted in str(shown)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(within):
                while not self.api.violations:
                    for shown in self.unread:
                        self._read += 1
                        if accepts(shown):
                            return shown
                    self._arrival.clear()
                    await self._arrival.wait()
        raise AssertionError("\n".join([f"Never heard {wanted!r}.", *self.api.violations, str(self)]))

    def __str__(self):
        return "\n---\n".join(map(str, self.messages.values()))


class Person(Chat):
    """A Telegram user and their private chat with the bot. Each action returns the update that it made."""

    def __init__(self, api, person_id, name, language):
        super().__init__(api, {"id": person_id, "type": "private", "first_name": name})
        self.user = {"id": person_id, "is_bot": False, "first_name": name}
        if language:
            self.user["language_code"] = language
        self.toasts = []

    def send(self, content, chat=None):
        """Send a message with these Bot API fields."""
        chat = chat or self
        chat.started = True
        return self.api.updates.add("message", chat.envelope(next(chat.message_ids), self.user) | content)

    def say(self, text, chat=None):
        assert 0 < utf16_length(text) <= 4096, "a client would have split this"
        content = {"text": text}
        if command := _COMMAND.match(text):
            content["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        return self.send(content, chat)

    def edit(self, update, text):
        edited = update["message"] | {"text": text, "edit_date": int(time.time())}
        return self.api.updates.add("edited_message", edited)

    def upload(self, name, content, media="document", caption=""):
        described = self.api.describe(media, File(name, content))
        if media != "photo":
            described[media]["mime_type"] = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return self.send(described | ({"caption": caption} if caption else {}))

    def sticker(self, kind="sticker"):
        return self.send({kind: {"file_id": kind, "file_unique_id": kind} | _UNSUPPORTED[kind]})

    def voice(self):
        return self.sticker("voice")

    def tap(self, label, on=None):
        """Tap the button with this label, or failing that the one whose label holds it.

        It is looked for on the newest message that has it, or on `on`, which may since have been edited.
        """
        for shown in [on] if on else reversed(self.messages.values()):
            buttons = shown.buttons
            if matches := [label] if label in buttons else [one for one in buttons if label in one]:
                assert len(matches) == 1, f"{label!r} could be any of {matches}"
                return self.tap_data(buttons[matches[0]], shown)
        raise AssertionError(f"No button {label!r} in:\n{on or self}")

    def tap_data(self, data, on=None):
        """Send any callback data, as a modified client can. Without `on` the message is inaccessible."""
        message = self.as_json(on) if on else {"message_id": 1, "date": 0, "chat": self.about}
        tap = {"id": self.api.open_tap(self), "from": self.user, "chat_instance": str(self.id)}
        return self.api.updates.add("callback_query", tap | {"message": message, "data": data})

    def block(self, blocked=True):
        self.blocked = blocked
        member, kicked = {"status": "member"}, {"status": "kicked", "until_date": 0}
        old, new = (member, kicked) if blocked else (kicked, member)
        bot = {"user": self.api.me}
        change = {"chat": self.about, "from": self.user, "date": int(time.time())}
        return self.api.updates.add(
            "my_chat_member", change | {"old_chat_member": old | bot, "new_chat_member": new | bot}
        )
