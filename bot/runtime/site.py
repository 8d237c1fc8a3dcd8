"""`serve` knows the site, and leaves it in the store for workers and commands."""

from pydantic import TypeAdapter

from bot.conversation.context import Site
from bot.conversation.effects import Write
from bot.store import Commit, Store
from config.settings import Settings

_KEY = "runtime:site"
_SITE = TypeAdapter(Site)


async def save_site(store: Store, site: Site) -> None:
    await store.commit(Commit([Write(_KEY, _SITE.dump_json(site))]))


async def load_site(store: Store, settings: Settings) -> Site:
    [stored] = await store.read([_KEY])
    return _SITE.validate_json(stored) if stored else Site(operators=settings.mitate_instructors)
