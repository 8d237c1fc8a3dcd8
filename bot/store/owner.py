"""A store serves one bot. A second would take the first one's updates and send its replies."""

from pydantic import BaseModel

from bot.conversation.effects import Write
from bot.store.base import Commit, Store, StoreError
from config.errors import Fault, fault
from config.settings import Settings

_KEY = "runtime:owner"


class _Owner(BaseModel, frozen=True):
    id: str
    username: str


async def other_bot(store: Store, settings: Settings) -> Fault | None:
    """The refusal, if the store belongs to another bot than the token's."""
    [stored] = await store.read([_KEY])
    return _refusal(store, stored, settings)


async def claim_store(store: Store, settings: Settings, username: str, *, adopt: bool = False) -> None:
    """Make the store this bot's. Only with `adopt` is it taken from another."""
    owner = _Owner(id=settings.bot_id or "", username=username).model_dump_json().encode()
    while True:
        [stored] = await store.read([_KEY])
        if not adopt and (refusal := _refusal(store, stored, settings)):
            raise StoreError(refusal)
        if await store.commit(Commit([Write(_KEY, owner)], {_KEY: stored})):
            return


def _refusal(store: Store, stored: bytes | None, settings: Settings) -> Fault | None:
    if stored and settings.bot_id and (owner := _Owner.model_validate_json(stored)).id != settings.bot_id:
        return fault("runtime.other_bot", store=store.name, bot=owner.username)
    return None
