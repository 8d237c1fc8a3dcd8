"""Takes updates by webhook. The 200 is what acknowledges one."""

import asyncio
import hmac
import json
import logging
import time

from aiohttp import web
from telegram.error import BadRequest, TelegramError

from bot.channels.telegram.client import Client, cause_of, insist
from bot.channels.telegram.updates import ALLOWED_UPDATES, arrival
from bot.runtime.intake import Intake
from config.errors import InputError, fault

log = logging.getLogger(__name__)

_STORE_SECONDS = 10
_CHECK_SECONDS = 20


class Webhook:
    def __init__(self, client: Client, intake: Intake, url: str) -> None:
        self.deaf_since: float | None = None
        self._client = client
        self._intake = intake
        self._url = url
        self._heard_at = 0.0
        # Every process derives the same secret, and whoever has the token could set another anyway.
        self._secret = hmac.new(client.token.encode(), b"mitate webhook", "sha256").hexdigest()

    async def prepare(self) -> None:
        options = {"secret_token": self._secret, "allowed_updates": ALLOWED_UPDATES, "max_connections": 100}
        try:
            await insist(lambda: self._client.call("setWebhook", {"url": self._url, **options}))
        except BadRequest as error:
            raise InputError(fault("runtime.webhook_refused", cause=error.message)) from None

    async def receive(self, request: web.Request) -> web.Response:
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not (given.isascii() and hmac.compare_digest(given, self._secret)):
            return web.Response(status=403)
        try:
            update = json.loads(await request.read())
        except (ValueError, ConnectionError):
            return web.Response(status=400)
        self._heard_at = time.time()
        if arrived := arrival(update, self._client.username, self._heard_at):
            try:
                async with asyncio.timeout(_STORE_SECONDS):
                    await self._intake.accept([arrived])
            except TimeoutError:
                return web.Response(status=503)
        return web.Response()

    async def listen(self) -> None:
        """A webhook that nothing reaches is merely quiet, so ask Telegram how its deliveries are going."""
        try:
            while True:
                began = time.time()
                await asyncio.sleep(2 if self.deaf_since else _CHECK_SECONDS)
                trouble = await self._trouble()
                if trouble and not self.deaf_since:
                    log.warning("Updates are not arriving: %s", trouble)
                # An update that did arrive outweighs a failed question.
                self.deaf_since = (self.deaf_since or began) if trouble and self._heard_at < began else None
        finally:
            self.deaf_since = None

    async def _trouble(self) -> str | None:
        try:
            info = await self._client.get_webhook_info()
        except TelegramError as error:
            return cause_of(error)
        if not info.url:
            return "the webhook has been deleted; restart to set it again"
        # Telegram leaves up to two minutes between tries.
        failing = info.last_error_date and time.time() - info.last_error_date.timestamp() < 130
        return info.last_error_message if failing and info.pending_update_count else None
