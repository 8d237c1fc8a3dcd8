"""Claims jobs and runs them, until each is done or set aside."""

import asyncio
import logging
import pkgutil
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from pydantic import ValidationError

from bot.conversation.context import Site
from bot.conversation.effects import Job, Notify, Timer, Write
from bot.conversation.events import Notice
from bot.conversation.ledger import Stale
from bot.jobs.registry import HANDLERS
from bot.jobs.workshop import Workshop
from bot.runtime.channel import Files
from bot.runtime.faults import set_aside
from bot.runtime.queues import LANES, QueuedJob, set_timer
from bot.runtime.site import load_site
from bot.runtime.transactions import Clock, Transactor, Withdrawn
from bot.store import Claim, Commit, Store
from config.errors import InputError
from config.settings import Settings

log = logging.getLogger(__name__)

Handler = Callable[[Job, Workshop], Awaitable[None]]

LEASE_SECONDS = 5.0
RETRY_SECONDS = (1, 5, 20)
_SLOTS = {LANES["quick"]: 2, LANES["long"]: 1}

# A job whose worker keeps dying may be the cause, or only unlucky: it gets both tries and time.
_MOST_CLAIMS = 10
_LEAST_SECONDS = 600


class WorkerDied(Exception):
    """No worker has lived through this job."""


class Worker:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        files: Files | None = None,
        *,
        site: Site | None = None,
        handlers: Mapping[str, str | Handler] = HANDLERS,
        clock: Clock = time.time,
        seed: int | None = None,
        strict: bool = False,
    ) -> None:
        """With no `site`, the one in the store is used. With `strict`, a handler's fault is raised."""
        self._store = store
        self._settings = settings
        self._files = files
        self._site = site
        self._handlers = dict(handlers)
        self._strict = strict
        self._transactor = Transactor(store, site or Site(), clock, seed)
        self._importing = asyncio.Lock()
        self._running: set[str] = set()
        self._stopping = False

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for lane, slots in _SLOTS.items():
                for _ in range(slots):
                    tasks.create_task(self._work(lane))

    async def run_one(self) -> bool:
        """Run one waiting job, a quick one first. Returns whether there was any."""
        return await self._run_next(LANES["quick"]) or await self._run_next(LANES["long"])

    async def wind_down(self) -> None:
        """Give running jobs a moment to finish. Any that do not are run again by the next worker."""
        self._stopping = True
        for _ in range(60):
            if self._running:
                await asyncio.sleep(0.05)

    async def _work(self, lane: str) -> None:
        while not self._stopping:
            if not await self._run_next(lane):
                await self._store.wait(lane)

    async def _run_next(self, lane: str) -> bool:
        claim = await self._store.claim(lane, LEASE_SECONDS)
        # A pause can let a lease lapse while this very worker is still at the job.
        if claim and claim.key not in self._running:
            self._running.add(claim.key)
            renewing = asyncio.create_task(self._keep_claim(lane, claim.key))
            try:
                await self._run(lane, claim)
            finally:
                renewing.cancel()
                self._running.remove(claim.key)
        return claim is not None

    async def _keep_claim(self, lane: str, key: str) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 5)
            await self._store.renew(lane, key)

    async def _run(self, lane: str, claim: Claim) -> None:
        self._transactor.site = self._site or await load_site(self._store, self._settings)
        try:
            queued = QueuedJob.model_validate_json(claim.value)
        except ValidationError as error:
            await set_aside(self._transactor, lane, claim.key, claim.value, "job", error)
            return
        try:
            if claim.times > _MOST_CLAIMS and time.time() - claim.rank / 1e6 > _LEAST_SECONDS:
                raise WorkerDied
            handler = await self._handler(queued.job.name)
            workshop = Workshop(self._transactor, self._settings, self._files, claim)
            # Stale: what the job was about is gone, or is no longer its asker's.
            with suppress(Withdrawn, Stale):
                await handler(queued.job, workshop)
        except Exception as error:
            if self._strict:
                raise
            await self._fail(lane, claim, queued, error)
        else:
            await self._store.commit(Commit([Write(claim.key, None)], {claim.key: claim.value}))

    async def _handler(self, name: str) -> Handler:
        if not isinstance(named := self._handlers[name], str):
            return named
        # In a thread, since leases must be renewed through a slow import.
        async with self._importing:
            handler: Handler = await asyncio.to_thread(pkgutil.resolve_name, named)
        self._handlers[name] = handler
        return handler

    async def _fail(self, lane: str, claim: Claim, queued: QueuedJob, error: Exception) -> None:
        job = queued.job
        if queued.failures < len(RETRY_SECONDS) and not isinstance(error, InputError | WorkerDied):
            log.warning("The job %s failed and will be tried again", job.name, exc_info=error)
            at = self._transactor.clock() + RETRY_SECONDS[queued.failures]
            retry = set_timer(Timer(id=claim.key, at=at, then=job), queued.failures + 1)
            await self._store.commit(Commit([Write(claim.key, None), *retry], {claim.key: claim.value}))
            return
        notice = Notice(name="job-failed", args={"job": job.name})
        apologies = [Notify(person=job.person, notice=notice)] if job.person else []
        await set_aside(self._transactor, lane, claim.key, claim.value, f"job {job.name}", error, *apologies)
