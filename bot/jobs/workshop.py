"""What a job's handler may do."""

from collections.abc import Callable
from typing import TypeVar

from bot.conversation.ledger import Ledger
from bot.records.base import Record
from bot.runtime.channel import Files
from bot.runtime.transactions import Transactor
from bot.store import Claim
from config.limits import UPLOAD_BYTES
from config.settings import Settings

R = TypeVar("R", bound=Record)
T = TypeVar("T")

_BATCH = 500


class Workshop:
    """A job may be run again after a crash, so all that it does before `finish` must bear repeating.

    Outside a job (`claim` is None) the same reads and transactions serve a command.
    """

    def __init__(
        self,
        transactor: Transactor,
        settings: Settings,
        files: Files | None = None,
        claim: Claim | None = None,
    ) -> None:
        self.site = transactor.site
        self.settings = settings
        self.clock = transactor.clock
        self._transactor = transactor
        self._store = transactor.store
        self._files = files
        self._job = {claim.key: claim.value} if claim else {}

    async def read(self, key: str) -> bytes | None:
        return (await self._store.read([key]))[0]

    async def read_all(self, keys: list[str]) -> list[bytes | None]:
        batches = (keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH))
        return [value for batch in batches for value in await self._store.read(batch)]

    async def get(self, kind: type[R], record_id: str) -> R | None:
        value = await self.read(kind.key_of(record_id))
        return None if value is None else kind.model_validate_json(value)

    async def keys(self, index: str) -> list[str]:
        return await self._store.keys(index)

    async def count(self, index: str) -> int:
        return await self._store.count(index)

    async def records(self, kind: type[R], index: str) -> list[R]:
        """The records of this kind that the index lists, in order of rank."""
        keys = [key for key in await self.keys(index) if key.startswith(kind.key_of(""))]
        return [kind.model_validate_json(value) for value in await self.read_all(keys) if value is not None]

    async def download(self, file_id: str, limit: int = UPLOAD_BYTES) -> bytes:
        """An uploaded file; InputError if it is gone or has more than `limit` bytes."""
        if self._files is None:
            raise RuntimeError("this worker has no TELEGRAM_BOT_TOKEN")
        return await self._files.download(file_id, limit)

    async def transact(self, change: Callable[[Ledger], T]) -> T:
        """Commit what `change` does. If the job was cancelled, raise Withdrawn, which ends it quietly."""
        return await self._transactor.transact(change, given=self._job)

    async def finish(self, change: Callable[[Ledger], T]) -> T:
        """Like `transact`, and the job is completed in the same commit, so this part happens exactly once."""

        def complete(ledger: Ledger) -> T:
            for key in self._job:
                ledger.remove(key)
            return change(ledger)

        return await self.transact(complete)
