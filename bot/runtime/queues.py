"""What waits in the store, and how effects become writes."""

import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import assert_never

from pydantic import BaseModel

from bot.conversation.effects import CancelTimer, Effect, Job, Notify, Purge, Send, Timer, Toast, Write
from bot.conversation.events import Event
from bot.records.base import blob_key
from bot.store import NEXT, Commit

INBOX = "queue:inbox"
OUTBOX = "queue:outbox"
BULK = "queue:bulk"
LANES = {"quick": "lane:quick", "long": "lane:long"}
TIMERS = "runtime:timers"
SET_ASIDE = "runtime:set-aside"
EXPIRING = "runtime:expiring"
"""Keys ranked by the time at which they are deleted."""


class Incoming(BaseModel, frozen=True):
    event: Event
    tap_id: str = ""
    """What the channel needs in order to answer a tap."""


class QueuedJob(BaseModel, frozen=True):
    job: Job
    failures: int = 0


class QueuedTimer(BaseModel, frozen=True):
    at: float
    """Also the rank, but only a change of value stops a timer that is moved as it fires."""
    then: Notify | Job
    failures: int = 0


def pending_index(person: str) -> str:
    """Lists whatever waits for or about a person."""
    return f"pending:{person}"


def to_commit(effects: Iterable[Effect], now: float, expect: Mapping[str, bytes | None]) -> Commit:
    writes: list[Write] = []
    erase: list[str] = []
    for effect in effects:
        match effect:
            case Write():
                writes.append(effect)
            case Send():
                _queue_send(effect, writes)
            case Job():
                writes.append(queue_job(effect))
            case Notify():
                writes.append(queue_event(Event(person=effect.person, what=effect.notice, sent_at=now)))
            case Timer():
                writes += set_timer(effect)
            case CancelTimer():
                writes.append(Write(_timer_key(effect.id), None))
            case Purge():
                erase.append(pending_index(effect.person))
            case Toast():
                pass
            case _:
                assert_never(effect)
    return Commit(writes, expect, erase)


def queue_event(event: Event, tap_id: str = "") -> Write:
    return _waiting(_new_key(), Incoming(event=event, tap_id=tap_id), INBOX, NEXT, event.person)


def queue_job(job: Job, failures: int = 0) -> Write:
    return _waiting(_new_key(), QueuedJob(job=job, failures=failures), LANES[job.lane], NEXT, job.person)


def set_timer(timer: Timer, failures: int = 0) -> tuple[Write, Write]:
    key = _timer_key(timer.id)
    queued = QueuedTimer(at=timer.at, then=timer.then, failures=failures)
    # Deleted first, in case it was set before for somebody else.
    return Write(key, None), _waiting(key, queued, TIMERS, timer.at, timer.then.person)


def _queue_send(send: Send, writes: list[Write]) -> None:
    attachment = send.message.attachment
    if attachment and attachment.once:
        # A file made for this message alone is erased with it.
        for place, write in enumerate(writes):
            if write.key == blob_key(attachment.blob):
                writes[place] = replace(write, listed={**write.listed, **_pending(send.to, send.about)})
    writes.append(_waiting(_new_key(), send, BULK if send.bulk else OUTBOX, NEXT, send.to, send.about))


def _waiting(key: str, item: BaseModel, index: str, rank: float, *people: str | None) -> Write:
    return Write(key, item.model_dump_json().encode(), {index: rank, **_pending(*people)})


def _pending(*people: str | None) -> dict[str, float]:
    return {pending_index(person): 0 for person in people if person}


def _new_key() -> str:
    # Led by the time, so that SQLite keeps a busy moment's keys on one page.
    return f"queued:{time.time_ns() // 1_000_000:x}{secrets.token_hex(6)}"


def _timer_key(timer_id: str) -> str:
    return f"queued:timer:{timer_id}"
