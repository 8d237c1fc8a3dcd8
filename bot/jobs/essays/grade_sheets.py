"""A test's essays as a workbook to fill in, and the grades that come back in it."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from bot.conversation.effects import Job
from bot.conversation.grading.desk import Desk, desks
from bot.conversation.grading.essay_screen import name_keys, writer_name
from bot.conversation.grading.essays import give_grade, tell_writer
from bot.conversation.grading.outcome import reasons
from bot.conversation.grading.progress import prompt_name
from bot.conversation.grading.scorers import train_job, train_soon
from bot.conversation.grading.sheets import sheet_name
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, voice_of
from bot.jobs.batches import batches
from bot.jobs.essays.common import managed_desk, read_essays
from bot.jobs.essays.sheet_reports import report_sheet
from bot.jobs.files import send_file
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay
from bot.records.scorers import Pile
from config.errors import Fault, InputError
from config.grade_sheet import Entry, KnownEssay, essay_code, read_grade_sheet
from config.sheets import Cell, Sheet, write_xlsx

# Excel takes at most 255 characters in a drop-down list.
_MOST_OPTIONS = 40

Piles = list[tuple[Desk, list[Essay]]]


def desks_beside(ledger: Ledger, job: Job) -> list[Desk]:
    """Every prompt of the test that the job's scorer belongs to."""
    desk = managed_desk(ledger, job.person, job.args["scorer"])
    return desks(ledger, desk.listing) if desk else []


async def _piles(workshop: Workshop, job: Job) -> Piles:
    """The essays are in order of id, which tells nothing of who wrote when."""
    found = await workshop.transact(partial(desks_beside, job=job))
    return [(desk, await read_essays(workshop, sorted(desk.pile.stages))) for desk in found]


def _names(ledger: Ledger, desk: Desk, essays: Sequence[Essay]) -> dict[str, str]:
    ledger.load([key for essay in essays for key in name_keys(desk, essay)])
    return {essay.id: writer_name(ledger, desk, essay) for essay in essays}


def _to_fill_in(voice: Voice, desk: Desk, essays: list[Essay]) -> Sheet:
    grades, place = desk.scorer.grades, {essay: number for number, essay in enumerate(desk.pile.best)}
    ordered = sorted(essays, key=lambda essay: (essay.grade is not None, place.get(essay.id, len(place))))
    header = [
        voice.plain(f"grade_sheet.{column}", low=grades[0], high=grades[-1])
        for column in ("id", "essay", "grade")
    ]
    return Sheet(
        prompt_name(voice, desk),
        header,
        [(essay_code(essay.id, essay.grade), essay.text, essay.grade) for essay in ordered],
        wrap=True,
        options={2: [str(grade) for grade in grades]} if len(grades) <= _MOST_OPTIONS else {},
    )


def _names_and_scores(voice: Voice, piles: Piles, names: dict[str, str]) -> Sheet:
    """Apart from the essays, so that grading is blind unless the instructor goes looking."""
    rows: list[Sequence[Cell]] = [
        (
            essay_code(essay.id, essay.grade),
            prompt_name(voice, desk),
            names[essay.id],
            essay.score,
            reasons(voice, essay.flags),
            ", ".join(essay_code(other, None) for other in desk.pile.copies_of(essay.id)[:10]),
            voice.plain("grade_sheet.asked") if essay.second_look == "asked" else None,
        )
        for desk, essays in piles
        for essay in essays
    ]
    columns = ("id", "prompt", "name", "score", "flags", "copies", "second_look")
    header = [voice.plain(f"grade_sheet.{column}") for column in columns]
    return Sheet(voice.plain("grade_sheet.names_and_scores"), header, rows)


