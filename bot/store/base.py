"""The store's few primitives, and what its two implementations share.

A store holds values under keys. A key can be listed, with a rank, in any number of indexes, and deleting
it takes it out of them all. Two kinds of index do more: a queue (`queue:NAME`) can be waited on, and a lane
(`lane:NAME`) also lends each of its keys to one worker at a time.
"""

import asyncio
import logging
import math
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from itertools import count
from typing import Any, NamedTuple, Self, TypeVar, cast

from bot.conversation.effects import Write
from config.errors import InputError, fault

log = logging.getLogger(__name__)

FORMAT = 1

QUEUE, LANE = "queue:", "lane:"
NEXT = math.inf
"""As a rank in a queue or lane, asks for the last place: the time in microseconds, made to rise strictly."""

_LARGEST_GROUP = 128

Operation = TypeVar("Operation", bound=Callable[..., Awaitable[Any]])


class StoreError(InputError):
    """The store cannot be used, for a reason that its operator can mend."""


@dataclass(frozen=True, slots=True)
class Commit:
    """Applied whole if every key in `expect` has that value (None: is absent), and otherwise not at all."""

    writes: Sequence[Write]
    expect: Mapping[str, bytes | None] = field(default_factory=dict)
    erase: Sequence[str] = ()
    """Indexes whose keys are all deleted, before the writes."""


class Listed(NamedTuple):
    key: str
    rank: float
    value: bytes


class Claim(NamedTuple):
    key: str
    rank: float
    value: bytes
    times: int
    """How often it has been claimed, this time included."""


@contextmanager
def _cancellable() -> Iterator[None]:
    """redis-py sends under `asyncio.wait_for`, which on Python 3.11 can swallow a cancellation.

    A loop that ran on after one would keep a deposed leader from ever leading again.
    """
    task = asyncio.current_task()
    assert task is not None
    requests = task.cancelling()
    try:
        yield
    finally:
        if task.cancelling() > requests:
            raise asyncio.CancelledError


