"""What happens when its time comes."""

import asyncio

from pydantic import ValidationError

from bot.conversation.effects import Job, Write
from bot.runtime.faults import set_aside
from bot.runtime.queues import EXPIRING, TIMERS, QueuedTimer, queue_job, to_commit
from bot.runtime.transactions import Transactor
from bot.store import Commit, Listed

_PAGE = 100


async def fire_timers(transactor: Transactor) -> bool:
    """Queue what the earliest due timers were set to do. Returns whether there were any."""
    now = transactor.clock()
    due = await transactor.store.page(TIMERS, _PAGE, until=now)
    await asyncio.gather(*(_fire(transactor, timer, now) for timer in due))
    return bool(due)


async def _fire(transactor: Transactor, timer: Listed, now: float) -> None:
    try:
        queued = QueuedTimer.model_validate_json(timer.value)
    except ValidationError as error:
        await set_aside(transactor, TIMERS, timer.key, timer.value, "timer", error)
        return
    then = queue_job(queued.then, queued.failures) if isinstance(queued.then, Job) else queued.then
    await transactor.store.commit(to_commit([Write(timer.key, None), then], now, {timer.key: timer.value}))


async def expire(transactor: Transactor) -> bool:
    """Delete the earliest keys that have had their time. Returns whether there were any."""
    if due := await transactor.store.page(EXPIRING, _PAGE, until=transactor.clock()):
        await transactor.store.commit(Commit([Write(entry.key, None) for entry in due]))
    return bool(due)
