import asyncio
import itertools

import pytest

from bot.conversation.effects import Write
from bot.runtime.transactions import Transactor, Withdrawn, transact
from bot.store import Commit
from tests.bot.runtime.parts import SITE


def increment(ledger):
    number = int(ledger.read("n") or 0) + 1
    ledger.write("n", b"%d" % number)
    return number


async def test_a_crowd_on_one_key_loses_no_change(store):
    transactors = [Transactor(store, SITE) for _ in range(2)]
    numbers = await asyncio.gather(*(one.transact(increment) for one in transactors * 100))
    assert sorted(numbers) == list(range(1, 201))


async def test_a_stale_cache_never_shows_in_a_result(store):
    transactor = Transactor(store, SITE)
    assert await transactor.transact(lambda ledger: ledger.read("n")) is None
    await transact(store, SITE, increment)
    assert await transactor.transact(lambda ledger: ledger.read("n")) == b"1"


async def test_an_error_that_a_stale_cache_caused_is_not_raised(store):
    transactor = Transactor(store, SITE)
    with pytest.raises(TypeError):
        await transactor.transact(lambda ledger: int(ledger.read("n")))
    await transact(store, SITE, increment)
    assert await transactor.transact(lambda ledger: int(ledger.read("n"))) == 1


async def test_a_write_once_value_is_noticed_when_it_comes_and_is_then_the_same_object(store):
    transactor = Transactor(store, SITE)

    def read(ledger):
        return ledger.read("plan:a")

    assert await transactor.transact(read) is None
    await store.commit(Commit([Write("plan:a", b"a solved plan")]))
    plan = await transactor.transact(read)
    assert plan == b"a solved plan"
    assert await transactor.transact(read) is plan


async def test_a_value_too_large_for_the_cache_can_still_be_read(store):
    await store.commit(Commit([Write("blob:a", b"x" * 9_000_000)]))
    assert len(await transact(store, SITE, lambda ledger: ledger.read("blob:a"))) == 9_000_000


async def test_nothing_is_written_for_work_that_was_withdrawn(store):
    with pytest.raises(Withdrawn):
        await Transactor(store, SITE).transact(increment, given={"job": b"gone"})
    assert await store.read(["n"]) == [None]


async def test_a_transaction_that_never_stops_loading_fails(store, monkeypatch):
    monkeypatch.setattr("bot.runtime.transactions._MOST_LOADS", 20)
    keys = (str(n) for n in itertools.count())
    with pytest.raises(RuntimeError):
        await transact(store, SITE, lambda ledger: ledger.read(next(keys)))
