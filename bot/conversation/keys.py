"""Keys that a new version corrects. They mark the attempts at earlier versions too."""

from dataclasses import dataclass

from bot.conversation.forms import load_form
from bot.conversation.ledger import Ledger
from bot.records.listings import Listing, Version, key_names
from config.exam import Item


@dataclass(frozen=True)
class KeyChange:
    name: str
    number: int
    """The question's place in the new version, from 1."""
    before: Item
    after: Item


def key_changes(ledger: Ledger, listing: Listing, version: Version) -> list[KeyChange]:
    form, exam = load_form(ledger, listing.version), version.exam
    present = dict(zip(form.key_names, form.exam.items, strict=True))
    changes = []
    for number, (name, after) in enumerate(zip(key_names(exam), exam.items, strict=True), 1):
        before = listing.keyed(name, present.get(name, after))
        if (set(before.correct), before.tolerance) != (set(after.correct), after.tolerance):
            changes.append(KeyChange(name, number, before, after))
    return changes


def correct_keys(listing: Listing, changes: list[KeyChange]) -> None:
    listing.keys |= {change.name: change.after.correct for change in changes}
    listing.tolerances |= {change.name: change.after.tolerance for change in changes}
