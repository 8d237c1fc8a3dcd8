"""Where everything is kept: Redis, or a SQLite file when there is no REDIS_URL."""

from bot.store.base import FORMAT, NEXT, Claim, Commit, Listed, Store, StoreError
from bot.store.opening import open_store

__all__ = ["FORMAT", "NEXT", "Claim", "Commit", "Listed", "Store", "StoreError", "open_store"]
