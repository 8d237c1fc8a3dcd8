"""Learns a person's Telegram id from a one-time link, without taking any update from the bot."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress

from telegram import User
from telegram.error import TelegramError

from bot.channels.telegram.client import Client

_WAIT_SECONDS = 180
_MOST_VISIBLE = 100


class Introduction:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._code = f"setup_{secrets.token_hex(8)}"

    async def wait(self, invite: Callable[[str], None]) -> User | None:
        """Whoever opens the link. None if nobody does in time, or if a running bot gets the updates."""
        with suppress(TelegramError, TimeoutError):
            if not (await self._client.get_webhook_info()).url:
                invite(self._code)
                async with asyncio.timeout(_WAIT_SECONDS):
                    return await self._listen()
        return None

    async def greet(self, user: User, text: str) -> None:
        with suppress(TelegramError):
            await self._client.send_message(user.id, text)

    async def _listen(self) -> User | None:
        # With no offset nothing is confirmed, so what students have sent stays for the bot.
        while len(updates := await self._client.get_updates(timeout=10)) < _MOST_VISIBLE:
            for update in updates:
                if update.message and update.message.text == f"/start {self._code}":
                    if update is updates[0]:
                        await self._client.get_updates(offset=update.update_id + 1)
                    return update.message.from_user
            await asyncio.sleep(0.5)
        return None
