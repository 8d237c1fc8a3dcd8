"""How much is waiting, and for how long."""

import time
from typing import TypedDict

from bot.runtime.queues import BULK, INBOX, LANES, OUTBOX, SET_ASIDE, TIMERS
from bot.store import Store

_QUEUES = {"inbox": INBOX, "outbox": OUTBOX, "bulk": BULK} | {f"{n}_jobs": lane for n, lane in LANES.items()}


class QueueHealth(TypedDict):
    depth: int
    age_seconds: float


class Health(TypedDict):
    queues: dict[str, QueueHealth]
    timers: int
    set_aside: int


async def health(store: Store) -> Health:
    queues = {}
    for name, queue in _QUEUES.items():
        ages = [max(0.0, time.time() - oldest.rank / 1e6) for oldest in await store.page(queue, 1)]
        queues[name] = QueueHealth(depth=await store.count(queue), age_seconds=round(sum(ages), 3))
    return Health(queues=queues, timers=await store.count(TIMERS), set_aside=await store.count(SET_ASIDE))
