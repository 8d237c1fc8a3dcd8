"""Which process holds the conversation, and when none could hear Telegram.

Any number of processes store updates, but one at a time steps them and sends. That keeps each person's
order, one fair queue and one count against Telegram's limits. The others stand by, and take over when its
heartbeat stops. No answer rests on this: two that both believed they led could only repeat a message.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from itertools import count

from pydantic import BaseModel

from bot.conversation.ledger import Ledger
from bot.records.downtime import Downtime
from bot.runtime.transactions import Transactor
from bot.store import Store

log = logging.getLogger(__name__)

LEASE_SECONDS = 3.0
_BEAT_SECONDS = 0.75
_STANDBY_SECONDS = 0.1
_MOST_SPANS = 100
_KEY = "runtime:heartbeat"


class Heartbeat(BaseModel, frozen=True):
    leader: str | None
    at: float


class Deposed(BaseException):
    """Another process has taken over. Not an Exception, so that no handler blames the work in hand."""


class Presence:
    def __init__(self, transactor: Transactor, deaf_since: Callable[[], float | None] = lambda: None) -> None:
        self._transactor = transactor
        self._deaf_since = deaf_since
        self._name = secrets.token_hex(8)
        self._leading = False
        self._beat_at = 0.0
        self._beating = asyncio.Lock()

    async def acquire(self) -> None:
        for tries in count(1):
            if await self._beat():
                break
            if tries == round(2 * LEASE_SECONDS / _STANDBY_SECONDS):
                log.info("Another process is answering from this store; this one stands by to take over")
            await asyncio.sleep(_STANDBY_SECONDS)
        self._leading = True

    async def confirm(self) -> None:
        """Beat if a beat is due. The downtime of any pause is thus on record before the next step."""
        while self._beat_is_due():
            async with self._beating:
                if self._beat_is_due() and not await self._beat():
                    raise Deposed

    async def release(self) -> None:
        if self._leading:
            self._leading = False
            await self._transactor.transact(lambda ledger: self._record(ledger, leader=None))

    def _beat_is_due(self) -> bool:
        return self._leading and abs(self._transactor.clock() - self._beat_at) > _BEAT_SECONDS

    async def _beat(self) -> bool:
        began = self._transactor.clock()
        if won := await self._transactor.transact(lambda ledger: self._record(ledger, leader=self._name)):
            self._beat_at = began
        return won

    def _record(self, ledger: Ledger, leader: str | None) -> bool:
        stored = ledger.read(_KEY)
        last = Heartbeat.model_validate_json(stored) if stored else Heartbeat(leader=None, at=ledger.now)
        silence = ledger.now - last.at
        if last.leader not in (None, self._name) and abs(silence) < LEASE_SECONDS:
            return False
        ledger.write(_KEY, Heartbeat(leader=leader, at=ledger.now).model_dump_json().encode())
        gone = min(last.at if silence >= LEASE_SECONDS else ledger.now, self._deaf_since() or ledger.now)
        if ledger.now - gone >= LEASE_SECONDS:
            _add_downtime(ledger, gone)
        return True


async def is_serving(store: Store) -> bool:
    [stored] = await store.read([_KEY])
    last = Heartbeat.model_validate_json(stored) if stored else None
    return last is not None and last.leader is not None and abs(time.time() - last.at) < LEASE_SECONDS


def _add_downtime(ledger: Ledger, gone: float) -> None:
    spans = (ledger.get(Downtime, "all") or Downtime()).spans
    while spans and spans[-1][1] >= gone:
        gone = min(gone, spans.pop()[0])
    ledger.put(Downtime(spans=[*spans, (gone, ledger.now)][-_MOST_SPANS:]))
