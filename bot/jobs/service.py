"""The running worker."""

import logging
import math
from contextlib import AsyncExitStack

from bot.channels.telegram.client import connect
from bot.jobs.worker import Worker
from bot.runtime.lifecycle import run_gracefully
from bot.store import open_store
from bot.store.durability import refuse_loss
from config.settings import Settings

log = logging.getLogger(__name__)


async def work(settings: Settings, *, attached: bool) -> None:
    """An `attached` worker's parent has already judged the set-up and said that it is running."""
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(await open_store(settings))
        if not attached:
            await refuse_loss(store, settings)
            log.info("Running jobs from %s", store.name)
        files = None
        if settings.telegram_bot_token:
            files = await stack.enter_async_context(connect(settings, verify=False))
        store.patience = math.inf
        worker = Worker(store, settings, files)
        await run_gracefully(worker.run(), worker.wind_down)
