"""What every store must do."""

import asyncio
import math
import time

import pytest

from bot.conversation.effects import Write
from bot.store import NEXT, Commit, open_store


async def put(store, *writes):
    assert await store.commit(Commit(writes))


async def test_values_come_back_byte_for_byte(store):
    values = {"empty": b"", '鍵 "[]"': bytes(range(256)), "id": b"4503599627370495", "big": b"x" * 3_000_000}
    await put(store, *(Write(key, value) for key, value in values.items()))
    assert await store.read(["absent", *values, "absent too"]) == [None, *values.values(), None]
    assert await store.read([]) == []


@pytest.mark.parametrize("expect", [{"a": b"0"}, {"a": None}, {"empty": None}, {"a": b"1", "absent": b""}])
async def test_a_commit_that_expects_the_wrong_value_changes_nothing(store, expect):
    await put(store, Write("a", b"1", {"index": 0}), Write("empty", b""))
    assert not await store.commit(Commit([Write("b", b"2", {"index": 1})], expect, erase=["index"]))
    assert await store.read(["a", "b"]) == [b"1", None]
    assert await store.keys("index") == ["a"]


async def test_of_concurrent_claims_to_one_key_only_the_first_wins(store):
    commits = [Commit([Write("seat", b"%d" % n)], {"seat": None}) for n in range(300)]
    assert await asyncio.gather(*map(store.commit, commits)) == [True] + [False] * 299


async def test_a_commit_that_cannot_be_stored_fails_alone(store):
    commits = [Commit([Write(key, b"1")]) for key in ("a", "\ud800", "b")]
    first, bad, last = await asyncio.gather(*map(store.commit, commits), return_exceptions=True)
    assert (first, last) == (True, True)
    assert isinstance(bad, ValueError)
    with pytest.raises(ValueError, match="rank"):
        await put(store, Write("c", b"", {"index": math.nan}))


async def test_indexes_are_ordered_by_rank_then_key_and_keep_every_digit(store):
    ranks = {"c": -1.5, "b": 1798917600.123456, "a": 1798917600.123456, "d": 4503599627370495}
    await put(store, *(Write(key, key.encode(), {"index": rank}) for key, rank in ranks.items()))
    assert await store.keys("index") == ["c", "a", "b", "d"]
    assert await store.count("index") == 4
    assert await store.page("index", 9, after=ranks["a"]) == [("d", ranks["d"], b"d")]
    assert [entry.key for entry in await store.page("index", 9, until=ranks["a"])] == ["c", "a", "b"]
    assert [entry.key for entry in await store.page("index", 2)] == ["c", "a"]


async def test_a_listing_lasts_until_it_is_unlisted_or_the_key_is_deleted(store):
    await put(store, Write("a", b"1", {"x": 1, "y": 1}))
    await put(store, Write("a", b"2", {"z": 1}, unlisted=("x",)))
    assert [await store.keys(index) for index in "xyz"] == [[], ["a"], ["a"]]
    await put(store, Write("a", None))
    assert [await store.count(index) for index in "xyz"] == [0, 0, 0]


async def test_erasing_an_index_spares_what_the_same_commit_writes(store):
    await put(store, Write("old", b"1", {"mine": 0, "lane:a": NEXT}), Write("other", b"1", {"theirs": 0}))
    await store.commit(Commit([Write("new", b"1", {"mine": 0})], erase=["mine"]))
    assert sorted([write.key async for write in store.dump()]) == ["new", "other"]
    assert await store.claim("lane:a", 0) is None


async def test_a_queue_keeps_the_order_of_commits_and_ranks_by_time(store):
    keys = [str(n) for n in range(200, 0, -1)]
    await asyncio.gather(*(put(store, Write(key, b"", {"queue:a": NEXT})) for key in keys))
    entries = await store.page("queue:a", 500)
    assert [entry.key for entry in entries] == keys
    assert len({entry.rank for entry in entries}) == 200
    assert entries[0].rank / 1e6 == pytest.approx(time.time(), abs=600)


async def test_a_lane_lends_each_key_to_one_worker_until_its_lease_lapses(store, store_settings):
    await put(store, Write("b", b"1", {"lane:a": NEXT}), Write("a", b"2", {"lane:a": NEXT}))
    async with await open_store(store_settings) as other:
        first, second = await store.claim("lane:a", 60), await other.claim("lane:a", 60)
        assert [(claim.key, claim.value, claim.times) for claim in (first, second)] == [
            ("b", b"1", 1),
            ("a", b"2", 1),
        ]
        assert await other.claim("lane:a", 60) is None

        await asyncio.sleep(0.6)
        await store.renew("lane:a", "b")
        again = await other.claim("lane:a", 0.5)
        assert (again.key, again.times) == ("a", 2)

    await put(store, Write("a", None), Write("b", b"1", unlisted=("lane:a",)))
    assert await store.claim("lane:a", 0) is None


async def test_a_waiting_process_sees_what_another_queues(store, store_settings):
    async def first_entry():
        while not (entries := await store.page("queue:a", 1)):
            await store.wait("queue:a")
        return entries[0].key

    waiting = asyncio.create_task(first_entry())
    async with await open_store(store_settings) as other:
        await put(other, Write("a", b"", {"queue:a": NEXT}))
    assert await waiting == "a"


async def test_a_dump_rebuilds_the_store(store):
    await put(store, *(Write(f"k{n}", b"%d" % n, {"all": n / 7}) for n in range(700)))
    await put(store, Write("job", b"j", {"lane:a": NEXT, "all": -1}))
    dumped = {write.key: write async for write in store.dump()}
    await store.commit(Commit([], erase=["all"]))
    assert [write async for write in store.dump()] == []

    await put(store, *dumped.values())
    assert {write.key: write async for write in store.dump()} == dumped
    assert len(dumped) == 701
    assert (await store.claim("lane:a", 60)).key == "job"


async def test_a_dump_shows_one_moment_whatever_is_committed_meanwhile(store):
    keys = [f"k{n}" for n in range(500)]
    await put(store, *(Write(key, b"before") for key in keys))
    rebuilt = {}
    async for write in store.dump():
        if not rebuilt:
            await put(store, *(Write(key, None) for key in keys), Write("new", b"after"))
        rebuilt[write.key] = write.value
    rebuilt = {key: value for key, value in rebuilt.items() if value}
    assert rebuilt in (dict.fromkeys(keys, b"before"), {"new": b"after"})


@pytest.mark.parametrize("operation", [lambda store: store.read(["a"]), lambda store: store.scrub()])
async def test_a_cancellation_is_never_swallowed_whenever_it_comes(store, operation):
    async def forever():
        while True:
            await operation(store)
            await asyncio.sleep(0)

    for turns in range(40):
        task = asyncio.create_task(forever())
        for _ in range(turns):
            await asyncio.sleep(0)
        task.cancel()
        _, running = await asyncio.wait([task], timeout=5)
        assert not running, f"still running when cancelled after {turns} turns"
