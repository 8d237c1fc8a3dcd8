"""The shared store: one Redis primary (6.2 or later, or Valkey), used by any number of processes."""

import json
import math
import secrets
import ssl
import time
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import suppress
from hashlib import sha1
from typing import Any
from urllib.parse import urlsplit

from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis

from bot.conversation.effects import Write
from bot.store import redis_scripts
from bot.store.base import (
    FORMAT,
    LANE,
    NEXT,
    QUEUE,
    Claim,
    Commit,
    Listed,
    Store,
    StoreError,
    patient,
    queues_in,
)
from config.errors import fault

# The smallest hosted plans allow 20 in all, and a deploy briefly runs two bots and two workers.
CONNECTIONS = 4
_SECONDS_BETWEEN_REWRITES = 60

_PASSING = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.OutOfMemoryError,
    exceptions.ReadOnlyError,
)
_PASSING_REPLIES = ("MISCONF", "BUSY ", "MASTERDOWN", "NOREPLICAS", "OOM command")


class RedisStore(Store):
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.netloc and "@" in url and "@" not in parts.netloc:
            raise ValueError("a / in the password would have its first half taken for the host")
        super().__init__(f"Redis at {parts.netloc.rpartition('@')[2] or parts.path}")
        pool = BlockingConnectionPool.from_url(
            url, max_connections=CONNECTIONS, timeout=None, socket_timeout=20, socket_connect_timeout=3
        )
        self._redis: Any = Redis.from_pool(pool)
        self._client = secrets.token_hex(8)
        self._next_rewrite = -math.inf
        self._read, self._page, self._commit, self._claim, self._renew, self._dump = (
            self._redis.register_script(script)
            for script in (
                redis_scripts.READ,
                redis_scripts.PAGE,
                redis_scripts.COMMIT,
                redis_scripts.CLAIM,
                redis_scripts.RENEW,
                redis_scripts.DUMP,
            )
        )

    @classmethod
    async def open(cls, url: str) -> "RedisStore":
        try:
            store = cls(url)
        except ValueError:
            raise StoreError(fault("runtime.redis_url")) from None
        try:
            await store._prepare()
        except Exception as error:
            await store.close()
            if isinstance(error, exceptions.RedisError):
                raise store.failure(error) from None
            # The client passes the URL's options on unchecked, as keyword arguments.
            if isinstance(error, TypeError) and urlsplit(url).query:
                raise StoreError(fault("runtime.redis_option")) from None
            raise
        return store

    @patient
    async def _prepare(self) -> None:
        if found := await self._redis.get("mitate:format"):
            self._check_format(int(found))
        else:
            await self._redis.set("mitate:format", FORMAT, nx=True)

    async def configuration(self) -> dict[str, str]:
        found: dict[str, Any] = {}
        for ask in (self._redis.info, lambda: self._redis.config_get("save")):
            try:
                found |= await ask()
            except exceptions.RedisError:
                continue
        return {name: str(value) for name, value in found.items()}

    @patient
    async def read(self, keys: Sequence[str]) -> list[bytes | None]:
        return list(await self._read(args=keys))

    @patient
    async def keys(self, index: str) -> list[str]:
        return [key.decode() for key in await self._redis.zrange(f"mitate:index:{index}", 0, -1)]

    @patient
    async def count(self, index: str) -> int:
        return int(await self._redis.zcard(f"mitate:index:{index}"))

    @patient
    async def page(
        self, index: str, limit: int, *, after: float = -math.inf, until: float = math.inf
    ) -> list[Listed]:
        rows = await self._page(args=(index, f"({after!r}", repr(until), limit))
        return [Listed(key.decode(), float(rank), value) for key, rank, value in rows]

    @patient
    async def claim(self, lane: str, lease: float) -> Claim | None:
        row = await self._claim(args=(lane, round(lease * 1000)))
        return Claim(row[0].decode(), float(row[1]), row[2], row[3]) if row else None

    @patient
    async def renew(self, lane: str, key: str) -> None:
        await self._renew(args=(lane, key))

    async def dump(self) -> AsyncIterator[Write]:
        changed = f"mitate:changed:{secrets.token_hex(8)}"
        try:
            # A Redis too full to note changes also makes none, and that is when a backup is wanted.
            with suppress(exceptions.OutOfMemoryError):
                await self._redis.sadd("mitate:dumps", changed)
                await self._redis.expire("mitate:dumps", 3600)
            cursor: int | None = None
            while cursor != 0:
                cursor, names = await self._redis.scan(cursor or 0, match="mitate:key:*", count=200)
                if keys := [name.removeprefix(b"mitate:key:") for name in names]:
                    for write in await self._read_whole(changed, *keys):
                        yield write
            for write in await self._read_whole(changed):
                yield Write(write.key, None)
                yield write
        except exceptions.RedisError as error:
            raise self.failure(error) from None

    async def _read_whole(self, *arguments: str | bytes) -> list[Write]:
        writes = []
        for key, value, *listed in await self._dump(args=arguments):
            ranks = zip(listed[::2], listed[1::2], strict=True)
            writes.append(Write(key.decode(), value, {index.decode(): float(rank) for index, rank in ranks}))
        return writes

    @patient
    async def scrub(self) -> None:
        """Only after an erasure: a rewrite forks Redis. Left alone, a small file may never be rewritten."""
        # A managed Redis may refuse, and a rewrite under way still holds what was erased. Both try again.
        with suppress(exceptions.RedisError):
            if time.monotonic() < self._next_rewrite:
                return
            if erasures := int(await self._redis.get("mitate:erasures") or 0):
                self._next_rewrite = time.monotonic() + _SECONDS_BETWEEN_REWRITES
                if (await self._redis.info("persistence")).get("aof_enabled"):
                    await self._redis.bgrewriteaof()
                await self._redis.decrby("mitate:erasures", erasures)

    async def close(self) -> None:
        await super().close()
        await self._redis.aclose()

    def failure(self, error: Exception) -> StoreError:
        if isinstance(error, exceptions.AuthenticationError):
            return StoreError(fault("runtime.redis_password", store=self.name))
        if isinstance(tls := error.__context__, ssl.SSLCertVerificationError):
            cause = tls.verify_message.rstrip(".")
            return StoreError(fault("runtime.redis_certificate", store=self.name, cause=cause))
        if isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError):
            return StoreError(
                fault("runtime.redis_unreachable", store=self.name, cause=str(error).rstrip("."))
            )
        return super().failure(error)

    def is_outage(self, error: Exception) -> bool:
        if isinstance(error, exceptions.AuthenticationError):
            # Waiting mends no password, but a running server must not take it for a fault in a message.
            return self.patience == math.inf
        if isinstance(error, exceptions.ResponseError) and any(
            map(str(error).__contains__, _PASSING_REPLIES)
        ):
            return True
        return isinstance(error, _PASSING)

    @patient
    async def _apply(self, serial: int, commits: Sequence[Commit]) -> list[bool]:
        values: list[bytes] = []

        def encode(write: Write) -> tuple[object, ...]:
            if write.value is None:
                return (write.key,)
            values.append(write.value)
            listed = {index: _rank(index, rank) for index, rank in write.listed.items()}
            return write.key, len(values), listed, write.unlisted

        encoded = [
            (
                {key: _digest(value) for key, value in commit.expect.items()},
                commit.erase,
                [encode(write) for write in commit.writes],
            )
            for commit in commits
        ]
        # A process that is waiting on a queue hears of its own additions without Redis.
        bells = queues_in(commits).difference(self._bells if self._listening else ())
        plan = json.dumps([encoded, list(bells)], ensure_ascii=False, check_circular=False)
        results = await self._commit(args=(self._client, serial, plan, *values))
        return [result == "1" for result in results.decode()]

    async def _listen(self, queues: Collection[str]) -> None:
        await self._redis.blpop([f"mitate:bell:{queue}" for queue in queues], timeout=1)


def _rank(index: str, rank: float) -> str:
    return "next" if rank == NEXT and index.startswith((QUEUE, LANE)) else repr(float(rank))


def _digest(value: bytes | None) -> str:
    return "" if value is None else sha1(value, usedforsecurity=False).hexdigest()
