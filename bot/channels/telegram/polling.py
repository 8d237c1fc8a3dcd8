"""Takes updates by long polling. Asking for the next ones is what acknowledges the last."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from telegram.error import NetworkError, RetryAfter, TelegramError, TimedOut

from bot.channels.telegram.client import Client, cause_of, insist, retry_seconds
from bot.channels.telegram.updates import ALLOWED_UPDATES, arrival
from bot.runtime.intake import Intake
from config.errors import InputError, fault

log = logging.getLogger(__name__)

_POLL_SECONDS = 20
_LONGEST_PAUSE_SECONDS = 5


class Poller:
    def __init__(self, client: Client, intake: Intake, *, take_over: bool = False) -> None:
        self.deaf_since: float | None = None
        self._client = client
        self._intake = intake
        self._take_over = take_over

    async def prepare(self) -> None:
        if self._take_over:
            await insist(self._client.delete_webhook)
            return
        # Going on unsure is safe: polling leaves a webhook as it is, and is refused while there is one.
        with suppress(NetworkError):
            if url := (await insist(self._client.get_webhook_info)).url:
                raise InputError(fault("runtime.webhook_in_use", host=urlsplit(url).hostname or ""))

    async def listen(self) -> None:
        offset: dict[str, int] = {}
        try:
            while True:
                updates = await self._poll(offset)
                now = time.time()
                arrivals = (arrival(update, self._client.username, now) for update in updates)
                await self._intake.accept([one for one in arrivals if one])
                # No offset is kept beyond its use: after a quiet week, Telegram may go on from a lower id.
                offset = {"offset": updates[-1]["update_id"] + 1} if updates else {}
        finally:
            self.deaf_since = None

    async def _poll(self, offset: dict[str, int]) -> list[Any]:
        pause = 0.1
        while True:
            began = time.time()
            # After a failure, a poll that returns at once shows when the trouble ended.
            seconds = 0 if self.deaf_since else _POLL_SECONDS
            fields = {**offset, "timeout": seconds, "allowed_updates": ALLOWED_UPDATES}
            try:
                updates: list[Any] = await self._client.call("getUpdates", fields, read_timeout=seconds + 10)
            except TelegramError as error:
                if self.deaf_since is None:
                    self.deaf_since = began if isinstance(error, TimedOut) else time.time()
                    log.warning("Cannot get updates, and will keep trying: %s", cause_of(error))
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                await asyncio.sleep(retry_seconds(error) if isinstance(error, RetryAfter) else pause)
            else:
                if self.deaf_since:
                    log.info("Getting updates again")
                self.deaf_since = None
                return updates
