"""Releasing grades and scores, with one message to each student."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from bot.conversation.effects import Job, Message
from bot.conversation.grading.essays import save, tell_writer
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, lines, message, tell
from bot.jobs.batches import batches
from bot.jobs.essays.common import managed_desk, read_desk, read_essays
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay


def _release(
    ledger: Ledger, person: str | None, scorers: list[str], essay_ids: Sequence[str]
) -> Counter[str]:
    desks = {desk.id: desk for one in scorers if (desk := managed_desk(ledger, person, one))}
    went: Counter[str] = Counter()
    told = set()
    for essay in ledger.get_all(Essay, essay_ids):
        if essay.scorer not in desks or (essay.released and essay.stage != "score_held"):
            continue
        went[essay.stage] += 1
        # A flagged or unscored essay shows no score, but its grade will now go out as soon as it is given.
        essay.released, essay.score_released = True, essay.stage == "score_held"
        save(ledger, desks[essay.scorer].pile, essay)
        if essay.attempt not in told:
            told.add(essay.attempt)
            tell_writer(ledger, essay, bulk=True)
    for desk in desks.values():
        ledger.put(desk.pile)
    return went


async def release_essays(job: Job, workshop: Workshop) -> None:
    scorers = job.args["scorers"].split()
    by_attempt: dict[str, list[str]] = defaultdict(list)
    for scorer_id in scorers:
        desk = await read_desk(workshop, scorer_id)
        waiting = desk.pile.having("grade_held", "score_held", "flagged", "unscored") if desk else []
        for essay in await read_essays(workshop, waiting):
            if essay.attempt:
                by_attempt[essay.attempt].append(essay.id)
    went: Counter[str] = Counter()
    # A student's essays go in one commit, so that one message tells of them all.
    for attempts in batches(list(by_attempt.values()), 50):
        essay_ids = [essay for attempt in attempts for essay in attempt]
        went += await workshop.transact(
            partial(_release, person=job.person, scorers=scorers, essay_ids=essay_ids)
        )

    def compose(voice: Voice) -> Message:
        waiting = went["flagged"] + went["unscored"]
        text = lines(
            voice.say("grading.released", grades=went["grade_held"], scores=went["score_held"]),
            voice.say("grading.to_wait", count=waiting) if waiting else None,
        )
        return message(text, [voice.button("grading.to_essays", "grading", job.args["test"])])

    await workshop.finish(lambda ledger: tell(ledger, job.person or "", compose))
