"""Drives the conversation between a store and a channel."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from importlib import import_module

from bot.conversation.context import Site
from bot.conversation.events import Event
from bot.runtime.channel import Channel
from bot.runtime.inbox import Inbox, Step
from bot.runtime.outbox import Outbox
from bot.runtime.presence import Deposed, Presence
from bot.runtime.queues import BULK, OUTBOX, queue_event
from bot.runtime.timers import expire, fire_timers
from bot.runtime.transactions import Clock, Transactor
from bot.store import Commit, Store

_TICK_SECONDS = 0.25
_SWEEP_SECONDS = 3


class Dispatcher:
    def __init__(
        self,
        store: Store,
        channel: Channel,
        site: Site,
        *,
        step: Step | None = None,
        clock: Clock = time.time,
        seed: int | None = None,
        strict: bool = False,
        deaf_since: Callable[[], float | None] = lambda: None,
    ) -> None:
        """`step` replaces the router. With `strict`, a fault is raised instead of being set aside."""
        self.store = store
        self.transactor = transactor = Transactor(store, site, clock, seed)
        # The heartbeat has a transactor of its own, so that it neither draws seeds nor waits behind steps.
        self._presence = presence = Presence(Transactor(store, site, clock), deaf_since)
        if step is None:
            router = import_module("bot.conversation.router")
            self._inbox = Inbox(transactor, channel, presence, router.step, router.likely_keys, strict=strict)
        else:
            self._inbox = Inbox(transactor, channel, presence, step, lambda _: (), strict=strict)
        self._live = Outbox(transactor, channel, presence, OUTBOX, strict=strict)
        self._bulk = Outbox(transactor, channel, presence, BULK, strict=strict)
        self._consumers = (self._live, self._inbox, self._bulk)

    async def receive(self, event: Event) -> None:
        """Store an event for its turn."""
        await self.store.commit(Commit([queue_event(event)]))

    async def run_until_idle(self, run_job: Callable[[], Awaitable[bool]] | None = None) -> None:
        """Do all that is due, one thing at a time, so that a conversation repeats exactly."""
        chores: list[Callable[[], Awaitable[bool]]] = [consumer.run_one for consumer in self._consumers]
        chores += [lambda: fire_timers(self.transactor), lambda: expire(self.transactor)]
        chores += [run_job] if run_job else []
        while True:
            for chore in chores:
                if await chore():
                    await asyncio.gather(*self._inbox.toasts)
                    break
            else:
                return

    async def run(self, *duties: Callable[[], Coroutine[None, None, None]]) -> None:
        """Lead whenever no other process does, until cancelled. The `duties` run only while leading."""
        while True:
            await self._presence.acquire()
            try:
                async with asyncio.TaskGroup() as tasks:
                    for consumer in self._consumers:
                        tasks.create_task(consumer.run())
                    for duty in (self._keep_time, self._sweep, *duties):
                        tasks.create_task(duty())
            except* Deposed:
                pass

    async def wind_down(self) -> None:
        """Finish the work in hand if that is quick. Cancel `run` next, then call `hand_over`."""
        await self._until_idle(seconds=2)
        for consumer in self._consumers:
            consumer.stopping = True
        await self._until_idle(seconds=3)

    async def hand_over(self) -> None:
        await self._presence.release()

    async def _until_idle(self, seconds: float) -> None:
        for _ in range(round(seconds / 0.05)):
            await asyncio.sleep(0.05)
            if all(consumer.idle for consumer in self._consumers):
                return

    async def _keep_time(self) -> None:
        while True:
            await self._presence.confirm()
            await asyncio.sleep(0.01 if await fire_timers(self.transactor) else _TICK_SECONDS)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            while await expire(self.transactor):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            await self.store.scrub()
