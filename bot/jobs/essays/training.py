"""Bringing a scorer up to its grades. Run twice, it does nothing the second time."""

import asyncio
from collections import Counter
from dataclasses import dataclass

from markupsafe import Markup
from threadpoolctl import threadpool_limits

from bot.conversation.effects import Job
from bot.conversation.grading.desk import Desk
from bot.conversation.grading.scorers import score_soon, train_soon
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, lines
from bot.jobs.essays.common import find_desk, read_desk, read_essays, report
from bot.jobs.essays.models import STALLED_RETRY_SECONDS, stall, tell_waiting, unload
from bot.jobs.essays.scoring import score_batches, take_in
from bot.jobs.essays.survey import find_copies, rank
from bot.jobs.essays.vectors import Vectors
from bot.jobs.workshop import Workshop
from bot.records.base import exam_index
from bot.records.essays import Essay
from bot.records.listings import Version
from bot.records.scorers import GRADED, UNGRADED, Agreement, Pile, Scorer, Training, model_key
from config.exam import Sample
from scoring.errors import EncoderUnavailable, TooLittleEvidence
from scoring.scorer import Scorer as Model
from scoring.training import train

# With this many grades from people, model-written samples are left out.
_GRADES_TO_STAND_ALONE = 30

# Idle BLAS threads spin. Beside a busy chat that made retraining cost five times the CPU, and a class's
# matrices are too small to gain from them. The encoder's own threads are not affected.
threadpool_limits(1, user_api="blas")


@dataclass(frozen=True)
class _Lessons:
    essays: list[Essay]
    samples: tuple[Sample, ...]

    @property
    def texts(self) -> list[str]:
        return [essay.text for essay in self.essays] + [sample.text for sample in self.samples]

    @property
    def grades(self) -> list[int]:
        given = [essay.grade for essay in self.essays if essay.grade is not None]
        return given + [sample.grade for sample in self.samples]


async def borrowed_essays(workshop: Workshop, scorer: Scorer) -> list[Essay]:
    piles = [pile for lender in scorer.borrowed if (pile := await workshop.get(Pile, lender))]
    return await read_essays(
        workshop, sorted(one for pile in piles for one in pile.having(*GRADED, "second_look"))
    )


async def _lessons(workshop: Workshop, scorer: Scorer, own: list[Essay]) -> _Lessons:
    graded = [essay for essay in (*own, *await borrowed_essays(workshop, scorer)) if essay.grade is not None]
    outgrown = scorer.prompt.model_written and len(graded) >= _GRADES_TO_STAND_ALONE
    version = await workshop.get(Version, scorer.version) if scorer.samples and not outgrown else None
    prompts = version.exam.prompts if version else ()
    return _Lessons(graded, next((one.samples for one in prompts if one.id == scorer.prompt.id), ()))


def _describe(model: Model, scorer: Scorer, lessons: _Lessons, training_id: str) -> Training:
    found = model.agreement
    measured = Agreement(
        kappa=found.qwk, low=found.low, high=found.high, exact=found.exact, adjacent=found.adjacent
    )
    return Training(
        id=training_id,
        encoder=model.encoder_revision,
        grades=len(lessons.texts),
        samples=len(lessons.samples),
        informative=model.informative,
        agreement=None if lessons.samples and scorer.prompt.model_written else measured,
    )


