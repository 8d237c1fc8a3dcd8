import asyncio

import aiohttp
import pytest

from bot.channels.telegram.channel import TelegramChannel
from bot.channels.telegram.polling import Poller
from bot.channels.telegram.webhook import Webhook
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.intake import Intake
from bot.runtime.queues import INBOX
from bot.runtime.web import WebServer
from bot.store import open_store
from config.errors import InputError
from config.settings import Settings
from tests.bot.runtime.parts import SITE, echo, running
from tests.support.processes import free_port
from tests.support.waiting import until


@pytest.fixture
async def store(redis_url):
    async with await open_store(Settings(_env_file=None, redis_url=redis_url)) as opened:
        yield opened


@pytest.fixture
def channel(client):
    return TelegramChannel(client, rate=0)


@pytest.fixture
def intake(store, channel):
    return Intake(store, channel, flood_limit=20)


@pytest.fixture
async def webhook_url(client, intake, store):
    port = free_port()
    webhook = Webhook(client, intake, f"http://127.0.0.1:{port}/hook")
    server = WebServer(store, lambda: True)
    async with server.listening("127.0.0.1", port):
        server.open(webhook.receive)
        await webhook.prepare()
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(params=["polling", "webhook"])
def duties(request, client, intake):
    if request.param == "webhook":
        request.getfixturevalue("webhook_url")
        return []
    return [Poller(client, intake).listen]


@pytest.fixture
def bot(store, channel, duties):
    return lambda: running(Dispatcher(store, channel, SITE, step=echo).run(*duties))


async def test_a_repeated_update_counts_once_and_a_reused_id_is_no_repeat(api, student, bot):
    async with bot():
        first = student.say("a")
        api.updates.deliver(first)
        await api.acknowledged()
        api.updates.deliver(first)
        await api.acknowledged()
        api.updates.next_id = first["update_id"] - 1
        student.say("b")
        student.say("c")
        await student.hears("c")
    assert [shown.text for shown in student.log] == ["1 a", "2 b", "3 c"]


async def test_nothing_is_acknowledged_while_the_store_refuses_it(api, student, bot, shared_redis, store):
    async with bot():
        student.say("a")
        await student.hears("1 a")
        await api.acknowledged()
        shared_redis.client.config_set("maxmemory", 1)
        try:
            student.say("b")
            await until(lambda: store.stalled_seconds > 0.5)
            assert len(api.updates.pending) == 1
        finally:
            shared_redis.client.config_set("maxmemory", 0)
        await student.hears("2 b")


async def test_a_flood_gets_one_warning_and_spares_others(api, student, bot):
    async with bot():
        for _ in range(50):
            student.say("spam")
        await api.acknowledged()
        other = api.person()
        other.say("hello")
        await other.hears("1 hello")
        await until(lambda: len(student.log) == 21)
    assert sum("faster than" in shown.text for shown in student.log) == 1


async def test_polling_outlasts_errors_and_knows_when_it_could_not_hear(api, student, client, intake, store):
    poller = Poller(client, intake)
    api.fail("getUpdates", 409)
    api.fail("getUpdates", cut=True)
    async with running(poller.listen()):
        await until(lambda: poller.deaf_since)
        student.say("a")
        await api.acknowledged()
    assert poller.deaf_since is None
    assert await store.count(INBOX) == 1


async def test_polling_deletes_a_webhook_only_when_told_to(api, client, intake, webhook_url):
    with pytest.raises(InputError, match="--take-over"):
        await Poller(client, intake).prepare()
    assert api.updates.webhook
    await Poller(client, intake, take_over=True).prepare()
    assert not api.updates.webhook


async def test_polling_starts_when_the_webhook_cannot_be_looked_up(api, client, intake, webhook_url):
    api.fail("getWebhookInfo", 500, times=4)
    await Poller(client, intake).prepare()
    assert api.updates.webhook


async def test_the_webhook_wants_its_secret_and_health_shows_the_queue(api, student, store, webhook_url):
    header, secret = "X-Telegram-Bot-Api-Secret-Token", api.updates.webhook["secret_token"]
    update = {"update_id": 1, "message": student.envelope(1, student.user) | {"text": "a"}}
    async with aiohttp.ClientSession(webhook_url) as http:
        for headers in ({}, {header: secret[:-1]}, {header: "é"}):
            assert (await http.post("/hook", json=update, headers=headers)).status == 403
        assert (await http.post("/hook", data=b"{", headers={header: secret})).status == 400
        assert await store.count(INBOX) == 0

        assert (await http.post("/hook", json=update, headers={header: secret})).status == 200
        await asyncio.sleep(0.01)
        report = await (await http.get("/health")).json()
    assert (report["status"], report["queues"]["inbox"]["depth"]) == ("ok", 1)
    assert report["queues"]["inbox"]["age_seconds"] > 0


async def test_a_429_does_not_stop_the_webhook_from_being_set(api, client, intake):
    api.fail("setWebhook", 429, retry_after=1)
    await Webhook(client, intake, f"http://127.0.0.1:{free_port()}").prepare()
    assert api.updates.webhook["secret_token"]
