"""Making a test, or a new version of one, from what an instructor gave."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from bot.conversation.access import instructor, own_class
from bot.conversation.effects import Job, Message
from bot.conversation.forms import load_form
from bot.conversation.instructor.descriptions import has_safety_item, overview, sample
from bot.conversation.ledger import Ledger
from bot.conversation.publishing import adopt, store_media, store_version
from bot.conversation.voice import Voice, lines, message, paragraphs
from bot.records.listings import Listing, Version
from config.errors import Fault
from config.exam import Exam
from config.modelling import stop_rule
from config.revising import changed

_MOST_FAULTS_SHOWN = 40


def fault_list(voice: Voice, heading: str, faults: Sequence[Fault]) -> Markup | None:
    if not faults:
        return None
    shown = (f"• {fault.describe(voice.language)}" for fault in faults[:_MOST_FAULTS_SHOWN])
    more = voice.say("teach.more_faults") if overflows(faults) else None
    return lines(voice.say(heading, count=len(faults)), *shown, more)


def overflows(faults: Sequence[Fault]) -> bool:
    """Whether there are too many for a message, so that they must also go in a file."""
    return len(faults) > _MOST_FAULTS_SHOWN


def create_test(
    ledger: Ledger, person: str, class_id: str, exam: Exam, media: Mapping[str, bytes]
) -> Listing:
    """It stays closed until its instructor opens it."""
    owner = own_class(ledger, person, class_id)
    test_id = ledger.new_id(16)
    version = store_version(ledger, test_id, exam, store_media(ledger, test_id, media))
    listing = Listing(
        id=test_id,
        title=exam.title,
        version=version.id,
        class_id=class_id,
        time_zone=instructor(ledger, person).time_zone or "UTC",
        # Somebody who feels worse must be able to take a health check again.
        attempts_allowed=None if exam.health else 1,
        review=exam.review,
        anonymous=exam.anonymous,
        keep_days=exam.keep_days,
        wants_contact=has_safety_item(exam),
    )
    owner.tests.append(test_id)
    ledger.put(owner)
    adopt(ledger, listing, version)
    if exam.items and stop_rule(exam) == "short":
        ledger.do(Job(name="plan", args={"version": version.id}, person=person, lane="long"))
    return listing


def preview(
    ledger: Ledger, voice: Voice, listing: Listing, skipped: Sequence[Fault] = (), notes: Sequence[Fault] = ()
) -> Message:
    version = load_form(ledger, listing.version).version
    return message(
        paragraphs(
            overview(ledger, voice, version),
            sample(voice, version.exam),
            fault_list(voice, "teach.skipped", skipped),
            fault_list(voice, "teach.notes", notes),
            voice.say("teach.created"),
        ),
        [
            [
                voice.button("teach.trial", "trial", listing.id, listing.version),
                voice.button("teach.open", "set-open", listing.id, 1),
            ],
            [
                voice.button("teach.rename", "retitle", listing.id),
                voice.button("teach.to_test", "test", listing.id),
            ],
        ],
    )


def revised(ledger: Ledger, listing: Listing, **changes: object) -> Version:
    """Store the present version with some of its parts changed. InputError if they do not fit together."""
    version = load_form(ledger, listing.version).version
    return store_version(ledger, listing.id, changed(version.exam, **changes), version.media)
