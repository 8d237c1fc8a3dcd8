"""Where the rest of the conversation calls on results."""

from bot.conversation.ledger import Ledger
from bot.records.attempts import Attempt
from bot.records.listings import Listing


def attempt_finished(ledger: Ledger, listing: Listing, attempt: Attempt) -> None:
    """A chance to start recalibration. Hundreds finish at once, so it must write no shared record."""
