import asyncio

import pytest

from bot.conversation.effects import Job, Purge, Write
from bot.jobs import worker as worker_module
from bot.jobs.worker import Worker
from bot.records.downtime import Downtime
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.health import health
from bot.runtime.queues import QueuedJob
from bot.runtime.site import save_site
from bot.runtime.transactions import transact
from bot.store import Commit
from tests.bot.runtime.parts import SITE, Clock, Recorder, echo, running, say
from tests.support.waiting import until


async def do(store, *effects):
    await transact(store, SITE, lambda ledger: ledger.do(*effects))


async def greet(job, workshop):
    await workshop.finish(
        lambda ledger: ledger.do(say(job.person, f"hello from {workshop.site.operators[0]}"))
    )


async def test_a_handler_is_found_by_name_and_learns_the_site_from_the_store(store, store_settings):
    channel = Recorder()
    await save_site(store, SITE)
    await do(store, Job(name="greet", person="7"))
    worker = Worker(store, store_settings, handlers={"greet": "tests.bot.jobs.test_worker:greet"})
    await Dispatcher(store, channel, SITE, step=echo).run_until_idle(worker.run_one)
    assert channel.sent == [("7", "hello from 1")]
    assert await store.count("lane:quick") == 0


@pytest.mark.parametrize(("failures", "heard"), [(3, "hello from 1"), (4, "job-failed flaky")])
async def test_a_failing_job_is_tried_four_times(store, store_settings, failures, heard):
    channel, clock, tries = Recorder(), Clock(), []

    async def flaky(job, workshop):
        tries.append(clock.now)
        if len(tries) <= failures:
            raise OSError
        await greet(job, workshop)

    worker = Worker(store, store_settings, site=SITE, handlers={"flaky": flaky}, clock=clock)
    dispatcher = Dispatcher(store, channel, SITE, step=echo, clock=clock)
    await do(store, Job(name="flaky", person="7"))
    for _ in range(6):
        await dispatcher.run_until_idle(worker.run_one)
        clock.now += 30
    assert len(set(tries)) == len(tries) == 4
    assert channel.to("7") == [heard]
    assert channel.to("1") == ["set-aside job flaky (OSError)"] * (failures - 3)


async def test_a_job_purged_while_it_runs_writes_nothing_back(store, store_settings):
    async def slow(job, workshop):
        await do(store, Purge(person="7"))
        await workshop.finish(lambda ledger: ledger.write("score:7", b"5"))

    await do(store, Job(name="slow", person="7"))
    assert await Worker(store, store_settings, handlers={"slow": slow}, strict=True).run_one()
    assert [write async for write in store.dump()] == []


async def test_a_long_job_holds_up_no_quick_one_and_is_retaken_only_when_its_worker_dies(
    store, store_settings, monkeypatch
):
    monkeypatch.setattr(worker_module, "LEASE_SECONDS", 1.0)
    started = []

    async def note(job, workshop):
        started.append(job.lane)
        if job.lane == "long":
            await asyncio.Event().wait()

    first, second = (Worker(store, store_settings, handlers={"note": note}) for _ in range(2))
    async with running(first.run()):
        await do(store, Job(name="note", lane="long"))
        await until(lambda: started)
        await do(store, Job(name="note"))
        await until(lambda: len(started) == 2)
        await asyncio.sleep(1.2)
        assert await store.claim("lane:long", 1.0) is None
    async with running(second.run()):
        await until(lambda: len(started) == 3)
    assert started == ["long", "quick", "long"]


async def test_an_old_job_that_has_outlived_many_workers_is_set_aside(store, store_settings):
    queued = QueuedJob(job=Job(name="greet", person="7")).model_dump_json().encode()
    await store.commit(Commit([Write("queued:old", queued, {"lane:quick": 1})]))
    for _ in range(10):
        await store.claim("lane:quick", 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(worker_module, "LEASE_SECONDS", 0)
        await Worker(store, store_settings, site=SITE, handlers={"greet": greet}).run_one()
    assert (await health(store))["set_aside"] == 1


async def test_records_are_those_of_one_kind_in_order_of_rank(store, store_settings):
    found = []

    async def gather(job, workshop):
        found.extend(await workshop.records(Downtime, "mixed"))

    records = [Downtime(id=str(n)) for n in range(600)]
    writes = [Write(one.key, one.model_dump_json().encode(), {"mixed": -int(one.id)}) for one in records]
    await do(store, *writes, Write("blob:a", b"\xff", {"mixed": 0}), Job(name="gather"))
    await Worker(store, store_settings, handlers={"gather": gather}, strict=True).run_one()
    assert found == records[::-1]
