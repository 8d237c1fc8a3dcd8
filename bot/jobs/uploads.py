"""Reading what instructors send: tests, rosters and pictures."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import wraps
from pathlib import PurePath
from typing import Literal

from bot.conversation.access import own_class, own_test
from bot.conversation.effects import Job
from bot.conversation.forms import load_form
from bot.conversation.instructor.authoring import create_test, fault_list, overflows, preview
from bot.conversation.instructor.descriptions import sample
from bot.conversation.ledger import Ledger, Stale
from bot.conversation.publishing import adopt, propose, store_media, store_version
from bot.conversation.voice import Voice, lines, message, paragraphs, tell, voice_of
from bot.jobs.files import send_file
from bot.jobs.workshop import Workshop
from bot.records.people import Paste, Roster, RosterEntry, Session
from config.catalogue import Language
from config.errors import Fault, InputError, fault
from config.limits import MEDIA_BYTES
from config.readers import Reading, read_exam
from config.readers.reading import MEDIA_SUFFIXES
from config.readers.roster import read_roster as read_roster_file
from config.readers.templates import template
from config.revising import changed, succeeding, with_item

Reader = Callable[[Job, Workshop, str], Awaitable[None]]

_ROSTER_LINES_SHOWN = 5


def _send_long_list(ledger: Ledger, person: str, faults: Sequence[Fault]) -> None:
    if overflows(faults):
        voice = voice_of(ledger, person)
        listed = InputError(*faults).describe(voice.language)
        send_file(
            ledger,
            person,
            "faults.txt",
            listed.encode("utf-8-sig"),
            voice.say("teach.all_faults"),
        )


def _consume_paste(ledger: Ledger, job: Job, person: str) -> None:
    if "file_id" not in job.args and (paste := ledger.get(Paste, person)):
        ledger.delete(paste)


def _telling_faults(reader: Reader) -> Callable[[Job, Workshop], Awaitable[None]]:
    @wraps(reader)
    async def handler(job: Job, workshop: Workshop) -> None:
        person = job.person
        assert person is not None
        try:
            await reader(job, workshop, person)
        except InputError as error:
            faults = error.faults

            def refuse(ledger: Ledger) -> None:
                _consume_paste(ledger, job, person)
                tell(
                    ledger,
                    person,
                    lambda voice: message(
                        paragraphs(fault_list(voice, "teach.unusable", faults), voice.say("teach.send_again"))
                    ),
                )
                _send_long_list(ledger, person, faults)

            await workshop.finish(refuse)

    return handler


async def _content(job: Job, workshop: Workshop, person: str) -> tuple[bytes, str]:
    if "file_id" in job.args:
        return await workshop.download(job.args["file_id"]), job.args["file_name"]
    if (paste := await workshop.get(Paste, person)) is None:
        raise Stale
    return paste.text.encode(), ""


async def _language(workshop: Workshop, person: str) -> Language:
    session = await workshop.get(Session, person)
    return session.language if session else "en"


def _stop_waiting(ledger: Ledger, person: str, reply_name: str) -> None:
    session = ledger.get(Session, person)
    if session and session.awaiting and session.awaiting.name == reply_name:
        session.awaiting = None
        ledger.put(session)


def _replace(ledger: Ledger, person: str, test_id: str, reading: Reading) -> None:
    listing = own_test(ledger, person, test_id)
    old = load_form(ledger, listing.version).version
    if (old.exam.health is None) != (reading.exam.health is None):
        raise InputError(fault("teach.other_kind"))
    exam = succeeding(old.exam, reading.exam, set(old.media))
    version = store_version(ledger, test_id, exam, old.media | store_media(ledger, test_id, reading.media))
    propose(ledger, listing, version, person)
    tell(
        ledger,
        person,
        lambda voice: message(
            paragraphs(
                sample(voice, exam),
                fault_list(voice, "teach.skipped", reading.skipped),
                fault_list(voice, "teach.notes", reading.notes),
            )
        ),
    )


@_telling_faults
async def read_test(job: Job, workshop: Workshop, person: str) -> None:
    data, name = await _content(job, workshop, person)
    reading = await asyncio.to_thread(read_exam, data, name, await _language(workshop, person))

    def conclude(ledger: Ledger) -> None:
        _consume_paste(ledger, job, person)
        _stop_waiting(ledger, person, "test-source")
        if job.args["test_id"]:
            _replace(ledger, person, job.args["test_id"], reading)
        else:
            listing = create_test(ledger, person, job.args["class_id"], reading.exam, reading.media)
            tell(
                ledger, person, lambda voice: preview(ledger, voice, listing, reading.skipped, reading.notes)
            )
        for faults in (reading.skipped, reading.notes):
            _send_long_list(ledger, person, faults)

    await workshop.finish(conclude)


@_telling_faults
async def read_roster(job: Job, workshop: Workshop, person: str) -> None:
    class_id = job.args["class_id"]
    students, skipped = await asyncio.to_thread(read_roster_file, *await _content(job, workshop, person))
    entries = [RosterEntry(number=student.number, name=student.name) for student in students]

    def conclude(ledger: Ledger) -> None:
        own_class(ledger, person, class_id)
        _consume_paste(ledger, job, person)
        _stop_waiting(ledger, person, "roster")
        ledger.put(Roster(id=class_id, entries=entries))
        first = [entry.label for entry in entries[:_ROSTER_LINES_SHOWN]]
        tell(
            ledger,
            person,
            lambda voice: message(
                paragraphs(
                    lines(voice.say("teach.roster_saved", count=len(entries)), *first),
                    fault_list(voice, "teach.skipped", skipped),
                ),
                [voice.button("teach.back", "class", class_id)],
            ),
        )
        _send_long_list(ledger, person, skipped)

    await workshop.finish(conclude)


@_telling_faults
async def attach_media(job: Job, workshop: Workshop, person: str) -> None:
    suffix = PurePath(job.args["file_name"]).suffix.lower()
    use = next((use for use, suffixes in MEDIA_SUFFIXES.items() if suffix in suffixes), None)
    if use is None:
        known = ", ".join(one for suffixes in MEDIA_SUFFIXES.values() for one in suffixes)
        raise InputError(fault("edit.bad_media", suffixes=known))
    content = await workshop.download(job.args["file_id"], MEDIA_BYTES)

    def conclude(ledger: Ledger) -> None:
        listing = own_test(ledger, person, job.args["test_id"])
        form = load_form(ledger, listing.version)
        if job.args["item"] not in form.positions:
            raise Stale
        _stop_waiting(ledger, person, "media")
        position, name = form.positions[job.args["item"]], ledger.new_id() + suffix
        exam = changed(form.exam, items=with_item(form.exam, position, **{use: name}))
        media = form.version.media | store_media(ledger, listing.id, {name: content})
        dropped = listing.proposed is not None
        adopt(ledger, listing, store_version(ledger, listing.id, exam, media))
        tell(
            ledger,
            person,
            lambda voice: message(
                paragraphs(
                    voice.say("edit.attached", number=position + 1),
                    voice.say("teach.proposal_dropped") if dropped else None,
                ),
                [voice.button("teach.back", "question", listing.id, position)],
            ),
        )

    await workshop.finish(conclude)


async def send_template(job: Job, workshop: Workshop) -> None:
    person = job.person
    assert person is not None
    voice = Voice(await _language(workshop, person))
    kind: Literal["quiz", "questionnaire"] = "quiz" if job.args["kind"] == "quiz" else "questionnaire"
    name, content = f"{kind}.xlsx", template(kind, voice.language)
    await workshop.finish(
        lambda ledger: send_file(ledger, person, name, content, voice.say("teach.template"))
    )
