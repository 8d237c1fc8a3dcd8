"""Data as format 1 stored it, which every later release must open. Never regenerate these fixtures.

One class has a quiz, a health check and two essay prompts. Student 1 has finished the first two, handed
in an essay whose job still waits, and has a draft. Student 2 has answered one question, wrongly.
"""

import contextlib
import gzip
import shutil
from pathlib import Path

import pytest

from bot.store import open_store
from bot.store.backup import load_backup
from config.settings import Settings
from tests.support.answering import answer
from tests.support.chat import Chat
from tests.support.redis_server import RedisServer
from tests.support.samples import QUIZ

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(params=["sqlite3.gz", "rdb", "backup"])
async def old(request, tmp_path):
    fixture, url = FIXTURES / f"format-1.{request.param}", None
    with contextlib.ExitStack() as stack:
        if request.param == "sqlite3.gz":
            (tmp_path / "mitate.sqlite3").write_bytes(gzip.decompress(fixture.read_bytes()))
        elif request.param == "rdb":
            shutil.copy(fixture, tmp_path / "dump.rdb")
            url = stack.enter_context(RedisServer(tmp_path, "--appendonly", "no")).url
        settings = Settings(_env_file=None, redis_url=url, mitate_data_dir=tmp_path)
        async with await open_store(settings) as store:
            if request.param == "backup":
                await load_backup(store, fixture)
            yield Chat(store, settings)


async def test_everybody_goes_on_where_they_were(old):
    first, second, teacher = old.person(), old.person(), old.operator
    old.now += 1

    await second.say("/start")
    await second.tap("Go on with Week 1")
    for _ in QUIZ.items[1:]:
        await answer(second, QUIZ, True)
    second.sees("Marks: 3 of 4")

    await first.say("/history")
    first.sees("Week 1", "Staff wellbeing")
    await first.say("/mydata")
    held = first.last.file.decode()
    assert "by the sea" in held
    assert "is steep" in held

    await teacher.say("/teach")
    await teacher.tap("Class 1", "Week 1", "Results")
    teacher.sees("Finished: 2 of 2")
