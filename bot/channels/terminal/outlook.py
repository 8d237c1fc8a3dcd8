"""What the terminal needs to know of the conversation: what a number means now, and what is still to come."""

import time

from bot.channels.terminal.screen import PERSON
from bot.conversation.effects import Job
from bot.conversation.forms import load_form
from bot.conversation.ledger import Ledger
from bot.records.attempts import Attempt
from bot.records.base import person_index
from bot.records.essays import Essay
from bot.records.people import Session
from bot.runtime.queues import LANES, TIMERS, QueuedJob, QueuedTimer
from bot.store import Store

_PAGE = 1000
# Covers the pause before a failed job's last try.
_SOON_SECONDS = 30


def number_could_answer(ledger: Ledger, buttons: int) -> bool:
    """Whether the number of one of so many buttons, typed now, might be meant as the answer itself."""
    session = ledger.get(Session, PERSON)
    if session and session.awaiting:
        return True
    attempt = ledger.get(Attempt, session.attempt) if session and session.attempt else None
    if attempt is None or attempt.asking is None:
        return False
    form = load_form(ledger, attempt.version)
    item = form.exam.items[form.positions[attempt.asking]]
    # On a scale labelled 1, 2, 3 the number is the same button either way.
    return item.kind in ("number", "text") or any(
        choice.isdecimal() and 0 < int(choice) <= buttons and (item.kind != "rating" or int(choice) != place)
        for place, choice in enumerate(item.choices, 1)
    )


async def coming_jobs(store: Store) -> list[Job]:
    """Those that wait or run, and those that a timer is about to queue."""
    queued = [entry for lane in LANES.values() for entry in await store.page(lane, _PAGE)]
    timers = await store.page(TIMERS, _PAGE, until=time.time() + _SOON_SECONDS)
    timed = (QueuedTimer.model_validate_json(timer.value).then for timer in timers)
    jobs = [QueuedJob.model_validate_json(entry.value).job for entry in queued]
    return jobs + [then for then in timed if isinstance(then, Job)]


async def is_reply_owed(store: Store) -> bool:
    """Whether a job may yet have something to say. Training and solving that nobody awaits do not count."""
    jobs = await coming_jobs(store)
    if any(job.person == PERSON or job.lane == "quick" for job in jobs):
        return True
    keys = [key for key in await store.keys(person_index(PERSON)) if key.startswith(Essay.key_of(""))]
    essays = (Essay.model_validate_json(value) for value in await store.read(keys) if value)
    awaited = {essay.scorer for essay in essays if essay.scorer and essay.stage == "unscored"}
    return any(job.args.get("scorer") in awaited for job in jobs)
