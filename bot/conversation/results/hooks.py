"""Where the rest of the conversation calls on results."""

from bot.conversation.effects import Job, Timer
from bot.conversation.ledger import Ledger
from bot.records.attempts import Attempt
from bot.records.listings import Listing

QUIET_SECONDS = 60


def attempt_finished(ledger: Ledger, listing: Listing, attempt: Attempt) -> None:
    """A chance to start recalibration. Hundreds finish at once, so it must write no shared record."""
    if attempt.number == 1 and attempt.answers and (listing.class_id or ledger.site.operators):
        # Each finish moves the timer, so a class is looked at once. A test that is never quiet, hourly.
        timer_id = f"recalibrate:{listing.id}:{int(ledger.now // 3600)}"
        job = Job(name="recalibrate", args={"test": listing.id}, lane="long")
        ledger.do(Timer(id=timer_id, at=ledger.now + QUIET_SECONDS, then=job))
