"""The encoder, with its vectors kept in the store beside the essays that they came from."""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.conversation.ledger import Ledger
from bot.jobs.batches import batches
from bot.jobs.workshop import Workshop
from bot.records.base import exam_index, person_index
from bot.records.essays import Essay, vector_key
from bot.records.scorers import Scorer, sample_vector_key
from scoring.encoder import DEFAULT_ENCODER, Encoder


class Vectors:
    """One job's cache. The encoder's weights are loaded when first needed, once for the whole worker."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._cache: dict[str, bytes] = {}
        self._stored: set[str] = set()
        # Only the operator chooses it: a name from an upload would have the worker fetch anything.
        self.encoder = Encoder(workshop.settings.mitate_encoder or DEFAULT_ENCODER, cache=self._cache)

    async def revision(self) -> str:
        """Finding it may take a download, so it is found in a thread before any key needs it."""
        return await asyncio.to_thread(lambda: self.encoder.revision)

    def clear(self) -> None:
        self._cache.clear()
        self._stored.clear()

    async def _load(self, keys: list[str], texts: Sequence[str]) -> None:
        if keys:
            await self.revision()
        for key, text, value in zip(keys, texts, await self._workshop.read_all(keys), strict=True):
            # Led by the encoder's own key, so that another encoder's vector is never taken for this one's.
            name, _, vector = (value or b"").partition(b"\n")
            if vector and name.decode() == self.encoder.key(text):
                self._cache[name.decode()] = vector
                self._stored.add(key)

    def _write(self, ledger: Ledger, key: str, text: str, indexes: Sequence[str]) -> None:
        name = self.encoder.key(text)
        if key not in self._stored and name in self._cache:
            ledger.write(key, name.encode() + b"\n" + self._cache[name], dict.fromkeys(indexes, 0))

    async def load(self, essays: Sequence[Essay]) -> None:
        unread = [essay for essay in essays if vector_key(essay.id) not in self._stored]
        await self._load([vector_key(essay.id) for essay in unread], [essay.text for essay in unread])

    def keep(self, ledger: Ledger, essay_ids: Sequence[str]) -> None:
        """Store the new vectors of those essays that still exist."""
        for essay in ledger.get_all(Essay, essay_ids):
            owner = [person_index(essay.person)] if essay.person else []
            self._write(ledger, vector_key(essay.id), essay.text, [exam_index(essay.test), *owner])

    async def save(self, essays: Sequence[Essay]) -> None:
        new = [
            essay.id
            for essay in essays
            if vector_key(essay.id) not in self._stored and self.encoder.key(essay.text) in self._cache
        ]
        for batch in batches(new):
            await self._workshop.transact(partial(self.keep, essay_ids=batch))
        self._stored.update(map(vector_key, new))

    async def load_given(self, scorer: Scorer, samples: Sequence[str] = ()) -> None:
        """What the prompt's author gave: the reference answer and the samples."""
        given = _given(scorer, samples)
        await self._load(list(given), list(given.values()))

    def keep_given(self, ledger: Ledger, scorer: Scorer, samples: Sequence[str]) -> None:
        for key, text in _given(scorer, samples).items():
            self._write(ledger, key, text, [exam_index(scorer.test)])


def _given(scorer: Scorer, samples: Sequence[str]) -> dict[str, str]:
    texts = enumerate([scorer.prompt.reference, *samples])
    return {sample_vector_key(scorer.id, place): text for place, text in texts if text}