async def send_grade_sheet(job: Job, workshop: Workshop) -> None:
    person, piles = job.person or "", await _piles(workshop, job)
    voice = await workshop.transact(lambda ledger: voice_of(ledger, person))
    names: dict[str, str] = {}
    for desk, essays in piles:
        for batch in batches(essays):
            names |= await workshop.transact(partial(_names, desk=desk, essays=batch))
    sheets = [_to_fill_in(voice, desk, essays) for desk, essays in piles if essays]
    content = await asyncio.to_thread(write_xlsx, [*sheets, _names_and_scores(voice, piles, names)])

    def send(ledger: Ledger) -> None:
        if not (now := desks_beside(ledger, job)):
            return
        if not names.keys() <= {essay for desk in now for essay in desk.pile.stages}:
            ledger.do(job)  # An essay in it has been erased meanwhile.
            return
        listing, name = now[0].listing, sheet_name(job.args["scorer"])
        writers = {one.person for _, essays in piles for one in essays if one.person}
        caption = voice.say("grading.sheet_caption", title=listing.title)
        send_file(ledger, person, name, content, caption, test_id=listing.id, about=writers)

    await workshop.finish(send)


def _apply(ledger: Ledger, job: Job, entries: Sequence[Entry]) -> tuple[Counter[str], list[Fault]]:
    piles: dict[str | None, Pile] = {desk.id: desk.pile for desk in desks_beside(ledger, job)}
    essays = {essay.id: essay for essay in ledger.get_all(Essay, (entry.essay for entry in entries))}
    fates: Counter[str] = Counter()
    notes, touched = [], set()
    for entry in entries:
        essay = essays.get(entry.essay)
        if essay is None or essay.scorer not in piles:
            notes.append(entry.fault("grade_sheet.unknown"))
        elif entry.grade is None:
            fates["blank"] += 1
            if entry.was is not None and essay.grade is not None:
                notes.append(entry.fault("grade_sheet.emptied", grade=essay.grade))
        elif entry.grade == essay.grade:
            fates["same"] += 1
        elif entry.grade == entry.was:
            fates["same"] += 1
            notes.append(entry.fault("grade_sheet.outdated", grade=entry.grade))
        else:
            fates["new" if essay.grade is None else "changed"] += 1
            if essay.grade not in (None, entry.was):
                notes.append(entry.fault("grade_sheet.overruled", grade=entry.grade, old=essay.grade or 0))
            give_grade(ledger, piles[essay.scorer], essay, entry.grade)
            tell_writer(ledger, essay, bulk=True)
            touched.add(piles[essay.scorer].id)
    for scorer_id in sorted(touched):
        ledger.put(piles[scorer_id])
        # Should this job die, the scorer still learns what was saved.
        train_soon(ledger, scorer_id, after=60)
    return fates, notes


async def read_grades(job: Job, workshop: Workshop) -> None:
    """The sound rows are taken, and each of the others is named."""
    piles = await _piles(workshop, job)
    known = {
        one.id: KnownEssay(one.text, desk.scorer.prompt.scale) for desk, essays in piles for one in essays
    }
    fates: Counter[str] = Counter()
    try:
        content = await workshop.download(job.args["file"])
        entries, faults = await asyncio.to_thread(read_grade_sheet, content, job.args["filename"], known)
    except InputError as error:
        entries, faults = [], list(error.faults)
    for batch in batches(entries):
        counted, notes = await workshop.transact(partial(_apply, job=job, entries=batch))
        fates += counted
        faults += notes

    def summary(voice: Voice) -> Markup:
        counts = {fate: fates[fate] for fate in ("new", "changed", "same", "blank")}
        return voice.say("grading.sheet_read" if entries else "grading.sheet_unused", **counts)

    def conclude(ledger: Ledger) -> None:
        report_sheet(ledger, job.person or "", job.args["scorer"], summary, faults, "essay-return")
        before = {desk.id: desk.pile.revision for desk, _ in piles}
        for desk in desks_beside(ledger, job):
            if desk.pile.revision != before.get(desk.id):
                ledger.do(train_job(desk.id, job.person, then="report"))

    await workshop.finish(conclude)
