"""Essays collected elsewhere. They are graded, learnt from and scored like any others."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from bot.conversation.effects import Job
from bot.conversation.grading.desk import Desk
from bot.conversation.grading.essays import erase_essay, give_grade, save
from bot.conversation.grading.scorers import score_soon, train_job
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, lines
from bot.jobs.batches import batches
from bot.jobs.essays.common import managed_desk, read_desk, read_essays, report
from bot.jobs.essays.grade_sheets import desks_beside
from bot.jobs.essays.sheet_reports import report_sheet
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay
from bot.records.listings import digest
from config.errors import Fault, InputError, fault
from config.essay_sheet import EssaySheet, SheetEssay
from config.essay_sheet import read_essays as read_essay_sheet
from config.grade_sheet import whole_grade
from config.limits import ESSAY_CHARACTERS, TITLE_CHARACTERS
from config.text import fold

MOST_ROWS = 5_000


def _desk_named(name: str, found: list[Desk]) -> Desk | None:
    """A prompt column may give the prompt's id, its text or its number, and that is their precedence."""
    current = [desk for desk in found if desk.number]
    for names in (
        [fold(desk.scorer.prompt.id) for desk in current],
        [fold(desk.scorer.prompt.text) for desk in current],
        [str(desk.number) for desk in current],
    ):
        if fold(name) in names:
            return current[names.index(fold(name))]
    return None


def _essay(row: SheetEssay, desk: Desk | None, source: str, seen: Counter[str], now: float) -> Essay:
    if desk is None:
        raise InputError(fault("grade_sheet.which_prompt", source=source, row=row.row, value=row.prompt[:40]))
    if not row.text or len(row.text) > ESSAY_CHARACTERS:
        key = "grade_sheet.too_long" if row.text else "grade_sheet.no_text"
        raise InputError(fault(key, source=source, row=row.row, most=ESSAY_CHARACTERS))
    prompt, anonymous = desk.scorer.prompt, desk.listing.anonymous
    label = "" if anonymous else row.label[:TITLE_CHARACTERS]
    # The id comes from the row, so sending a sheet again, or running this job again, adds nothing twice.
    content = f"{desk.id}\n{label}\n{row.text}"
    seen[content] += 1
    return Essay(
        id=digest(f"{seen[content]}\n{content}"),
        test=desk.listing.id,
        prompt=prompt.id,
        text=row.text,
        submitted=now,
        label=label,
        anonymous=anonymous,
        scorer=desk.id,
        grade=None if row.grade is None else whole_grade(row.grade, prompt.scale, source, row.row),
    )


def _essays(sheet: EssaySheet, found: list[Desk], chosen: str, now: float) -> list[Essay]:
    source = sheet.table.source
    if len(sheet.essays) > MOST_ROWS:
        raise InputError(
            fault("grade_sheet.too_many", source=source, count=len(sheet.essays), most=MOST_ROWS)
        )
    names = {row.prompt for row in sheet.essays}
    only = next((desk for desk in found if desk.id == chosen), None)
    places = {name: _desk_named(name, found) if len(names) > 1 else only for name in names}
    seen: Counter[str] = Counter()
    essays, faults = [], list[Fault]()
    for row in sheet.essays:
        try:
            essays.append(_essay(row, places[row.prompt], source, seen, now))
        except InputError as error:
            faults += error.faults
    if faults:
        raise InputError(*faults)
    return essays


def _store(ledger: Ledger, job: Job, essays: Sequence[Essay]) -> Counter[str]:
    piles = {desk.id: desk.pile for desk in desks_beside(ledger, job)}
    ledger.load(essay.key for essay in essays)
    fates: Counter[str] = Counter()
    for row in essays:
        if (pile := piles.get(row.scorer or "")) is None:
            continue
        essay = ledger.get(Essay, row.id)
        fates["new" if essay is None else "known"] += 1
        if essay is None:
            essay = row.model_copy(update={"grade": None})
            pile.imported += 1
            save(ledger, pile, essay)
        if row.grade not in (None, essay.grade) and row.grade is not None:
            fates["graded"] += 1
            give_grade(ledger, pile, essay, row.grade)
    for scorer_id in {row.scorer for row in essays} & piles.keys():
        ledger.put(piles[scorer_id or ""])
    return fates


async def import_essays(job: Job, workshop: Workshop) -> None:
    """All or nothing: half a class would be scored and ranked as if it were the whole."""
    found = await workshop.transact(partial(desks_beside, job=job))
    essays, faults = list[Essay](), list[Fault]()
    try:
        content = await workshop.download(job.args["file"])
        sheet = await asyncio.to_thread(read_essay_sheet, content, job.args["filename"])
        essays = _essays(sheet, found, job.args["scorer"], workshop.clock())
    except InputError as error:
        faults += error.faults
    fates: Counter[str] = Counter()
    for batch in batches(essays):
        fates += await workshop.transact(partial(_store, job=job, essays=batch))

    def summary(voice: Voice) -> Markup:
        if faults:
            return voice.say("grading.import_refused")
        return lines(
            voice.say("grading.imported", count=fates["new"], grades=fates["graded"]),
            voice.say("grading.imported_known", count=fates["known"]) if fates["known"] else None,
        )

    def conclude(ledger: Ledger) -> None:
        report_sheet(ledger, job.person or "", job.args["scorer"], summary, faults, "essay-import")
        for scorer_id in sorted({essay.scorer or "" for essay in essays}):
            ledger.do(train_job(scorer_id, job.person, then="report"))
            score_soon(ledger, scorer_id)

    await workshop.finish(conclude)


async def remove_imported(job: Job, workshop: Workshop) -> None:
    scorer_id = job.args["scorer"]
    desk = await read_desk(workshop, scorer_id)
    essays = await read_essays(workshop, desk.pile.stages if desk else ())

    def erase(ledger: Ledger, essay_ids: Sequence[str]) -> None:
        if managed_desk(ledger, job.person, scorer_id):
            for essay in ledger.get_all(Essay, essay_ids):
                erase_essay(ledger, essay)

    for batch in batches([essay.id for essay in essays if essay.person is None]):
        await workshop.transact(partial(erase, essay_ids=batch))
    await workshop.finish(
        lambda ledger: report(ledger, job.person, scorer_id, lambda voice: voice.say("grading.unimported"))
    )
