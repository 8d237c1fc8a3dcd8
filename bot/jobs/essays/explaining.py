"""Why this score: the phrases that moved it, and the graded essays that are most alike."""

import asyncio
from contextlib import suppress

from markupsafe import Markup

from bot.conversation.effects import Button, Job, Send
from bot.conversation.grading.outcome import reasons
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, clipped, lines, message, paragraphs, quoted, voice_of
from bot.jobs.essays.common import managed_desk, read_desk, read_essays
from bot.jobs.essays.models import load_model
from bot.jobs.essays.training import borrowed_essays
from bot.jobs.essays.vectors import Vectors
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay
from bot.records.scorers import GRADED, Training
from scoring.errors import EncoderUnavailable
from scoring.explaining import Explanation, Phrase
from scoring.scorer import Result
from scoring.text import normalise


def _verdict(voice: Voice, essay: Essay, result: Result) -> Markup:
    low, high = result.interval or (None, None)
    flags = tuple(map(str, result.reasons))
    key = "grading.why_none" if result.score is None else "grading.why_score"
    return lines(
        voice.say(key, score=result.score, sure=result.confidence, low=low, high=high),
        voice.say("grading.note_flagged", reasons=reasons(voice, flags)) if flags else None,
        voice.say("grading.why_learnt") if essay.grade is not None else None,
        voice.say("grading.why_earlier", score=essay.score)
        if essay.score not in (None, result.score)
        else None,
    )


def _phrases(voice: Voice, key: str, phrases: list[Phrase]) -> Markup | None:
    listed = [f"{phrase.points:+.2f}  {clipped(phrase.text, 160)}" for phrase in phrases]
    return lines(voice.say(key), *listed) if listed else None


def _similar(
    voice: Voice, essay: Essay, found: Explanation, training: Training, viewable: list[Essay]
) -> tuple[Markup | None, list[Button]]:
    """Students' essays are opened by a button, so that this message holds the words of only one person."""
    by_text = {normalise(one.text): one for one in viewable if one.id != essay.id}
    itself = None if normalise(essay.text) in by_text or essay.grade is None else normalise(essay.text)
    others = [one for one in found.similar if normalise(one.text) != itself]
    listed, buttons = [], []
    for number, neighbour in enumerate(others, 1):
        values = {"number": number, "grade": round(neighbour.grade)}
        if neighbour.index >= training.grades - training.samples:
            listed += [voice.say("grading.why_sample", **values), quoted(clipped(neighbour.text, 300))]
            continue
        listed.append(voice.say("grading.why_neighbour", **values))
        if other := by_text.get(normalise(neighbour.text)):
            buttons.append(voice.button("grading.why_open", "essay-aside", other.id, **values))
    return lines(voice.say("grading.why_similar"), *listed) if listed else None, buttons


async def explain_score(job: Job, workshop: Workshop) -> None:
    person, essay = job.person or "", await workshop.get(Essay, job.args["essay"])
    desk = await read_desk(workshop, essay.scorer) if essay and essay.scorer else None
    if essay is None or desk is None:
        return
    vectors, answer = Vectors(workshop), None
    with suppress(EncoderUnavailable):
        if model := await load_model(workshop, desk.scorer, vectors):
            await vectors.load([essay])
            [result] = await asyncio.to_thread(model.score, [essay.text], vectors.encoder)
            answer = result, await asyncio.to_thread(model.explain, essay.text, vectors.encoder)
    graded = await read_essays(workshop, desk.pile.having(*GRADED, "second_look"))
    graded += await borrowed_essays(workshop, desk.scorer)

    def send(ledger: Ledger) -> None:
        if not (ledger.get(Essay, essay.id) and managed_desk(ledger, person, desk.id)):
            return
        voice, training = voice_of(ledger, person), desk.scorer.training
        if answer is None or training is None:
            ledger.do(Send(to=person, message=message(voice.say("grading.why_not_now"))))
            return
        result, found = answer
        own = {one for one in (desk.id, *desk.scorer.borrowed) if managed_desk(ledger, person, one)}
        similar, buttons = _similar(
            voice, essay, found, training, [one for one in graded if one.scorer in own]
        )
        text = paragraphs(
            _verdict(voice, essay, result),
            _phrases(voice, "grading.why_raised", found.raised),
            _phrases(voice, "grading.why_lowered", found.lowered),
            similar,
        )
        ledger.do(Send(to=person, message=message(text, buttons), about=essay.person))

    await workshop.finish(send)
