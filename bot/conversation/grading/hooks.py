"""Where the rest of the conversation calls on grading."""

from markupsafe import Markup

from bot.conversation.effects import Button
from bot.conversation.ledger import Ledger
from bot.conversation.turn import Turn
from bot.conversation.voice import Voice
from bot.records.essays import Essay
from bot.records.listings import Listing, Version


def version_adopted(ledger: Ledger, listing: Listing, version: Version) -> None:
    """Train the scorers that the prompts' samples allow. Called again at every start-up."""


def essay_submitted(turn: Turn, listing: Listing, essay: Essay) -> Markup:
    """Start scoring the essay, which is already stored. Returns what to tell its writer."""
    return Markup("Submitted.")


def essay_outcome(ledger: Ledger, voice: Voice, listing: Listing, essay: Essay) -> Markup:
    """One line: as much of the grade or score as its writer may see."""
    return Markup("Submitted.")


def essay_buttons(ledger: Ledger, voice: Voice, listing: Listing, essay: Essay) -> list[Button]:
    """What its writer can do about it, such as ask for a second look."""
    return []


def erase_essay(ledger: Ledger, essay: Essay) -> None:
    """Delete it with its vector, and retrain every scorer that learnt from it."""
    ledger.delete(essay)
