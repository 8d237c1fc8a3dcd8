"""Works through a queue: one owner's entries in order, different owners' side by side."""

import asyncio
import math
import time
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from bot.runtime.faults import set_aside
from bot.runtime.transactions import Transactor, Withdrawn

Item = TypeVar("Item", bound=BaseModel)

_PAGE = 100
_CROWD = 50
_MOST_LINES = 2000


@dataclass(frozen=True, slots=True)
class Held(Generic[Item]):
    key: str
    value: bytes
    item: Item
    read_at: float


class Consumer(ABC, Generic[Item]):
    """An entry stays in the store until `handle` deletes it, so nothing here needs to survive a crash."""

    def __init__(self, transactor: Transactor, queue: str, kind: type[Item], *, strict: bool) -> None:
        self.transactor = transactor
        self.store = transactor.store
        self.queue = queue
        self.strict = strict
        self.stopping = False
        self._kind = kind
        self._lines: dict[str, deque[str]] = {}
        """For each owner being served, the keys that wait behind: a long line costs the others nothing."""

    @abstractmethod
    def owner(self, item: Item) -> str: ...

    @abstractmethod
    async def handle(self, held: Held[Item]) -> None: ...

    async def before_a_crowd(self) -> None:
        """Called before a page so long that handling it will occupy the loop for a while."""

    @property
    def idle(self) -> bool:
        return not self._lines

    async def run(self) -> None:
        self._lines = {}
        cursor = -math.inf
        async with asyncio.TaskGroup() as tasks:
            while not self.stopping:
                # With nothing in hand, start from the head, in case Redis has gone back to a snapshot.
                entries = await self.store.page(self.queue, _PAGE, after=cursor if self._lines else -math.inf)
                if len(entries) >= _CROWD:
                    await self.before_a_crowd()
                for entry in entries:
                    cursor = entry.rank
                    if held := await self._parse(entry.key, entry.value):
                        self._line_up(held, tasks)
                await (self.store.wait(self.queue) if len(entries) < _PAGE else asyncio.sleep(0))
                while len(self._lines) >= _MOST_LINES and not self.stopping:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)

    async def run_one(self) -> bool:
        """Handle the queue's first entry, if it has one."""
        entries = await self.store.page(self.queue, 1)
        for entry in entries:
            await self._handle(await self._parse(entry.key, entry.value))
        return bool(entries)

    def _line_up(self, held: Held[Item], tasks: asyncio.TaskGroup) -> None:
        owner = self.owner(held.item)
        if owner in self._lines:
            self._lines[owner].append(held.key)
        else:
            self._lines[owner] = deque()
            tasks.create_task(self._serve(owner, held))

    async def _serve(self, owner: str, first: Held[Item]) -> None:
        await self._handle(first)
        line = self._lines[owner]
        while line and not self.stopping:
            key = line.popleft()
            [value] = await self.store.read([key])
            if value is not None:
                await self._handle(await self._parse(key, value))
        del self._lines[owner]

    async def _handle(self, held: Held[Item] | None) -> None:
        if held:
            with suppress(Withdrawn):
                await self.handle(held)

    async def _parse(self, key: str, value: bytes) -> Held[Item] | None:
        try:
            return Held(key, value, self._kind.model_validate_json(value), time.monotonic())
        except ValidationError as error:
            await set_aside(self.transactor, self.queue, key, value, self.queue, error)
            return None