def patient(operation: Operation) -> Operation:
    """Repeat a store's operation through an outage, for as long as the store's `patience`."""

    @wraps(operation)
    async def repeated(store: "Store", *args: Any, **kwargs: Any) -> Any:
        began, tries = time.monotonic(), 0
        while True:
            try:
                with _cancellable():
                    result = await operation(store, *args, **kwargs)
            except Exception as error:
                if not store.is_outage(error):
                    raise
                store.tolerate(error, time.monotonic() - began)
            else:
                if tries:
                    store.recovered(time.monotonic() - began)
                return result
            tries += 1
            await asyncio.sleep(min(0.001 * 2 ** min(tries // 3, 10), 0.5))

    return cast(Operation, repeated)


class Store(ABC):
    def __init__(self, name: str) -> None:
        self.name = name
        """Says which store this is, with no password."""
        self.patience = 3.0
        """Seconds for which an outage is waited out before StoreError. A server sets it to infinity."""
        self._complained = -math.inf
        self._waiting: list[tuple[Commit, asyncio.Future[bool]]] = []
        self._writer: asyncio.Task[None] | None = None
        self._writing_since: float | None = None
        self._serials = count(1)
        self._bells: dict[str, asyncio.Event] = {}
        self._listener: asyncio.Task[None] | None = None

    @abstractmethod
    async def read(self, keys: Sequence[str]) -> list[bytes | None]: ...

    @abstractmethod
    async def keys(self, index: str) -> list[str]:
        """In order of rank, then of key."""

    @abstractmethod
    async def count(self, index: str) -> int: ...

    @abstractmethod
    async def page(
        self, index: str, limit: int, *, after: float = -math.inf, until: float = math.inf
    ) -> list[Listed]:
        """The first entries whose rank is above `after` and at most `until`."""

    @abstractmethod
    async def claim(self, lane: str, lease: float) -> Claim | None:
        """The first entry that nobody has claimed or renewed for `lease` seconds. Delete it when done."""

    @abstractmethod
    async def renew(self, lane: str, key: str) -> None: ...

    @abstractmethod
    def dump(self) -> AsyncIterator[Write]:
        """Everything at one moment, as writes that, in this order, would make an empty store the same."""

    async def commit(self, commit: Commit) -> bool:
        """Whether it was applied, which it never is twice. Concurrent commits share one round trip."""
        if any(math.isnan(rank) for write in commit.writes for rank in write.listed.values()):
            raise ValueError("a rank must be a number")
        applied: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((commit, applied))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_waiting())
        return await applied

    @property
    def stalled_seconds(self) -> float:
        """For how long the commit in hand has waited."""
        return 0.0 if self._writing_since is None else time.monotonic() - self._writing_since

    async def wait(self, queue: str) -> None:
        """Return when the queue or lane may have grown since the last wait, and at least once a second."""
        if queue not in self._bells:
            self._bells[queue] = asyncio.Event()
            self._bells[queue].set()
        if not self._listening:
            self._listener = asyncio.create_task(self._ring_for_others())
        await self._bells[queue].wait()
        self._bells[queue].clear()

    async def configuration(self) -> dict[str, str]:
        """A server's own account of itself, without what a managed one hides."""
        return {}

    async def sync(self) -> None:  # noqa: B027
        """Return once every commit so far would outlast a power cut. Any commit outlasts a crash."""

    async def scrub(self) -> None:  # noqa: B027
        """Empty any log that the store keeps of its own, and deleted values with it."""

    async def close(self) -> None:
        if self._listener:
            self._listener.cancel()
        if tasks := [task for task in (self._writer, self._listener) if task]:
            await asyncio.wait(tasks, timeout=2)
            for task in tasks:
                task.cancel()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @abstractmethod
    def is_outage(self, error: Exception) -> bool:
        """Whether the same operation could succeed later."""

    def failure(self, error: Exception) -> StoreError:
        return StoreError(fault("runtime.store_failed", store=self.name, cause=str(error).rstrip(".")))

    def tolerate(self, error: Exception, seconds: float) -> None:
        if seconds >= self.patience:
            raise self.failure(error) from None
        if self.patience == math.inf and seconds > 1 and time.monotonic() - self._complained > 30:
            self._complained = time.monotonic()
            log.warning("Waiting for the store (%s): %s", self.name, error)

    def recovered(self, seconds: float) -> None:
        if seconds > 1 and self._complained > -math.inf:
            self._complained = -math.inf
            log.info("The store is back")

    def _check_format(self, found: int) -> None:
        if found != FORMAT:
            raise StoreError(fault("runtime.store_format", store=self.name, found=found, known=FORMAT))

    @abstractmethod
    async def _apply(self, serial: int, commits: Sequence[Commit]) -> list[bool]:
        """Apply the commits in order. `serial` rises with each group and stays when one is repeated."""

    @abstractmethod
    async def _listen(self, queues: Collection[str]) -> None:
        """Return when another process may have added to one of these, or after a second."""

    @property
    def _listening(self) -> bool:
        return self._listener is not None and not self._listener.done()

    async def _ring_for_others(self) -> None:
        try:
            await self._listen(list(self._bells))
        except Exception:
            # The read that follows every wait meets the same trouble, and deals with it.
            await asyncio.sleep(0.5)
        finally:
            for bell in self._bells.values():
                bell.set()

    async def _write_waiting(self) -> None:
        while group := self._waiting[:_LARGEST_GROUP]:
            del self._waiting[:_LARGEST_GROUP]
            self._writing_since = time.monotonic()
            await self._write(group)
            self._writing_since = None

    async def _write(self, group: list[tuple[Commit, asyncio.Future[bool]]]) -> None:
        commits = [commit for commit, _ in group]
        try:
            results = await self._apply(next(self._serials), commits)
        except Exception as error:
            if len(group) > 1 and not isinstance(error, StoreError):
                # A commit that cannot be stored must not fail its neighbours.
                for one in group:
                    await self._write([one])
            else:
                for _, applied in group:
                    if not applied.done():
                        applied.set_exception(error)
            return
        for (_, applied), result in zip(group, results, strict=True):
            if not applied.done():
                applied.set_result(result)
        for queue in queues_in(commits) & self._bells.keys():
            self._bells[queue].set()


def queues_in(commits: Sequence[Commit]) -> set[str]:
    """The queues and lanes that these commits add to."""
    indexes = {index for commit in commits for write in commit.writes for index in write.listed}
    return {index for index in indexes if index.startswith((QUEUE, LANE))}
