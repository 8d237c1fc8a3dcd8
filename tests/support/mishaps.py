"""Things that go wrong under a class at work. The tests run each briefly, and benchmarks/chat at length."""

import asyncio
import contextlib
import resource
import signal
from random import Random

from bot.runtime.health import health
from tests.support.botapi import Fault
from tests.support.classroom import ESSAY_TEST, Student, audit
from tests.support.paper import write_table
from tests.support.processes import accepts_connections, free_port
from tests.support.waiting import until


class Hall:
    """Students who take one test after another until `dismiss`, at most `rate` actions a second in all."""

    def __init__(
        self, deployment, redis=None, *, webhook, students=8, essay_share=0.0, workers=0, seed=0, rate=100
    ):
        self.deployment, self.api, self.redis, self.webhook = deployment, deployment.api, redis, webhook
        self.random = Random(seed)
        self.essay_share = essay_share
        self.students = [
            Student(self.api, seed * 1000 + number, pause=self._think, clumsiness=0.15, patience=180)
            for number in range(students)
        ]
        self.port = free_port()
        self._scored = workers > 0
        self._worker_count = workers
        self._thinking = 2 * students / rate
        self._dismissed = False
        deployment.settings["REDIS_URL"] = redis and redis.url
        if webhook:
            deployment.settings["MITATE_WEBHOOK_URL"] = f"http://127.0.0.1:{self.port}"
        tests = [write_table(deployment.folder), *([ESSAY_TEST] if essay_share else [])]
        self._arguments = (*tests, "--questions", 4, "--no-worker")

    async def __aenter__(self):
        self.bot = await self.serve(self.port)
        self.workers = [self.deployment.worker() for _ in range(self._worker_count)]
        self._work = [asyncio.create_task(self._attend(student)) for student in self.students]
        await self.progress()
        return self

    async def __aexit__(self, *error):
        for task in self._work:
            task.cancel()
        await asyncio.wait(self._work)

    async def serve(self, port=None):
        process = self.deployment.start_serving(*self._arguments, PORT=port)
        return await process.reaches(lambda: "Serving" in process.output, "the bot to start")

    async def _think(self):
        await asyncio.sleep(self.random.uniform(0, self._thinking))

    async def _attend(self, student):
        while not self._dismissed:
            if student.random.random() < self.essay_share:
                await student.submit(*await student.draft_essay())
            else:
                await student.take("table")

    def _answers(self):
        for task in self._work:
            if task.done():
                task.result()
        return sum(len(student.waits) for student in self.students)

    async def progress(self):
        """Wait until the class has got through a question a head."""
        goal = self._answers() + len(self.students)
        await until(lambda: self._answers() >= goal, "the class to get further", within=200)

    async def next_score(self):
        before = sum(student.scores for student in self.students)
        await until(lambda: sum(student.scores for student in self.students) > before, "a score", within=900)

    async def dismiss(self):
        """Let everybody finish, then audit the store and the logs. Returns the answers and essays counted."""
        self._dismissed = True
        await asyncio.gather(*self._work)
        if self._scored:
            await until(lambda: all(one.has_all_scores for one in self.students), "the scores", within=900)
        await self.api.acknowledged()
        output = self.deployment.output
        assert self.api.token not in output
        assert not any(essay[:40] in output for student in self.students for essay in student.essays)
        async with await self.deployment.open_store() as store:
            # A repeated message can make a student's count complete a moment early.
            await until(lambda: self._is_quiet(store), "the queues to empty", within=300)
            return await audit(store, self.students, scored=self._scored)

    async def _is_quiet(self, store):
        queues = (await health(store))["queues"]
        names = ("inbox", "outbox", *(("quick_jobs", "bulk") if self._scored else ()))
        return not any(queues[name]["depth"] for name in names)


async def kills(hall, times):
    """Kill -9 the bot, or now and then a worker, at a random moment while answers flow."""
    for _ in range(times):
        await hall.progress()
        of_worker = hall.workers and hall.random.random() < 0.25
        # A worker takes a while to load its encoder, and would otherwise never be caught scoring.
        if of_worker and hall.random.random() < 0.7:
            await hall.next_score()
        await asyncio.sleep(hall.random.uniform(0, 0.3))
        if of_worker:
            hall.workers.pop(0).kill()
            hall.workers.append(hall.deployment.worker())
        else:
            hall.bot.kill()
            hall.bot = await hall.serve(hall.port)


