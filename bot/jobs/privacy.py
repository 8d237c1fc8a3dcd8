"""Showing a person all that is held on them, and erasing people and tests."""

import json
from functools import partial

from bot.conversation.effects import Job, Purge, Send
from bot.conversation.erasure import erase, record_at
from bot.conversation.forms import load_form
from bot.conversation.health.alerts import disown
from bot.conversation.ledger import Ledger
from bot.conversation.removal import leave_class, remove_class, remove_contact
from bot.conversation.voice import message, voice_of
from bot.jobs.batches import batches
from bot.jobs.files import send_file
from bot.jobs.workshop import Workshop
from bot.records.alerts import Alert
from bot.records.attempts import Attempt
from bot.records.base import Record, person_index
from bot.records.listings import Listing, Version
from bot.records.people import Class, Session


def _readable_answers(ledger: Ledger, attempt: Attempt) -> dict[str, object]:
    if ledger.read(Version.key_of(attempt.version)) is None:
        return {}
    form = load_form(ledger, attempt.version)
    items = [form.exam.items[form.positions[answer.item]] for answer in attempt.answers]
    answers = [
        {
            "item": item.id,
            "question": item.text,
            "chosen": [item.choices[choice] for choice in answer.response.chosen],
            "typed": answer.response.typed,
            "at": answer.at,
        }
        for item, answer in zip(items, attempt.answers, strict=True)
    ]
    return {"title": form.exam.title, "answers": answers}


def _described(ledger: Ledger, key: str) -> dict[str, object]:
    """Records shared with other people show only the person's own part."""
    kind = {"kind": key.partition(":")[0]}
    match record_at(ledger, key):
        case Class() as taught:
            return kind | {"name": taught.name, "role": "instructor"}
        case Listing() as watched:
            return kind | {"title": watched.title, "role": "contact for alerts"}
        case Attempt() as attempt:
            return kind | attempt.model_dump(mode="json") | _readable_answers(ledger, attempt)
        case Record() as record:
            return kind | record.model_dump(mode="json")
        case None:
            return kind | {"id": key, "bytes": len(ledger.read(key) or b"")}


async def send_my_data(job: Job, workshop: Workshop) -> None:
    person = job.person
    assert person is not None
    keys = await workshop.keys(person_index(person))

    def conclude(ledger: Ledger) -> None:
        ledger.load(keys)
        records = [_described(ledger, key) for key in keys if ledger.read(key) is not None]
        held = {"telegram_id": person, "times": "seconds since 1970-01-01 UTC", "records": records}
        content = json.dumps(held, ensure_ascii=False, indent=2).encode()
        send_file(ledger, person, "my-data.json", content, voice_of(ledger, person).say("privacy.my_data"))

    await workshop.finish(conclude)


def _forget(person: str, keys: list[str], ledger: Ledger) -> None:
    voice = voice_of(ledger, person)
    ledger.load(keys)
    own = []
    for key in keys:
        match record_at(ledger, key):
            case Class() as taught if taught.instructors == [person]:
                remove_class(ledger, taught)
            case Class() as taught:
                leave_class(ledger, taught, person)
            case Listing() as watched:
                remove_contact(ledger, watched)
            case Alert() as alert:
                disown(ledger, alert)
            case _:
                own.append(key)
    erase(ledger, [*own, Session.key_of(person)])
    ledger.do(Purge(person=person), Send(to=person, message=message(voice.say("privacy.erased"))))


async def forget(job: Job, workshop: Workshop) -> None:
    """The person's session is frozen meanwhile, so they add nothing. It all goes in one commit."""
    person = job.person
    assert person is not None
    await workshop.finish(partial(_forget, person, await workshop.keys(person_index(person))))


async def erase_index(job: Job, workshop: Workshop) -> None:
    """Erase what a deleted test or class has left behind."""
    while keys := await workshop.keys(job.args["index"]):
        for batch in batches(keys):
            await workshop.transact(partial(erase, keys=batch))
