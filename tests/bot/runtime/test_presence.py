import asyncio

import pytest

from bot.records.downtime import Downtime
from bot.runtime.presence import Deposed, Presence
from bot.runtime.transactions import Transactor, transact
from tests.bot.runtime.parts import SITE, Clock


async def spans(store):
    downtime = await transact(store, SITE, lambda ledger: ledger.get(Downtime, "all"))
    return downtime.spans if downtime else []


async def test_a_standby_takes_over_only_from_a_silent_leader_which_then_stops(store):
    clock = Clock()
    began = clock.now
    leader, standby = (Presence(Transactor(store, SITE, clock)) for _ in range(2))
    await leader.acquire()
    taking_over = asyncio.create_task(standby.acquire())
    await asyncio.sleep(0.1)
    assert not taking_over.done()

    clock.now += 60
    await taking_over
    assert await spans(store) == [(began, began + 60)]
    with pytest.raises(Deposed):
        await leader.confirm()


async def test_time_when_telegram_could_not_be_heard_is_one_span(store):
    clock = Clock()
    began, deaf_since = clock.now, None
    presence = Presence(Transactor(store, SITE, clock), lambda: deaf_since)
    await presence.acquire()
    for second in range(1, 30):
        clock.now = began + second
        deaf_since = began + 10 if 10 <= second <= 20 else None
        await presence.confirm()
    assert await spans(store) == [(began + 10, began + 20)]


async def test_only_the_latest_spans_are_kept(store):
    clock = Clock()
    presence = Presence(Transactor(store, SITE, clock))
    await presence.acquire()
    for pause in (100, 1) * 120:
        clock.now += pause
        await presence.confirm()
    kept = await spans(store)
    assert len(kept) == 100
    assert kept[-1] == (clock.now - 101, clock.now - 1)
