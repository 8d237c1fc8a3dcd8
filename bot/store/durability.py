"""Recognises set-ups that would lose data."""

import logging
import os

from bot.store.base import Store, StoreError
from bot.store.owner import other_bot
from bot.store.sqlite import SqliteStore
from config.errors import Fault, fault
from config.settings import Settings

log = logging.getLogger(__name__)

RESTORING = "runtime:restoring"
"""A key that is in the store from the start of a restore to its end."""


def _disk_is_wiped(settings: Settings) -> bool:
    if "DYNO" in os.environ:
        return True
    # These hosts can mount a volume, and whoever names a data folder is taken to have done so.
    marks = ("FLY_APP_NAME", "RAILWAY_ENVIRONMENT_NAME", "RENDER_SERVICE_ID")
    return any(mark in os.environ for mark in marks) and "mitate_data_dir" not in settings.model_fields_set


async def risks(store: Store, settings: Settings) -> tuple[list[Fault], list[Fault]]:
    """What forbids serving from this store, and what only deserves a warning."""
    if await store.read([RESTORING]) != [None]:
        return [fault("runtime.half_restored")], []
    if refusal := await other_bot(store, settings):
        return [refusal], []
    if isinstance(store, SqliteStore):
        return [fault("runtime.disk_is_wiped")] if _disk_is_wiped(settings) else [], []

    server = await store.configuration()
    found: dict[str, Fault] = {}
    refusals, warnings = [], []
    if server.get("cluster_enabled") == "1":
        refusals.append(fault("runtime.redis_cluster"))
    # The volatile-* policies evict only keys with a time to live, which no record has.
    if server.get("maxmemory_policy", "").startswith("allkeys"):
        found["eviction"] = fault("runtime.redis_evicts", policy=server["maxmemory_policy"])
    if server.get("aof_enabled") != "1":
        if "save" not in server:
            warnings.append(fault("runtime.redis_hidden"))
        elif server["save"]:
            warnings.append(fault("runtime.redis_snapshots"))
        else:
            found["no-persistence"] = fault("runtime.redis_forgets")
    refusals += [risk for name, risk in found.items() if name not in settings.mitate_accept_risks]
    return refusals, warnings


async def refuse_loss(store: Store, settings: Settings) -> None:
    refusals, warnings = await risks(store, settings)
    if refusals:
        raise StoreError(*refusals)
    for warning in warnings:
        log.warning(warning.describe())
