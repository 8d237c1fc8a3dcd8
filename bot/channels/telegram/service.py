"""The running bot: intake, dispatcher, health endpoint and, unless it runs elsewhere, the worker."""

import asyncio
import gc
import logging
import math
from collections.abc import Sequence
from contextlib import AsyncExitStack

from telegram.error import TelegramError

from bot.channels.telegram.channel import TelegramChannel
from bot.channels.telegram.client import Client, cause_of, connect, named_faults
from bot.channels.telegram.polling import Poller
from bot.channels.telegram.webhook import Webhook
from bot.conversation.context import Site
from bot.conversation.publishing import served_id
from bot.conversation.router import COMMANDS
from bot.runtime.child import child_worker
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.intake import Intake
from bot.runtime.lifecycle import run_gracefully
from bot.runtime.presence import is_serving
from bot.runtime.served import Served, publish, wait_for_plans
from bot.runtime.web import WebServer
from bot.store import Store, open_store
from bot.store.durability import refuse_loss
from bot.store.owner import claim_store, other_bot
from config.errors import InputError, fault
from config.settings import Settings

log = logging.getLogger(__name__)


async def serve(
    settings: Settings,
    tests: Sequence[Served],
    *,
    own_worker: bool,
    take_over: bool,
    adopt_store: bool,
    seed: int | None,
) -> None:
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(await open_store(settings))
        client = await stack.enter_async_context(connect(settings))
        if adopt_store and await other_bot(store, settings):
            if await is_serving(store):
                raise InputError(fault("operations.bot_running", store=store.name))
            await claim_store(store, settings, client.username, adopt=True)
        await refuse_loss(store, settings)
        channel = TelegramChannel(client, settings.mitate_send_rate)
        intake = Intake(store, channel, settings.flood_limit)
        url = settings.mitate_webhook_url
        webhook = Webhook(client, intake, url) if url else None
        source = webhook or Poller(client, intake, take_over=take_over)

        # A host wants its port bound at once, and a laptop wants no port that it did not ask for.
        server = WebServer(store, lambda: source.deaf_since is None)
        if webhook or "port" in settings.model_fields_set:
            await stack.enter_async_context(server.listening(settings.mitate_host, settings.port))
        if not webhook:
            with named_faults(settings):
                await source.prepare()

        # Only now, so that a bot which could not start leaves the store free for another.
        await claim_store(store, settings, client.username)
        site = Site(client.username, settings.mitate_instructors, tuple(served_id(t.name) for t in tests))
        await publish(store, site, tests)
        if own_worker:
            await stack.enter_async_context(child_worker())
        await wait_for_plans(store, site, tests)

        server.open(webhook.receive if webhook else None)
        if webhook:
            with named_faults(settings):
                await webhook.prepare()
        stack.callback(asyncio.create_task(_set_commands(client)).cancel)
        _announce(site, store, "webhook" if webhook else "polling", seeded=seed is not None)

        store.patience = math.inf
        dispatcher = Dispatcher(store, channel, site, seed=seed, deaf_since=lambda: source.deaf_since)
        stack.push_async_callback(dispatcher.hand_over)
        # Otherwise each full collection walks every imported module, and holds up a reply meanwhile.
        gc.freeze()
        await run_gracefully(dispatcher.run(source.listen), dispatcher.wind_down)


def _announce(site: Site, store: Store, way: str, *, seeded: bool) -> None:
    log.info("Serving https://t.me/%s by %s from %s", site.username, way, store.name)
    for test_id in site.listed:
        log.info("  https://t.me/%s?start=%s", site.username, test_id)
    if seeded:
        log.warning("With --seed, links and the order of choices can be guessed: use it for trials only")


async def _set_commands(client: Client) -> None:
    try:
        for language, commands in COMMANDS.items():
            code = None if language == "en" else language
            await client.set_my_commands(list(commands.items()), language_code=code)
    except TelegramError as error:
        log.warning("The menu of commands was not updated: %s", cause_of(error))
