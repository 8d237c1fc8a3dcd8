"""Storing a version of a test, and making it the one that new attempts get."""

import re
from collections.abc import Mapping

from bot.conversation.effects import Job
from bot.conversation.forms import load_form
from bot.conversation.grading.hooks import version_adopted
from bot.conversation.keys import correct_keys, key_changes
from bot.conversation.ledger import Ledger
from bot.records.base import blob_key, exam_index
from bot.records.listings import Listing, Version, digest, plan_key
from config.exam import Exam
from config.planning import needs_plan


def served_id(name: str) -> str:
    """A file's stem, or a digest of it where the stem would not fit in a link or a button."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]{1,24}", name) else digest(name)


def store_media(ledger: Ledger, test_id: str, media: Mapping[str, bytes]) -> dict[str, str]:
    """Returns each name's blob."""
    blobs = {name: f"{test_id}:{digest(content, 12)}" for name, content in media.items()}
    for name, blob in blobs.items():
        ledger.write(blob_key(blob), media[name], {exam_index(test_id): 0})
    return blobs


def store_version(ledger: Ledger, test_id: str, exam: Exam, media: Mapping[str, str]) -> Version:
    """The same content always gets the same id."""
    content = f"{test_id}\n{exam.model_dump_json()}\n{sorted(media.items())}"
    version = Version(id=digest(content, 8), test=test_id, exam=exam, media=dict(media))
    ledger.put(version)
    return version


def _unplanned(ledger: Ledger, version: Version) -> bool:
    exam = version.exam
    return bool(exam.items) and needs_plan(exam) and ledger.read(plan_key(version.id)) is None


def adopt(ledger: Ledger, listing: Listing, version: Version) -> None:
    """Attempts under way keep their version. Until its plan is ready, this one chooses one step ahead."""
    exam = version.exam
    listing.version, listing.proposed, listing.title = version.id, None, exam.title
    listing.health = exam.health is not None
    ledger.put(listing)
    if _unplanned(ledger, version):
        ledger.do(Job(name="plan", args={"version": version.id}, lane="long"))
    version_adopted(ledger, listing, version)


def propose(ledger: Ledger, listing: Listing, version: Version, to: str) -> None:
    """Plan the version, then show an instructor what to expect of it and ask whether to publish it."""
    listing.proposed = version.id
    ledger.put(listing)
    ledger.do(Job(name="plan", args={"version": version.id}, person=to, lane="long"))


def publish_served(ledger: Ledger, name: str, exam: Exam, media: Mapping[str, bytes]) -> None:
    """Serve a file. What was changed in the chat stands until the file itself changes."""
    test_id = served_id(name)
    version = store_version(ledger, test_id, exam, store_media(ledger, test_id, media))
    listing = ledger.get(Listing, test_id) or Listing(
        id=test_id, title=exam.title, version=version.id, open=True, attempts_allowed=None, practice=True
    )
    if listing.source == version.id:
        # A job set aside on an earlier run gets another chance.
        current = load_form(ledger, listing.version).version
        if listing.proposed is None:
            adopt(ledger, listing, current)
        return
    listing.source = version.id
    correct_keys(listing, key_changes(ledger, listing, version))
    listing.review, listing.keep_days = exam.review, exam.keep_days
    listing.anonymous = listing.anonymous or exam.anonymous
    adopt(ledger, listing, version)


def is_ready(ledger: Ledger, name: str) -> bool:
    """Whether the served test has the plan that it needs."""
    listing = ledger.need(Listing, served_id(name))
    return not _unplanned(ledger, load_form(ledger, listing.version).version)
