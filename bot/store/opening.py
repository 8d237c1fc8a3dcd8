"""Which store the settings name."""

from bot.store.base import Store
from config.settings import Settings

FILE_NAME = "mitate.sqlite3"


async def open_store(settings: Settings) -> Store:
    # Each library is imported only if it is used: redis takes a tenth of a second.
    if settings.redis_url:
        from bot.store.redis import RedisStore

        return await RedisStore.open(settings.redis_url.get_secret_value())
    from bot.store.sqlite import SqliteStore

    return await SqliteStore.open(settings.mitate_data_dir.expanduser() / FILE_NAME)
