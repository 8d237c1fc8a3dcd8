"""Deadlines and time limits, counted so that our delays never cost the respondent."""

from typing import Literal

from bot.conversation.effects import Notify, Timer
from bot.conversation.events import Notice
from bot.conversation.ledger import Ledger
from bot.conversation.respondent.sitting import Sitting
from bot.records.attempts import Attempt
from bot.records.downtime import Downtime
from bot.records.listings import Listing

# Everyone gets this much listening time before a deadline; what an outage takes of it is added after.
FINAL_STRETCH = 3600
# Lets a message sent in the last second reach us before a timer ends the attempt.
GRACE = 30


def _downtime(ledger: Ledger) -> Downtime:
    return ledger.get(Downtime, "all") or Downtime()


def closing_time(ledger: Ledger, listing: Listing, waited: float = 0) -> float | None:
    if listing.deadline is None:
        return None
    closes = listing.deadline
    for gone, back in sorted(_downtime(ledger).spans):
        lost_from = max(gone, listing.deadline - FINAL_STRETCH)
        if lost_from < min(closes, back):
            closes += back - lost_from
    return closes + waited


def _closes(ledger: Ledger, sitting: Sitting) -> float | None:
    # A health check cut short could give a band without having asked its safety item.
    if sitting.attempt.trial or sitting.exam.health:
        return None
    return closing_time(ledger, sitting.listing, sitting.attempt.waited)


def _thinking(ledger: Ledger, attempt: Attempt, until: float) -> float:
    return max(0.0, until - attempt.asked_at - _downtime(ledger).between(attempt.asked_at, until))


def time_left(ledger: Ledger, sitting: Sitting, at: float) -> float | None:
    limit = sitting.time_limit
    return None if limit is None else limit - sitting.attempt.spent - _thinking(ledger, sitting.attempt, at)


def overdue(ledger: Ledger, sitting: Sitting, at: float) -> Literal["time", "deadline"] | None:
    left = time_left(ledger, sitting, at)
    if left is not None and left < 0:
        return "time"
    closes = _closes(ledger, sitting)
    return "deadline" if closes is not None and at > closes else None


def stop_clock(ledger: Ledger, sitting: Sitting, at: float) -> None:
    """Charge the question just answered. The clock stands until the next one has been delivered."""
    if sitting.time_limit is not None:
        sitting.attempt.spent += _thinking(ledger, sitting.attempt, at)
    sitting.attempt.asked_at = ledger.now


def receipt(ledger: Ledger, sitting: Sitting, wanted_since: float) -> Notice | None:
    """Ask to hear when a question was delivered, where that can matter."""
    listing, attempt = sitting.listing, sitting.attempt
    near_deadline = listing.deadline is not None and ledger.now > listing.deadline - FINAL_STRETCH
    if sitting.time_limit is None and not near_deadline:
        return None
    args = {"attempt_id": attempt.id, "ticket": str(attempt.ticket), "since": repr(wanted_since)}
    return Notice(name="question-delivered", args=args)


def start_clock(ledger: Ledger, sitting: Sitting, wanted_since: float, delivered: float) -> None:
    attempt, deadline = sitting.attempt, sitting.listing.deadline
    if delivered <= attempt.asked_at:
        return
    attempt.asked_at = delivered
    if deadline is not None:
        since = max(wanted_since, deadline - FINAL_STRETCH)
        attempt.waited += max(0.0, delivered - since - _downtime(ledger).between(since, delivered))


def timer_id(attempt: Attempt) -> str:
    return f"clock:{attempt.id}"


def look_again(ledger: Ledger, attempt: Attempt, at: float) -> None:
    notice = Notice(name="clock", args={"attempt_id": attempt.id, "due": repr(at)})
    ledger.do(Timer(id=timer_id(attempt), at=at, then=Notify(person=attempt.person, notice=notice)))


def watch(ledger: Ledger, sitting: Sitting) -> None:
    """Set the timer that ends this attempt if the respondent has gone quiet."""
    left = time_left(ledger, sitting, ledger.now)
    closes = _closes(ledger, sitting)
    ends = [end for end in (closes, None if left is None else ledger.now + left) if end is not None]
    if ends:
        look_again(ledger, sitting.attempt, max(min(ends), ledger.now) + GRACE)
