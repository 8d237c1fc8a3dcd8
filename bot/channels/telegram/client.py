"""The Bot API client."""

import asyncio
import os
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from telegram import Bot
from telegram.error import BadRequest, InvalidToken, NetworkError, RetryAfter, TelegramError, TimedOut

from bot.channels.telegram.request import AiohttpRequest
from config.errors import InputError, fault
from config.limits import MEGABYTE
from config.settings import Settings

T = TypeVar("T")

# The library's own way to ask for its coming type of `retry_after`, without a warning at each 429.
os.environ.setdefault("PTB_TIMEDELTA", "1")


class Client(Bot):
    __slots__ = ("_transports",)

    def __init__(self, token: str, server: str, connections: int) -> None:
        calls, polls = AiohttpRequest(server, connections), AiohttpRequest(server, 1)
        super().__init__(token, f"{server}/bot", f"{server}/file/bot", calls, polls)
        self._transports = (calls, polls)

    @property
    def answered_at(self) -> float:
        """When Telegram last granted any call, by the monotonic clock."""
        return max(transport.answered_at for transport in self._transports)

    async def call(self, method: str, fields: dict[str, Any], read_timeout: float | None = None) -> Any:
        """A call that takes and returns plain JSON. Building objects would double the cost of an answer."""
        return await self._do_post(method, fields, read_timeout=read_timeout)

    async def download(self, file_id: str, limit: int) -> bytes:
        too_large = InputError(fault("runtime.file_too_large", megabytes=f"{limit / MEGABYTE:g}"))
        try:
            file = await self.get_file(file_id)
        except BadRequest as error:
            if "too big" in error.message:
                raise too_large from None
            raise InputError(fault("runtime.file_gone")) from None
        if (file.file_size or 0) > limit or len(content := await file.download_as_bytearray()) > limit:
            raise too_large
        return bytes(content)


@asynccontextmanager
async def connect(settings: Settings, *, verify: bool = True) -> AsyncIterator[Client]:
    """With `verify`, the token is checked and the client knows its `username`; else nothing is asked yet."""
    if settings.telegram_bot_token is None:
        raise InputError(fault("runtime.no_token"))
    token = settings.telegram_bot_token.get_secret_value().strip()
    # macOS allows a process 256 descriptors, and Telegram's usual limits need few.
    connections = 64 if 0 < settings.mitate_send_rate <= 100 else 256
    with named_faults(settings):
        client = Client(token, settings.telegram_api_url.rstrip("/"), connections)
    try:
        for transport in client._transports:
            await transport.initialize()
        if verify:
            with named_faults(settings):
                await insist(client.get_me)
        yield client
    finally:
        for transport in client._transports:
            await transport.shutdown()


@contextmanager
def named_faults(settings: Settings) -> Iterator[None]:
    """Turn Telegram's errors into one line for the operator."""
    try:
        yield
    except InvalidToken:
        raise InputError(fault("runtime.bad_token")) from None
    except TelegramError as error:
        url = settings.telegram_api_url
        raise InputError(fault("runtime.unreachable", url=url, cause=cause_of(error))) from None


def cause_of(error: TelegramError) -> str:
    """Its first sentence. The rest may quote a proxy's error page, and the URL with it."""
    return error.message.split(". ")[0]


def retry_seconds(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


async def insist(call: Callable[[], Awaitable[T]]) -> T:
    """For start-up, where a failure is fatal. Processes that start together can earn each other a 429."""
    for pause in (0.1, 0.3, 1):
        try:
            return await call()
        except RetryAfter as error:
            await asyncio.sleep(min(retry_seconds(error), 10) + random.random())
        except (BadRequest, TimedOut):
            raise
        except NetworkError:
            await asyncio.sleep(pause)
    return await call()