async def redis_restarted(hall, seconds):
    hall.redis.kill()
    await asyncio.sleep(seconds)
    await asyncio.to_thread(hall.redis.start)


async def redis_silent(hall, seconds):
    """Connections stay open and nothing comes back, as when a network is cut."""
    hall.redis.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(seconds)
    hall.redis.process.send_signal(signal.SIGCONT)


async def redis_full(hall, seconds):
    hall.redis.client.config_set("maxmemory", 1)
    await _stalled(hall, seconds)
    hall.redis.client.config_set("maxmemory", 0)


async def disk_full(hall, seconds):
    """A file size limit of zero makes every write of the bot's fail, and needs no privilege. Linux only."""
    usual = resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    await _stalled(hall, seconds)
    resource.prlimit(hall.bot.pid, resource.RLIMIT_FSIZE, usual)


async def _stalled(hall, seconds):
    await asyncio.sleep(seconds / 2)
    probe = hall.api.person().say("/help")
    await asyncio.sleep(seconds / 2)
    assert probe in hall.api.updates.pending.values(), "acknowledged, with nowhere to store it"


async def two_sigterms(hall, seconds):
    hall.bot.signal(signal.SIGTERM)
    await asyncio.sleep(0.05)
    assert (await hall.bot.stop()).status == 0
    hall.bot = await hall.serve(hall.port)


async def overlapping_deploy(hall, seconds):
    """The new process starts before the old one stops. With a webhook, both are sent updates meanwhile."""
    old, new = hall.bot, await hall.serve()
    hall.api.updates.webhook_ports = [old.port, new.port]
    await asyncio.sleep(seconds)
    await hall.progress()
    assert (await old.stop()).status == 0
    hall.bot, hall.port = new, new.port
    hall.api.updates.webhook_ports = [new.port]


async def frozen_leader(hall, seconds):
    """The leader hangs until a standby has taken over, then wakes still believing that it leads."""
    standby = await hall.serve()
    hall.bot.signal(signal.SIGSTOP)
    hall.api.updates.webhook_ports = [standby.port]
    await asyncio.sleep(seconds + 3)
    hall.bot.signal(signal.SIGCONT)
    hall.api.updates.webhook_ports = [standby.port, hall.port]
    await hall.progress()
    assert accepts_connections(hall.port)
    await standby.stop()
    hall.api.updates.webhook_ports = [hall.port]


async def update_ids_reset(hall, seconds):
    await hall.api.acknowledged()
    hall.api.updates.next_id = 1000


@contextlib.contextmanager
def _chaos(hall, share, faults, methods):
    def spoil(method):
        return hall.random.choice(faults) if method in methods and hall.random.random() < share else None

    calm, hall.api.chaos = hall.api.chaos, spoil
    yield
    hall.api.chaos = calm


async def telegram_misbehaves(hall, seconds):
    """429, 5xx, cut connections before and after the effect, silence, 409, and taps too old to answer."""
    faults = [Fault(429, retry_after=1), Fault(500), Fault(502, applied=True), Fault(cut=True)]
    faults += [Fault(cut=True, applied=True), Fault(504, hang=min(seconds, 20), applied=True)]
    hall.api.fail("getUpdates", 409, times=2)
    lifetime, hall.api.tap_lifetime = hall.api.tap_lifetime, 0
    with _chaos(hall, 0.2, faults, ("getUpdates", "sendMessage", "editMessageText", "answerCallbackQuery")):
        await asyncio.sleep(seconds)
        await hall.progress()
    hall.api.tap_lifetime = lifetime


async def somebody_blocks_the_bot(hall, seconds):
    leaver = hall.api.person()
    leaver.say("/start table")
    leaver.block()
    await until(lambda: hall.api.refusals["sendMessage", 403], "a refused message")
    leaver.block(False)
    leaver.say("/start table")
    await leaver.hears("Question 1")


def mishaps_for(hall):
    of_store = [redis_restarted, redis_silent, redis_full] if hall.redis else [disk_full]
    of_hosts = [two_sigterms, overlapping_deploy, frozen_leader]
    return [*of_store, *of_hosts, update_ids_reset, telegram_misbehaves, somebody_blocks_the_bot]
