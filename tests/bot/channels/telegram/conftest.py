import pytest

from bot.channels.telegram.client import connect
from config.settings import Settings


@pytest.fixture
def settings(api):
    return Settings(_env_file=None, telegram_bot_token=api.token, telegram_api_url=api.url)


@pytest.fixture
async def client(settings):
    async with connect(settings) as connected:
        yield connected


@pytest.fixture
def student(api):
    person = api.person()
    person.started = True
    return person