async def _learn(workshop: Workshop, desk: Desk, lessons: _Lessons, vectors: Vectors) -> None:
    prompt, samples = desk.scorer.prompt, [sample.text for sample in lessons.samples]

    def fit() -> tuple[Model, bytes]:
        given = {"prompt": prompt.text, "reference": prompt.reference}
        model = train(lessons.texts, lessons.grades, scale=prompt.scale, encoder=vectors.encoder, **given)
        return model, model.to_bytes()

    fitted, needed = None, 0
    try:
        fitted = await asyncio.to_thread(fit)
    except TooLittleEvidence as lack:
        needed = lack.needed - lack.graded if lack.reason == "too_few" else 0
    await vectors.save(lessons.essays)

    def commit(ledger: Ledger) -> None:
        now = find_desk(ledger, desk.id)
        # An erasure has asked for a training of its own; this one may hold the erased text.
        if now is None or now.scorer.erasures != desk.scorer.erasures or now.pile.learnt > desk.pile.revision:
            return
        scorer, pile = now.scorer, now.pile
        if scorer.training:
            ledger.remove(model_key(scorer.training.id))
        scorer.training, scorer.needed = None, needed and needed + desk.pile.count(*GRADED)
        if fitted:
            scorer.training = _describe(fitted[0], scorer, lessons, f"{scorer.id}:{ledger.new_id()}")
            scorer.stalled = False
            ledger.write(model_key(scorer.training.id), fitted[1], {exam_index(scorer.test): 0})
            vectors.keep_given(ledger, scorer, samples)
            score_soon(ledger, scorer.id)
        pile.learnt = desk.pile.revision
        scorer.preparing &= not fitted and pile.learnt != pile.revision
        ledger.put(scorer)
        ledger.put(pile)

    await workshop.transact(commit)
    if desk.scorer.preparing or desk.scorer.in_use(desk.listing):
        await tell_waiting(workshop, desk.id)


async def _catch_up(workshop: Workshop, desk: Desk) -> None:
    behind = desk.pile.learnt != desk.pile.revision or desk.scorer.preparing
    if desk.pile.surveyed and not behind:
        return
    # In order of id, so that the same grades always give the same scorer.
    essays = await read_essays(workshop, sorted(desk.pile.stages))
    if not desk.pile.surveyed:
        await find_copies(workshop, desk, essays)
    lessons, vectors = await _lessons(workshop, desk.scorer, essays), Vectors(workshop)
    await vectors.load(lessons.essays)
    await vectors.load_given(desk.scorer, [sample.text for sample in lessons.samples])
    if behind:
        await _learn(workshop, desk, lessons, vectors)
    await rank(workshop, desk, essays, lessons.texts, vectors)


async def _score_the_rest(workshop: Workshop, scorer_id: str) -> list[Essay] | None:
    """None if there is no scorer that can."""

    def approve(ledger: Ledger) -> Desk | None:
        desk = find_desk(ledger, scorer_id)
        if not (desk and desk.scorer.training and desk.scorer.training.informative):
            return None
        desk.scorer.approved = True
        ledger.put(desk.scorer)
        return desk

    desk = await workshop.transact(approve)
    if desk is None:
        return None
    ungraded = desk.pile.having(*UNGRADED)
    scored = await score_batches(workshop, desk.scorer, ungraded, again=True)
    await workshop.transact(lambda ledger: score_soon(ledger, scorer_id))
    return scored


def _summary(voice: Voice, scored: list[Essay] | None) -> Markup:
    if scored is None:
        return voice.say("grading.could_not_score")
    spread = Counter(essay.final for essay in scored if essay.final is not None)
    flagged = len(scored) - spread.total()
    counts = (
        voice.plain("grading.spread_part", score=score, count=spread[score]) for score in sorted(spread)
    )
    return lines(
        voice.say("grading.scored_rest", count=spread.total()),
        " · ".join(counts),
        voice.say("grading.flagged_rest", count=flagged) if flagged else None,
    )


async def train_scorer(job: Job, workshop: Workshop) -> None:
    scorer_id, then = job.args["scorer"], job.args["then"]
    scored = None
    try:
        if then:
            await take_in(workshop, scorer_id)
        desk = await read_desk(workshop, scorer_id)
        if desk is None or desk.scorer.training is None:
            unload(scorer_id)
        if desk:
            await _catch_up(workshop, desk)
        if then == "score":
            scored = await _score_the_rest(workshop, scorer_id)
    except EncoderUnavailable as error:
        await stall(workshop, scorer_id, error)
        await workshop.transact(lambda ledger: train_soon(ledger, scorer_id, STALLED_RETRY_SECONDS))

    def lead(voice: Voice) -> Markup:
        return _summary(voice, scored) if then == "score" else Markup()

    await workshop.finish(lambda ledger: report(ledger, job.person, scorer_id, lead))
