import gzip
import math

import pytest

from bot.conversation.effects import Job, Write
from bot.runtime.queues import LANES, queue_job
from bot.store import Commit
from bot.store.backup import count_records, load_backup, save_backup
from bot.store.sqlite import SqliteStore
from config.errors import InputError

ODD = [
    Write("blob:x", bytes(range(256)) + b"\nend\n", {"person:1": 0}),
    Write("日本語\n", b"", {"a": 1798920148.123456, "b": -math.inf}),
]


async def everything(store):
    return {write.key: write async for write in store.dump()}


async def test_values_ranks_and_waiting_jobs_go_to_the_other_kind_of_store_and_back(store, tmp_path):
    await store.commit(Commit([*ODD, queue_job(Job(name="plan"))]))
    before = await everything(store)
    async with await SqliteStore.open(tmp_path / "other.sqlite3") as other:
        assert await save_backup(store, tmp_path / "out") == count_records(tmp_path / "out") == 3
        await load_backup(other, tmp_path / "out")
        await save_backup(other, tmp_path / "back")
    await store.commit(Commit([Write("later", b"x", {"a": 1})]))
    await load_backup(store, tmp_path / "back")
    assert await everything(store) == before
    assert b"plan" in (await store.claim(LANES["quick"], 5)).value


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda packed: b"", "not a Mitate backup"),
        (lambda packed: b"item,good\n", "not a Mitate backup"),
        (lambda packed: gzip.compress(b"mitate backup, format 99\n"), "format 99"),
        (lambda packed: packed[:-1], "damaged"),
        (lambda packed: packed[:-8] + b"\0\0\0\0" + packed[-4:], "damaged"),
        (lambda packed: gzip.compress(gzip.decompress(packed)[:-4]), "damaged"),
    ],
)
async def test_a_spoilt_file_is_named_as_such(tmp_path, spoil, cause):
    path = tmp_path / "backup"
    async with await SqliteStore.open(tmp_path / "store.sqlite3") as store:
        await store.commit(Commit(ODD))
        await save_backup(store, path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=cause):
        count_records(path)
