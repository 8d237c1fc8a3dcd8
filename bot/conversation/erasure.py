"""Deleting records with all that hangs on them: on request, on expiry, or with their test."""

from collections.abc import Iterable

from bot.conversation.effects import CancelTimer, Notify, Timer
from bot.conversation.events import Notice
from bot.conversation.grading.hooks import erase_essay
from bot.conversation.health.repeats import reminder_id
from bot.conversation.ledger import Ledger
from bot.conversation.respondent.clock import timer_id
from bot.conversation.routes import Routes
from bot.conversation.turn import SYSTEM, Turn
from bot.records.alerts import Alert
from bot.records.attempts import Attempt, Standing
from bot.records.base import KINDS, Record
from bot.records.essays import Draft, Essay

routes = Routes()


def _expiry_id(attempt: Attempt) -> str:
    return f"expire:{attempt.id}"


def expire_at(ledger: Ledger, attempt: Attempt, at: float) -> None:
    attempt.expires = at
    notice = Notice(name="attempt-expired", args={"attempt_id": attempt.id})
    ledger.do(Timer(id=_expiry_id(attempt), at=at, then=Notify(person=SYSTEM, notice=notice)))


def _erase_attempt(ledger: Ledger, attempt: Attempt) -> None:
    for essay in ledger.get_all(Essay, attempt.essays):
        erase_essay(ledger, essay)
    # An alert outlives its attempt until somebody has acknowledged it.
    settled = [alert for alert in ledger.get_all(Alert, attempt.alerts) if alert.acknowledged]
    for record in (*settled, *ledger.get_all(Draft, [attempt.id]), attempt):
        ledger.delete(record)
    ledger.do(CancelTimer(id=_expiry_id(attempt)), CancelTimer(id=timer_id(attempt)))
    standing = ledger.get(Standing, Standing.id_for(attempt.test, attempt.person))
    if standing and attempt.id in standing.attempts:
        standing.attempts.remove(attempt.id)
        ledger.put(standing)


def record_at(ledger: Ledger, key: str) -> Record | None:
    """None also where the key holds plain bytes."""
    kind, _, record_id = key.partition(":")
    return ledger.get(KINDS[kind], record_id) if kind in KINDS else None


def _related(record: Record | None) -> list[str]:
    if not isinstance(record, Attempt):
        return []
    return [
        Draft.key_of(record.id),
        Standing.key_of(Standing.id_for(record.test, record.person)),
        *map(Essay.key_of, record.essays),
        *map(Alert.key_of, record.alerts),
    ]


def erase(ledger: Ledger, keys: Iterable[str]) -> None:
    wanted = list(keys)
    ledger.load(key for key in wanted if key.partition(":")[0] in KINDS)
    ledger.load([related for key in wanted for related in _related(record_at(ledger, key))])
    for key in wanted:
        match record_at(ledger, key):
            case Attempt() as attempt:
                _erase_attempt(ledger, attempt)
            case Essay() as essay:
                erase_essay(ledger, essay)
            case Standing() as standing:
                ledger.do(CancelTimer(id=reminder_id(standing)))
                ledger.delete(standing)
            case Record() as record:
                ledger.delete(record)
            case None:
                ledger.remove(key)


@routes.on("notice", "attempt-expired")
def attempt_expired(turn: Turn, attempt_id: str) -> None:
    _erase_attempt(turn, turn.need(Attempt, attempt_id))
