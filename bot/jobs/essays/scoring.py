"""Scoring essays: those that arrive, and on request all that have no grade."""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.conversation.effects import Job, Timer
from bot.conversation.grading.desk import Desk
from bot.conversation.grading.essays import save
from bot.conversation.grading.scorers import score_soon, train_job
from bot.conversation.ledger import Ledger
from bot.jobs.batches import batches
from bot.jobs.essays.common import announce, find_desk, ids_in, read_desk, read_essays
from bot.jobs.essays.models import STALLED_RETRY_SECONDS, load_model, stall
from bot.jobs.essays.vectors import Vectors
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay, arrivals_index, unscored_index
from bot.records.scorers import Scorer
from scoring.errors import EncoderUnavailable
from scoring.scorer import Result

# A batch's scores reach the chat at once, and a next question waits behind them.
_BATCH = 12
_CROWD = 32
# A class's essays are read and ranked once they stop arriving, ahead of the instructor.
_SURVEY_AFTER_SECONDS = 30

_scoring = asyncio.Lock()


def _close_batch(ledger: Ledger, desk: Desk) -> None:
    ledger.put(desk.pile)
    if desk.listing.class_id and not desk.pile.surveyed:
        at = ledger.now + _SURVEY_AFTER_SECONDS
        ledger.do(Timer(id=f"survey:{desk.id}", at=at, then=train_job(desk.id)))


def _give_score(essay: Essay, result: Result) -> None:
    essay.score, essay.likely = result.score, result.interval
    essay.confidence = None if result.score is None else result.confidence
    essay.flags = tuple(map(str, result.reasons))
    # Doubt can be told along with a score. A score for an essay unlike any graded one would only mislead.
    essay.score_released = essay.practice and result.score is not None and set(essay.flags) <= {"uncertain"}


async def score_batches(
    workshop: Workshop, scorer: Scorer, essay_ids: Sequence[str], *, again: bool = False
) -> list[Essay] | None:
    """The essays that it scored, or None if the scorer must first be trained again.

    With `again`, scores that nobody has been told are replaced.
    """
    vectors = Vectors(workshop)
    if (model := await load_model(workshop, scorer, vectors)) is None:
        return None

    def wanted(essay: Essay) -> bool:
        open_to_change = essay.grade is None and not essay.score_released
        return open_to_change and (again or essay.stage == "unscored")

    def commit(ledger: Ledger, results: dict[str, Result]) -> list[Essay]:
        if (desk := find_desk(ledger, scorer.id)) is None:
            return []
        # Checked in the commit itself, so that no rerun and no second worker scores an essay twice.
        essays = [essay for essay in ledger.get_all(Essay, results) if wanted(essay)]
        for essay in essays:
            _give_score(essay, results[essay.id])
            save(ledger, desk.pile, essay)
            announce(ledger, desk.listing, essay, bulk=again or len(essay_ids) > _CROWD)
        if desk.scorer.stalled:
            desk.scorer.stalled = False
            ledger.put(desk.scorer)
        vectors.keep(ledger, list(results))
        _close_batch(ledger, desk)
        return essays

    scored: list[Essay] = []
    for batch in batches(essay_ids, _BATCH):
        if essays := [essay for essay in await read_essays(workshop, batch) if wanted(essay)]:
            vectors.clear()
            await vectors.load(essays)
            await vectors.load_given(scorer)
            found = await asyncio.to_thread(model.score, [essay.text for essay in essays], vectors.encoder)
            results = {essay.id: result for essay, result in zip(essays, found, strict=True)}
            scored += await workshop.transact(partial(commit, results=results))
    return scored


async def take_in(workshop: Workshop, scorer_id: str) -> None:
    """Put new essays on the pile unscored. It needs no encoder, so grading by hand never waits for one."""

    def commit(ledger: Ledger, essay_ids: Sequence[str]) -> None:
        if desk := find_desk(ledger, scorer_id):
            for essay in ledger.get_all(Essay, essay_ids):
                save(ledger, desk.pile, essay)
                announce(ledger, desk.listing, essay, bulk=False)
            _close_batch(ledger, desk)

    for batch in batches(ids_in(await workshop.keys(arrivals_index(scorer_id)))):
        await workshop.transact(partial(commit, essay_ids=batch))


async def score_essays(job: Job, workshop: Workshop) -> None:
    """Each submission starts one of these. The first scores all that wait, and the rest find nothing left."""
    scorer_id = job.args["scorer"]
    if not await workshop.count(unscored_index(scorer_id)):
        return
    if (desk := await read_desk(workshop, scorer_id)) is None:
        return
    if not desk.scorer.in_use(desk.listing):
        await take_in(workshop, scorer_id)
        return
    if _scoring.locked():
        # Waiting here would take the lane's other slot from everybody else's quick jobs.
        await workshop.finish(lambda ledger: score_soon(ledger, scorer_id, after=0.1))
        return
    async with _scoring:
        try:
            waiting = ids_in(await workshop.keys(unscored_index(scorer_id)))
            if await score_batches(workshop, desk.scorer, waiting) is None:
                await take_in(workshop, scorer_id)
        except EncoderUnavailable as error:
            await take_in(workshop, scorer_id)
            await stall(workshop, scorer_id, error)
            await workshop.transact(lambda ledger: score_soon(ledger, scorer_id, STALLED_RETRY_SECONDS))
