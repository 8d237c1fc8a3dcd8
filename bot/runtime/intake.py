"""Stores what arrives, once. Only when that is done may it be acknowledged."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.conversation.effects import Message, Send, Write
from bot.conversation.events import Event
from bot.runtime.channel import Channel
from bot.runtime.queues import EXPIRING, queue_event, to_commit
from bot.runtime.transactions import Clock
from bot.store import Commit, Store
from config.catalogue import language_for, say

# Telegram keeps an update for 24 hours.
_REMEMBERED_SECONDS = 25 * 3600


class Arrival(NamedTuple):
    name: str
    """The same each time that this update is delivered. It must not identify its sender."""
    event: Event
    tap_id: str = ""


class Intake:
    def __init__(self, store: Store, channel: Channel, flood_limit: int, clock: Clock = time.time) -> None:
        """`flood_limit` is the updates that one person may send in a minute; 0 is any number."""
        self._store = store
        self._channel = channel
        self._flood_limit = flood_limit
        self._clock = clock
        self._minute_began = 0.0
        self._counts: Counter[str] = Counter()
        self._toasts: set[asyncio.Task[None]] = set()

    async def accept(self, arrivals: Sequence[Arrival]) -> None:
        now = self._clock()
        if abs(now - self._minute_began) >= 60:
            self._minute_began, self._counts = now, Counter()
        commits = [commit for arrival in arrivals if (commit := self._admit(arrival, now))]
        await asyncio.gather(*map(self._store.commit, commits))
        # Only this need reach the disk: a step that a power cut undoes is taken again from its update.
        await self._store.sync()

    def _admit(self, arrival: Arrival, now: float) -> Commit | None:
        event = arrival.event
        self._counts[event.person] += 1
        excess = self._counts[event.person] - self._flood_limit if self._flood_limit else 0
        if excess <= 0:
            seen = Write(f"runtime:seen:{arrival.name}", b"", {EXPIRING: now + _REMEMBERED_SECONDS})
            return Commit([seen, queue_event(event, arrival.tap_id)], {seen.key: None})
        if arrival.tap_id:
            toast = asyncio.create_task(self._channel.toast(arrival.tap_id, ""))
            self._toasts.add(toast)
            toast.add_done_callback(self._toasts.discard)
        if excess > 1 or event.group:
            return None
        warning = Message(html=say(language_for(event.language), "runtime.slow_down"))
        return to_commit([Send(to=event.person, message=warning)], now, {})
