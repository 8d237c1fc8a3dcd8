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
from config.limits import TITLE_CHARACTERS
from config.sheets import find_table, read_grids
from config.text import fold

MOST_ROWS = 5_000


def _places(names: set[str], found: list[Desk], chosen: str) -> dict[str, Desk | None]:
    """Each value of the sheet's prompt column → its prompt, by text, id or number in that order."""
    current = [desk for desk in found if desk.number]
    known = {fold(desk.scorer.prompt.text): desk for desk in current}
    if len(names) == 1:
        # A lone "1" says nothing against the prompt that the instructor picked.
        picked = next((desk for desk in found if desk.id == chosen), None)
        return {name: known.get(fold(name), picked) for name in names}
    by_id = {fold(desk.scorer.prompt.id): desk for desk in current}
    known = {str(desk.number): desk for desk in current} | by_id | known
    return {name: known.get(fold(name)) for name in names}


def _read(content: bytes, filename: str) -> tuple[EssaySheet, list[Fault]]:
    """The sheet, and a note of each part of the file that holds no essay."""
    sheet = read_essay_sheet(content, filename)
    table = sheet.table
    if len(sheet.essays) > MOST_ROWS:
        count = len(sheet.essays)
        raise InputError(fault("grade_sheet.too_many", source=table.source, count=count, most=MOST_ROWS))
    others = [grid for grid in read_grids(content, filename) if grid.source != table.source]
    heading = {"text": (table.header[table.columns["text"]],)}
    if any(find_table(grid, heading, ("text",)) for grid in others):
        raise InputError(fault("grade_sheet.several_sheets", source=filename))
    notes = [fault("grade_sheet.no_essays", source=grid.source) for grid in others]
    blank = [row.row for row in sheet.essays if not row.text]
    return sheet, notes + [fault("grade_sheet.no_text", source=table.source, row=row) for row in blank]


def _essay(row: SheetEssay, desk: Desk | None, source: str, seen: Counter[str], now: float) -> Essay:
    if desk is None:
        raise InputError(fault("grade_sheet.which_prompt", source=source, row=row.row, value=row.prompt[:40]))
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
    source, rows = sheet.table.source, [row for row in sheet.essays if row.text]
    places = _places({row.prompt for row in rows}, found, chosen)
    seen: Counter[str] = Counter()
    essays, faults = [], list[Fault]()
    for row in rows:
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
        if row.grade is not None and row.grade != essay.grade:
            fates["graded"] += 1
            give_grade(ledger, pile, essay, row.grade)
    for scorer_id in {row.scorer for row in essays} & piles.keys():
        ledger.put(piles[scorer_id or ""])
    return fates


async def import_essays(job: Job, workshop: Workshop) -> None:
    """A fault stops it all, since a corrected essay would otherwise come in beside its first copy."""
    found = await workshop.transact(partial(desks_beside, job=job))
    essays, faults = list[Essay](), list[Fault]()
    try:
        content = await workshop.download(job.args["file"])
        sheet, faults = await asyncio.to_thread(_read, content, job.args["filename"])
        essays = _essays(sheet, found, job.args["scorer"], workshop.clock())
    except InputError as error:
        faults = list(error.faults)
    fates: Counter[str] = Counter()
    for batch in batches(essays):
        fates += await workshop.transact(partial(_store, job=job, essays=batch))

    def summary(voice: Voice) -> Markup:
        if not essays:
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
