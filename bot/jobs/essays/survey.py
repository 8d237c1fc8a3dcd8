"""Reading a prompt's whole pile, to find the essays most worth grading and those that are copies."""

import asyncio

from bot.conversation.grading.desk import Desk
from bot.conversation.ledger import Ledger
from bot.jobs.essays.common import find_desk
from bot.jobs.essays.vectors import Vectors
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay
from scoring.choosing import choose_next
from scoring.copies import near_copies

_RANKED = 40
# Ids are random, so the first of them are a fair sample of a pile too large to rank whole.
_CANDIDATES = 1000


def _copy_groups(essays: list[Essay], prompt: str) -> list[list[str]]:
    groups = [{place} for place in range(len(essays))]
    for copy in near_copies([essay.text for essay in essays], prompt=prompt):
        smaller, larger = sorted((groups[copy.first], groups[copy.second]), key=len)
        # Somebody who takes a test again may well hand in much the same essay.
        writers = essays[copy.first].person, essays[copy.second].person
        if smaller is not larger and (writers[0] is None or writers[0] != writers[1]):
            larger |= smaller
            for place in smaller:
                groups[place] = larger
    distinct = {id(group): group for group in groups if len(group) > 1}
    return sorted(sorted(essays[place].id for place in group) for group in distinct.values())


async def find_copies(workshop: Workshop, desk: Desk, essays: list[Essay]) -> None:
    groups = await asyncio.to_thread(_copy_groups, essays, desk.scorer.prompt.text)

    def commit(ledger: Ledger) -> None:
        if now := find_desk(ledger, desk.id):
            left = ([essay for essay in group if essay in now.pile.stages] for group in groups)
            now.pile.copies = [group for group in left if len(group) > 1]
            ledger.put(now.pile)

    await workshop.transact(commit)


async def rank(
    workshop: Workshop, desk: Desk, essays: list[Essay], taught: list[str], vectors: Vectors
) -> None:
    """`taught` holds the texts that the scorer already learns from."""
    candidates = [essay for essay in essays if essay.grade is None][:_CANDIDATES]
    order: list[int] = []
    if candidates:
        await vectors.load(candidates)
        texts, count = [essay.text for essay in candidates], min(_RANKED, len(candidates))
        order = await asyncio.to_thread(
            choose_next, texts, count, vectors.encoder, graded=taught, reference=desk.scorer.prompt.reference
        )
        await vectors.save(candidates)

    def commit(ledger: Ledger) -> None:
        if now := find_desk(ledger, desk.id):
            pile = now.pile
            pile.best = [candidates[place].id for place in order if candidates[place].id in pile.stages]
            pile.surveyed = pile.stages.keys() <= {essay.id for essay in essays}
            ledger.put(pile)
            if order and now.scorer.stalled:
                now.scorer.stalled = False
                ledger.put(now.scorer)

    await workshop.transact(commit)
