"""Who may manage what. Every instructor's route begins here."""

from bot.conversation.ledger import Ledger, Stale
from bot.records.listings import Listing
from bot.records.people import Class, Instructor


def instructor_record(ledger: Ledger, person: str) -> Instructor | None:
    record = ledger.get(Instructor, person)
    if person in ledger.site.operators:
        return record or Instructor(id=person)
    return record if record and record.invited else None


def instructor(ledger: Ledger, person: str) -> Instructor:
    if (record := instructor_record(ledger, person)) is None:
        raise Stale
    return record


def own_class(ledger: Ledger, person: str, class_id: str) -> Class:
    instructor(ledger, person)
    found = ledger.need(Class, class_id)
    if person not in found.instructors:
        raise Stale
    return found


def managers(ledger: Ledger, listing: Listing) -> list[str]:
    """The instructors of the test's class, or the operators for a test served from a file."""
    if listing.class_id is None:
        return list(ledger.site.operators)
    owner = ledger.get(Class, listing.class_id)
    return [person for person in owner.instructors if instructor_record(ledger, person)] if owner else []


def own_test(ledger: Ledger, person: str, test_id: str) -> Listing:
    listing = ledger.need(Listing, test_id)
    if person not in managers(ledger, listing):
        raise Stale
    return listing


def link(ledger: Ledger, payload: str) -> str:
    """A terminal has no links, so there it is the command that a link would send."""
    username = ledger.site.username
    return f"https://t.me/{username}?start={payload}" if username else f"/start {payload}"
