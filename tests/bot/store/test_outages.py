import asyncio
import sqlite3

import pytest

from bot.conversation.context import Site
from bot.conversation.effects import Write
from bot.runtime.transactions import transact
from bot.store import NEXT, Commit, StoreError
from bot.store.redis import CONNECTIONS, RedisStore
from bot.store.sqlite import SqliteStore
from tests.support.redis_server import RedisServer
from tests.support.waiting import until


class ReplyLoser:
    """Relays to Redis, but hangs up in place of the reply to the first request that holds `marker`."""

    def __init__(self, port, marker):
        self.port = port
        self.marker = marker
        self.lost = 0

    async def relay(self, from_client, to_client):
        from_redis, to_redis = await asyncio.open_connection("127.0.0.1", self.port)
        doomed = False

        async def forward():
            nonlocal doomed
            while request := await from_client.read(65536):
                doomed = self.marker in request and not self.lost
                to_redis.write(request)
            to_redis.close()

        forwarding = asyncio.create_task(forward())
        while (reply := await from_redis.read(65536)) and not doomed:
            to_client.write(reply)
        self.lost += doomed
        forwarding.cancel()
        to_client.close()
        to_redis.close()


async def test_a_commit_whose_reply_was_lost_is_applied_once(redis_url, shared_redis):
    loser = ReplyLoser(shared_redis.port, b"<2>")

    def append(ledger):
        before = ledger.read("log") or b""
        ledger.write("log", before + b"<%d>" % (before.count(b"<") + 1))

    async with await asyncio.start_server(loser.relay, "127.0.0.1", 0) as proxy:
        url = f"redis://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        async with await RedisStore.open(url) as store:
            for _ in range(2):
                await transact(store, Site(), append)
            assert await store.read(["log"]) == [b"<1><2>"]
    assert loser.lost == 1


async def test_a_restart_of_redis_is_waited_out_and_keeps_claims(tmp_path):
    with RedisServer(tmp_path) as server:
        async with await RedisStore.open(server.url) as store:
            store.patience = 60
            await store.commit(Commit([Write("job", b"1", {"lane:a": NEXT})]))
            await store.claim("lane:a", 60)
            server.kill()
            waiting = asyncio.create_task(store.commit(Commit([Write("a", b"1")], {"job": b"1"})))
            await until(lambda: store.stalled_seconds > 0.1)
            server.start()
            assert await waiting
            assert (await store.claim("lane:a", 0)).times == 2


async def test_a_full_redis_applies_no_part_of_a_commit(redis_url, shared_redis):
    async with await RedisStore.open(redis_url) as store:
        store.patience = 0
        await store.commit(Commit([Write("old", b"1")]))
        shared_redis.client.config_set("maxmemory", 1)
        try:
            with pytest.raises(StoreError, match="maxmemory"):
                await store.commit(Commit([Write("new", b"1"), Write("old", None)]))
            assert [write.key async for write in store.dump()] == ["old"]
            assert await store.commit(Commit([Write("old", None), Write("new", b"1")]))
        finally:
            shared_redis.client.config_set("maxmemory", 0)
        assert await store.read(["old", "new"]) == [None, b"1"]


async def test_a_busy_process_keeps_to_a_few_connections(redis_url, shared_redis):
    before = len(shared_redis.client.client_list())
    async with await RedisStore.open(redis_url) as store:
        await asyncio.gather(*(store.wait(f"queue:{n}") for n in range(9)))
        await asyncio.gather(*(store.read(["a"]) for _ in range(300)))
        assert len(shared_redis.client.client_list()) - before <= CONNECTIONS <= 5


async def test_sqlite_waits_for_a_lock_without_stopping_the_loop(tmp_path):
    async with await SqliteStore.open(tmp_path / "db") as store:
        other = sqlite3.connect(tmp_path / "db", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        waiting = asyncio.create_task(store.commit(Commit([Write("a", b"1")])))
        await until(lambda: store.stalled_seconds > 0.1)
        other.close()
        assert await waiting


async def test_a_full_sqlite_applies_no_part_of_a_commit_and_recovers(tmp_path):
    commit = Commit([Write("small", b"1"), Write("large", bytes(10**6))])
    async with await SqliteStore.open(tmp_path / "db") as store:
        store.patience = 0
        store._db.execute("PRAGMA max_page_count = 20")
        with pytest.raises(StoreError, match="full"):
            await store.commit(commit)
        assert await store.read(["small"]) == [None]
        store._db.execute("PRAGMA max_page_count = 2000")
        assert await store.commit(commit)
