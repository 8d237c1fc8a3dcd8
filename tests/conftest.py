import pytest

from tests.support.botapi import BotApi
from tests.support.processes import Deployment


@pytest.fixture
async def api():
    async with BotApi() as stand_in:
        yield stand_in


@pytest.fixture
def deployment(api, tmp_path):
    with Deployment(api, tmp_path / "deployment") as installation:
        yield installation
