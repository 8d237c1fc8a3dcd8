"""Runs a pure function against the store, and commits its effects if nothing that it read has changed."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, TypeVar

from cachetools import LRUCache, TTLCache

from bot.conversation.context import Context, NotLoaded, Site
from bot.conversation.effects import Effect, Write
from bot.conversation.ledger import Ledger
from bot.records.base import WRITE_ONCE
from bot.runtime.queues import to_commit
from bot.store import Store

T = TypeVar("T")
Clock = Callable[[], float]
Decide = Callable[[Context], tuple[T, Sequence[Effect]]]

_MEGABYTE = 2**20
_UNKNOWN: Any = object()
_OPTIMISTIC_TRIES = 2
_MOST_LOADS = 10_000
_LOADS_IN_ONE_TURN = 12


class Withdrawn(Exception):
    """The update or job in hand is no longer waiting: it was purged, or another process has dealt with it."""


class Transactor:
    def __init__(self, store: Store, site: Site, clock: Clock = time.time, seed: int | None = None) -> None:
        self.store = store
        self.site = site
        self.clock = clock
        self._random = secrets.SystemRandom() if seed is None else Random(seed)
        self._write_once: LRUCache[str, bytes | None] = LRUCache(48 * _MEGABYTE, _footprint)
        # What is stale here costs a second try, never a wrong result: the commit checks every value read.
        self._recent: TTLCache[str, bytes | None] = TTLCache(8 * _MEGABYTE, 900, getsizeof=_footprint)
        self._contended = asyncio.Lock()

    async def transact(self, change: Callable[[Ledger], T], given: Mapping[str, bytes] | None = None) -> T:
        def decide(context: Context) -> tuple[T, Sequence[Effect]]:
            ledger = Ledger(context)
            return change(ledger), ledger.effects()

        return await self.run(decide, given or {})

    async def run(self, decide: Decide[T], given: Mapping[str, bytes]) -> T:
        """Raises Withdrawn, with nothing changed, unless the store still holds the values in `given`."""
        stored = _Stored(self._cached)
        for _ in range(_OPTIMISTIC_TRIES):
            with suppress(_Conflict):
                return await self._attempt(decide, given, stored)
            stored = await self._reload(stored, given)
        # A crowd that all change one key would otherwise keep failing one another.
        async with self._contended:
            while True:
                stored = await self._reload(stored, given)
                with suppress(_Conflict):
                    return await self._attempt(decide, given, stored)

    async def prefetch(self, keys: Sequence[str]) -> None:
        if missing := [key for key in keys if self._cached(key) is _UNKNOWN]:
            await self._load(missing)

    async def _attempt(self, decide: Decide[T], given: Mapping[str, bytes], stored: "_Stored") -> T:
        # Both stay as they are while keys are loaded: a step may ask for a key that it made from them.
        seed, now = self._random.getrandbits(128), self.clock()
        for loads in range(_MOST_LOADS):
            try:
                result, effects = decide(Context(now, seed, self.site, stored))
                break
            except NotLoaded as lacking:
                stored.known |= await self._load(lacking.keys)
                # SQLite's reads give nobody else a turn. Giving one early would send whoever
                # first loads a test to the back of the class.
                if loads >= _LOADS_IN_ONE_TURN:
                    await asyncio.sleep(0)
            except Exception:
                # The cause may be no more than values that were read at different moments.
                if await self.store.commit(to_commit((), now, {**stored.to_check(), **given})):
                    raise
                raise _Conflict from None
        else:
            raise RuntimeError("the transaction never stops asking for keys")
        if not await self.store.commit(to_commit(effects, now, {**stored.to_check(), **given})):
            raise _Conflict
        for write in effects:
            if isinstance(write, Write) and write.key not in given:
                self._remember(write.key, write.value)
        return result

    async def _reload(self, stale: "_Stored", given: Mapping[str, bytes]) -> "_Stored":
        if given and await self.store.read(list(given)) != list(given.values()):
            raise Withdrawn
        fresh = _Stored(self._cached)
        fresh.known = stale.known | await self._load(list(stale.to_check()))
        return fresh

    async def _load(self, keys: Sequence[str]) -> dict[str, bytes | None]:
        loaded = dict(zip(keys, await self.store.read(keys), strict=True))
        for key, value in loaded.items():
            self._remember(key, value)
        return loaded

    def _cached(self, key: str) -> Any:
        if key.startswith(WRITE_ONCE) and key in self._write_once:
            return self._write_once[key]
        return self._recent.get(key, _UNKNOWN)

    def _remember(self, key: str, value: bytes | None) -> None:
        self._write_once.pop(key, None)
        self._recent.pop(key, None)
        cache: MutableMapping[str, bytes | None] = self._write_once if _is_final(key, value) else self._recent
        with suppress(ValueError):  # Larger than the whole cache.
            cache[key] = value


async def transact(store: Store, site: Site, change: Callable[[Ledger], T]) -> T:
    """Run `change`, perhaps more than once, and commit its effects exactly once."""
    return await Transactor(store, site).transact(change)


class _Conflict(Exception):
    pass


class _Stored(Mapping[str, bytes | None]):
    """The values that one try has asked for, filled from the cache as it goes."""

    def __init__(self, cached: Callable[[str], Any]) -> None:
        self.known: dict[str, bytes | None] = {}
        self._read: set[str] = set()
        self._cached = cached

    def __contains__(self, key: Any) -> bool:
        if key not in self.known:
            if (value := self._cached(key)) is _UNKNOWN:
                return False
            self.known[key] = value
        return True

    def __getitem__(self, key: str) -> bytes | None:
        if key not in self:
            raise KeyError(key)
        self._read.add(key)
        return self.known[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.known)

    def __len__(self) -> int:
        return len(self.known)

    def to_check(self) -> dict[str, bytes | None]:
        return {key: self.known[key] for key in self._read if not _is_final(key, self.known[key])}


def _is_final(key: str, value: bytes | None) -> bool:
    return value is not None and key.startswith(WRITE_ONCE)


def _footprint(value: bytes | None) -> int:
    return 400 + len(value or b"")
