"""Real processes under a class at work. benchmarks/chat/faults.py is the long version."""

import sys

import pytest

from tests.support.mishaps import Hall, kills, mishaps_for
from tests.support.redis_server import RedisServer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")


@pytest.fixture(params=["SQLite, polling", "Redis, webhook"])
async def hall(request, deployment, tmp_path):
    shared = request.param.startswith("Redis")
    with RedisServer(tmp_path / "redis") as redis:
        async with Hall(deployment, redis if shared else None, webhook=shared, essay_share=0.3) as hall:
            yield hall


async def test_kills_and_outages_lose_nothing_and_count_nothing_twice(hall):
    await kills(hall, times=2)
    for mishap in mishaps_for(hall):
        await hall.progress()
        await mishap(hall, seconds=0.6)
    answers, essays = await hall.dismiss()
    assert answers > 100
    assert essays > 5
