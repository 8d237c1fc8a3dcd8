"""Showing a person all that is held on them, and erasing people and tests."""

import json
from datetime import UTC, datetime
from functools import partial
from typing import Any

from bot.conversation.effects import Job, Purge, Send
from bot.conversation.erasure import erase, record_at
from bot.conversation.forms import load_form
from bot.conversation.health.alerts import disown
from bot.conversation.ledger import Ledger
from bot.conversation.removal import leave_class, remove_class, remove_contact
from bot.conversation.voice import lines, message, voice_of
from bot.jobs.batches import batches
from bot.jobs.files import send_file
from bot.jobs.workshop import Workshop
from bot.records.alerts import Alert
from bot.records.attempts import Attempt
from bot.records.base import Record, person_index
from bot.records.essays import Essay
from bot.records.listings import Listing, Version
from bot.records.people import Class, Member, Session
from config.exam import Exam

_TIMES = ("at", "started", "finished", "expires", "asked_at", "submitted", "raised", "joined")
_MARKS = {"score", "confidence", "likely", "flags", "grade", "before"}


def _dated(fields: dict[str, Any]) -> dict[str, Any]:
    times = {name: datetime.fromtimestamp(fields[name], UTC) for name in _TIMES if fields.get(name)}
    return fields | {name: time.isoformat(timespec="seconds") for name, time in times.items()}


def _exam_taken(ledger: Ledger, attempt: Attempt | None) -> Exam | None:
    if attempt is None or ledger.read(Version.key_of(attempt.version)) is None:
        return None
    return load_form(ledger, attempt.version).in_language(voice_of(ledger, attempt.person).language)


def _readable_answers(ledger: Ledger, attempt: Attempt) -> dict[str, object]:
    if (exam := _exam_taken(ledger, attempt)) is None:
        return {}
    items = {item.id: item for item in exam.items}
    answers = [
        {
            "item": answer.item,
            "question": items[answer.item].text,
            "chosen": [items[answer.item].choices[choice] for choice in answer.response.chosen],
            "typed": answer.response.typed,
            "declined": answer.response.declined,
            "at": answer.at,
        }
        for answer in attempt.answers
    ]
    return {"title": exam.title, "answers": list(map(_dated, answers))}


def _marks_held(essay: Essay) -> bool:
    announced = essay.released and (essay.grade is not None or essay.score_released)
    return essay.scorer is not None and not announced


def _readable_essay(ledger: Ledger, essay: Essay) -> dict[str, object]:
    exam = _exam_taken(ledger, ledger.get(Attempt, essay.attempt or ""))
    prompts = {prompt.id: prompt.text for prompt in exam.prompts} if exam else {}
    asked = {"question": prompts.get(essay.prompt)}
    if _marks_held(essay):
        return essay.model_dump(mode="json", exclude=_MARKS) | asked | {"marks": "not released"}
    return essay.model_dump(mode="json") | asked


def _described(ledger: Ledger, key: str) -> dict[str, object]:
    """Records shared with other people show only the person's own part."""
    match record_at(ledger, key):
        case Class() as taught:
            return {"name": taught.name, "role": "instructor"}
        case Listing() as watched:
            return {"title": watched.title, "role": "contact for alerts"}
        case Attempt() as attempt:
            return attempt.model_dump(mode="json") | _readable_answers(ledger, attempt)
        case Essay() as essay:
            return _readable_essay(ledger, essay)
        case Member() as member:
            joined = ledger.get(Class, member.class_id)
            return member.model_dump(mode="json") | {"class": joined and joined.name}
        case Record() as record:
            return record.model_dump(mode="json")
        case None:
            return {"id": key, "bytes": len(ledger.read(key) or b"")}


async def send_my_data(job: Job, workshop: Workshop) -> None:
    person = job.person
    assert person is not None
    keys = await workshop.keys(person_index(person))

    def conclude(ledger: Ledger) -> None:
        ledger.load(keys)
        held = [key for key in keys if ledger.read(key) is not None]
        records = [{"kind": key.partition(":")[0], **_dated(_described(ledger, key))} for key in held]
        content = json.dumps({"telegram_id": person, "records": records}, ensure_ascii=False, indent=2)
        voice = voice_of(ledger, person)
        left_out = voice.say("privacy.marks_held") if any("marks" in one for one in records) else None
        caption = lines(voice.say("privacy.my_data"), left_out)
        send_file(ledger, person, "my-data.json", content.encode(), caption)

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
