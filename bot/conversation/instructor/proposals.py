"""A new version that waits for approval: what it would change, and publishing or discarding it."""

import json

from bot.conversation.access import own_test
from bot.conversation.effects import Message, Send
from bot.conversation.forms import load_form
from bot.conversation.instructor.descriptions import has_safety_item, key_text, overview
from bot.conversation.instructor.exams import present_test
from bot.conversation.keys import correct_keys, key_changes
from bot.conversation.ledger import Ledger, Stale
from bot.conversation.publishing import adopt
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import Voice, clipped, lines, message, paragraphs
from bot.records.listings import Forecast, Listing, Version
from config.modelling import stop_rule

routes = Routes()

_MOST_KEYS_SHOWN = 10


def publish(turn: Turn, listing: Listing, version: Version) -> None:
    """A key that differs from the last version's marks earlier attempts too."""
    if changes := key_changes(turn, listing, version):
        before = {
            "keys_before": json.dumps(listing.keys),
            "tolerances_before": json.dumps(listing.tolerances),
        }
        turn.start_job("re-mark", long=True, test_id=listing.id, **before)
        correct_keys(listing, changes)
    old = load_form(turn, listing.version).exam
    if has_safety_item(version.exam) and not has_safety_item(old):
        listing.wants_contact = True
    if version.exam.keep_days not in (None, old.keep_days):
        listing.keep_days = version.exam.keep_days
    listing.anonymous |= version.exam.anonymous
    if listing.proposed not in (None, version.id):
        turn.reply(turn.say("teach.proposal_dropped"))
    adopt(turn, listing, version)


def offer(ledger: Ledger, voice: Voice, listing: Listing, version: Version) -> Message:
    here = (listing.id, version.id)
    changes = key_changes(ledger, listing, version)
    # A file that lacks a spelling accepted in the chat takes marks away, so each change is spelt out.
    shown = [
        f"{one.number}. {clipped(key_text(one.before), 100)} → {clipped(key_text(one.after), 100)}"
        for one in changes[:_MOST_KEYS_SHOWN]
    ]
    return message(
        paragraphs(
            lines(voice.say("teach.proposed"), overview(ledger, voice, version)),
            lines(voice.say("teach.keys_change", count=len(changes)), *shown) if changes else None,
            voice.say("teach.pinned"),
        ),
        [
            [
                voice.button("teach.publish", "publish", *here),
                voice.button("teach.discard", "discard", *here),
            ],
            voice.button("teach.trial", "trial", *here),
        ],
    )


def _proposed(turn: Turn, test_id: str, version_id: str | None = None) -> tuple[Listing, Version]:
    listing = own_test(turn, turn.person, test_id)
    if listing.proposed is None or version_id not in (None, listing.proposed):
        raise Stale
    return listing, load_form(turn, listing.proposed).version


@routes.on("tap", "proposal")
def show_proposal(turn: Turn, test_id: str) -> None:
    listing, version = _proposed(turn, test_id)
    if version.exam.items and stop_rule(version.exam) != "full" and turn.get(Forecast, version.id) is None:
        turn.toast("teach.needs_forecast")
    else:
        turn.do(Send(to=turn.person, message=offer(turn, turn.voice, listing, version)))


@routes.on("tap", "publish")
def approve(turn: Turn, test_id: str, version_id: str) -> None:
    listing, version = _proposed(turn, test_id, version_id)
    publish(turn, listing, version)
    present_test(turn, listing, turn.say("teach.published"))


@routes.on("tap", "discard")
def discard(turn: Turn, test_id: str, version_id: str) -> None:
    listing, _ = _proposed(turn, test_id, version_id)
    listing.proposed = None
    turn.put(listing)
    present_test(turn, listing)
