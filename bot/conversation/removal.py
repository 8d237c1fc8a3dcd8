"""Taking tests, classes and people out of service. Jobs then erase what they leave behind."""

from bot.conversation.access import managers
from bot.conversation.effects import Job
from bot.conversation.ledger import Ledger
from bot.conversation.voice import message, tell
from bot.records.base import exam_index
from bot.records.listings import Listing
from bot.records.people import Class, Instructor, Roster, members_index


def _erase_later(ledger: Ledger, index: str) -> None:
    ledger.do(Job(name="erase-index", args={"index": index}, lane="long"))


def remove_test(ledger: Ledger, listing: Listing) -> None:
    owner = ledger.get(Class, listing.class_id) if listing.class_id else None
    if owner:
        owner.tests.remove(listing.id)
        ledger.put(owner)
    ledger.delete(listing)
    _erase_later(ledger, exam_index(listing.id))


def leave_class(ledger: Ledger, left: Class, person: str) -> None:
    left.instructors.remove(person)
    ledger.put(left)
    if record := ledger.get(Instructor, person):
        record.classes.remove(left.id)
        ledger.put(record)


def remove_class(ledger: Ledger, removed: Class) -> None:
    for listing in ledger.get_all(Listing, removed.tests):
        remove_test(ledger, listing)
    for person in list(removed.instructors):
        leave_class(ledger, removed, person)
    for record in (*ledger.get_all(Roster, [removed.id]), removed):
        ledger.delete(record)
    _erase_later(ledger, members_index(removed.id))


def remove_contact(ledger: Ledger, listing: Listing) -> None:
    """The check takes nobody new until it has another. Its open alerts go to the operators."""
    left, listing.contact = listing.contact, None
    ledger.put(listing)
    for person in managers(ledger, listing):
        if person != left:
            tell(ledger, person, lambda voice: message(voice.say("alerts.contact_left", title=listing.title)))
