import pytest

from bot.store import open_store
from config.settings import Settings
from tests.support.botapi import BotApi
from tests.support.chat import Chat
from tests.support.processes import Deployment
from tests.support.redis_server import RedisServer


@pytest.fixture
async def api():
    async with BotApi() as stand_in:
        yield stand_in


@pytest.fixture
def deployment(api, tmp_path):
    with Deployment(api, tmp_path / "deployment") as installation:
        yield installation


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(shared_redis):
    shared_redis.client.flushall()
    return shared_redis.url


@pytest.fixture(params=["sqlite", "redis"])
def store_settings(request, tmp_path):
    url = request.getfixturevalue("redis_url") if request.param == "redis" else None
    return Settings(_env_file=None, redis_url=url, mitate_data_dir=tmp_path / "data")


@pytest.fixture
async def store(store_settings):
    """Each test that takes this runs once on SQLite and once on Redis."""
    async with await open_store(store_settings) as opened:
        yield opened


@pytest.fixture
async def chat(tmp_path):
    """For transcripts. For both stores, make `Chat(store, store_settings)` instead."""
    settings = Settings(_env_file=None, redis_url=None, mitate_data_dir=tmp_path / "chat")
    async with await open_store(settings) as opened:
        yield Chat(opened, settings)
