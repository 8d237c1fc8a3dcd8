"""Trained scorers between the store and the worker's memory, and what to do without an encoder."""

import asyncio
import logging
from functools import partial

from cachetools import LRUCache

from bot.conversation.grading.scorers import unlearn
from bot.conversation.ledger import Ledger
from bot.conversation.voice import message, tell
from bot.jobs.batches import batches
from bot.jobs.essays.common import announce, find_desk, ids_in
from bot.jobs.essays.vectors import Vectors
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay, unscored_index
from bot.records.scorers import Scorer, Training, model_key
from scoring.errors import EncoderUnavailable, UnreadableScorer
from scoring.scorer import Scorer as Model

log = logging.getLogger(__name__)

STALLED_RETRY_SECONDS = 600

_loaded: LRUCache[str, tuple[str, Model]] = LRUCache(maxsize=8)


def unload(scorer_id: str) -> None:
    """The copy in memory holds essays' text too."""
    _loaded.pop(scorer_id, None)


async def load_model(workshop: Workshop, scorer: Scorer, vectors: Vectors) -> Model | None:
    """None if it is gone, unreadable or another encoder's, in which case a new one is on its way."""
    training = scorer.training
    if training is None:
        return None
    if training.encoder == await vectors.revision():
        if (kept := _loaded.get(scorer.id)) and kept[0] == training.id:
            return kept[1]
        try:
            if saved := await workshop.read(model_key(training.id)):
                model = await asyncio.to_thread(Model.from_bytes, saved)
                _loaded[scorer.id] = training.id, model
                return model
        except UnreadableScorer:
            log.warning("The scorer %s cannot be read, and is trained again", scorer.id)
    await workshop.transact(partial(_discard, scorer_id=scorer.id, training=training))
    return None


def _discard(ledger: Ledger, scorer_id: str, training: Training) -> None:
    if (desk := find_desk(ledger, scorer_id)) and desk.scorer.training == training:
        unlearn(ledger, desk.scorer)


async def tell_waiting(workshop: Workshop, scorer_id: str) -> None:
    """Let those who were promised a score know that it is not coming, or not yet."""

    def tell_some(ledger: Ledger, essay_ids: list[str]) -> None:
        if desk := find_desk(ledger, scorer_id):
            for essay in ledger.get_all(Essay, essay_ids):
                announce(ledger, desk.listing, essay, bulk=True)

    for batch in batches(ids_in(await workshop.keys(unscored_index(scorer_id)))):
        await workshop.transact(partial(tell_some, essay_ids=list(batch)))


async def stall(workshop: Workshop, scorer_id: str, error: EncoderUnavailable) -> None:
    """Grading by hand goes on. The caller tries again later."""
    log.error("The encoder %s cannot be loaded: %s", error.name, error.detail)

    def note(ledger: Ledger) -> None:
        if (desk := find_desk(ledger, scorer_id)) and not desk.scorer.stalled:
            desk.scorer.stalled = True
            ledger.put(desk.scorer)
            for operator in ledger.site.operators:
                tell(
                    ledger, operator, lambda voice: message(voice.say("grading.no_encoder", name=error.name))
                )

    await workshop.transact(note)
    await tell_waiting(workshop, scorer_id)
