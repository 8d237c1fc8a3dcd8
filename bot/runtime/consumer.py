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
from bot.store import Listed

Item = TypeVar("Item", bound=BaseModel)

_PAGE = 100
_MOST_HELD = 5000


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
        self._lines: dict[str, deque[Held[Item]]] = {}
        self._held = 0

    @abstractmethod
    def owner(self, item: Item) -> str: ...

    @abstractmethod
    async def handle(self, held: Held[Item]) -> None: ...

    @property
    def idle(self) -> bool:
        return not self._lines

    async def run(self) -> None:
        self._lines, self._held = {}, 0
        cursor = -math.inf
        async with asyncio.TaskGroup() as tasks:
            while not self.stopping:
                # With nothing in hand, start from the head, in case Redis has gone back to a snapshot.
                entries = await self.store.page(self.queue, _PAGE, after=cursor if self._lines else -math.inf)
                for entry in entries:
                    cursor = entry.rank
                    if held := await self._parse(entry):
                        self._line_up(held, tasks)
                if len(entries) < _PAGE:
                    await self.store.wait(self.queue)
                else:
                    await asyncio.sleep(0)
                while self._held >= _MOST_HELD and not self.stopping:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)

    async def run_one(self) -> bool:
        """Handle the queue's first entry, if it has one."""
        entries = await self.store.page(self.queue, 1)
        if entries and (held := await self._parse(entries[0])):
            with suppress(Withdrawn):
                await self.handle(held)
        return bool(entries)

    def _line_up(self, held: Held[Item], tasks: asyncio.TaskGroup) -> None:
        owner = self.owner(held.item)
        if owner not in self._lines:
            self._lines[owner] = deque()
            tasks.create_task(self._serve(owner))
        self._lines[owner].append(held)
        self._held += 1

    async def _serve(self, owner: str) -> None:
        line = self._lines[owner]
        while line and not self.stopping:
            with suppress(Withdrawn):
                await self.handle(line.popleft())
            self._held -= 1
        del self._lines[owner]

    async def _parse(self, entry: Listed) -> Held[Item] | None:
        try:
            return Held(entry.key, entry.value, self._kind.model_validate_json(entry.value), time.monotonic())
        except ValidationError as error:
            await set_aside(self.transactor, self.queue, entry.key, entry.value, self.queue, error)
            return None
