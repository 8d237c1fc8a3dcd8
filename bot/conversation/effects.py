"""What a step or a job wants done. All of one step's effects are committed together or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from bot.conversation.events import Notice


class Button(BaseModel, frozen=True):
    label: str
    data: str


class Attachment(BaseModel, frozen=True):
    media: Literal["photo", "audio", "document"]
    name: str = ""
    blob: str = ""
    """The id of the stored bytes to upload, unless `remote` is given."""
    remote: str = ""
    """A Telegram file id, or a URL that Telegram fetches."""
    once: bool = False
    """Delete the blob when the message has gone or is given up."""


class Message(BaseModel, frozen=True):
    html: str = ""
    """Of any length, with the tags b, i, code, pre and blockquote; the channel splits what is too long."""
    buttons: tuple[tuple[Button, ...], ...] = ()
    attachment: Attachment | None = None


class Send(BaseModel, frozen=True):
    to: str
    message: Message
    replaces: int | None = None
    """Edit this message in place; if that cannot be done, send a new one."""
    bulk: bool = False
    """Goes only when no live reply is waiting."""
    delivered: tuple[str, Notice] | None = None
    """Whom to tell, and what, once it has gone; that event's `sent_at` is the time of delivery."""
    undeliverable: tuple[str, Notice] | None = None
    about: str | None = None
    """Another person whose data this holds; erasing them drops it if it is unsent."""


class Toast(BaseModel, frozen=True):
    """Shown over the chat in answer to the tap being handled."""

    text: str


class Job(BaseModel, frozen=True):
    name: str
    args: dict[str, str] = {}
    """Ids, never content."""
    person: str | None = None
    """Who asked. They get the notice `job-failed` if it is set aside, and erasing them cancels it."""
    lane: Literal["quick", "long"] = "quick"


class Notify(BaseModel, frozen=True):
    person: str
    notice: Notice


class Timer(BaseModel, frozen=True):
    """Setting a timer whose id is already set moves it."""

    id: str
    at: float
    then: Notify | Job


class CancelTimer(BaseModel, frozen=True):
    id: str


class Purge(BaseModel, frozen=True):
    """Drop what waits for or about a person: updates, jobs, timers, unsent and set-aside messages.

    Whatever the same commit sends to them still goes.
    """

    person: str


@dataclass(frozen=True, slots=True)
class Write:
    """Set a key, or delete it when `value` is None, and keep the indexes that list it true."""

    key: str
    value: bytes | None
    listed: Mapping[str, float] = field(default_factory=dict)
    unlisted: tuple[str, ...] = ()


Effect = Write | Send | Toast | Job | Notify | Timer | CancelTimer | Purge
