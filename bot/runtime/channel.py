"""What the runtime needs of Telegram, a terminal or a test."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from bot.conversation.effects import Message


class Undeliverable(Exception):
    """The recipient cannot be reached: they have blocked the bot, say, or never spoken to it."""


@dataclass(frozen=True, slots=True)
class Parcel:
    to: str
    message: Message
    replaces: int | None
    bulk: bool
    content: Callable[[], Awaitable[bytes | None]]
    """Fetches the bytes of the attachment's blob."""
    confirm: Callable[[], Awaitable[None]]
    """Raises if the message is no longer to go. A channel calls it after any wait."""


class Files(Protocol):
    async def download(self, file_id: str, limit: int) -> bytes:
        """An uploaded file; InputError if it is gone or has more than `limit` bytes."""


class Channel(Protocol):
    async def send(self, parcel: Parcel) -> None:
        """Return once it has gone. Pacing and trying again are the channel's job; to raise is to give up."""

    async def toast(self, tap_id: str, text: str) -> None:
        """Answer a tap, with text or none. Never raises."""
