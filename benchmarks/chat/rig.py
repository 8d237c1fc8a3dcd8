"""What the chat's benchmarks share."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from random import Random

from bot.channels.terminal.outlook import coming_jobs
from bot.store.backup import save_backup
from tests.support.botapi import BotApi, FloodLimits
from tests.support.cohorts import picks, plant_large_class
from tests.support.people import quiz, right_or_wrong
from tests.support.processes import Deployment
from tests.support.redis_server import RedisServer
from tests.support.waiting import until


@contextlib.asynccontextmanager
async def installation(
    store: str, *, latency: float = 0, limits: FloodLimits | None = None
) -> AsyncIterator[tuple[Deployment, RedisServer | None]]:
    """A stand-in, an empty folder and, if `store` is "Redis", a server with an append-only file."""
    async with BotApi(latency, limits) as api:
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            redis = stack.enter_context(RedisServer(folder / "redis")) if store == "Redis" else None
            yield stack.enter_context(Deployment(api, folder, REDIS_URL=redis and redis.url)), redis


async def wait_for_jobs(deployment: Deployment) -> None:
    async with await deployment.open_store() as store:

        async def is_done() -> bool:
            await asyncio.sleep(0.5)
            return not await coming_jobs(store)

        await until(is_done, "the plans and scorers", within=900)


async def prepare(backup: Path, *tests: str) -> None:
    """Solve and train these tests once, so that each measurement can start from a restored store."""
    async with installation("SQLite") as (deployment, _):
        await deployment.serve(*tests)
        await wait_for_jobs(deployment)
        async with await deployment.open_store() as store:
            await save_backup(store, backup)


def question_sheet(count: int, random: Random) -> bytes:
    rows = (
        f"What is {n} times {(k := random.randint(2, 99))}?,{n * k},{n * k + 1},{n + k + 0.5},A"
        for n in range(2, count + 2)
    )
    return "\n".join(["question,A,B,C,answer", *rows]).encode()


async def plant_class(deployment: Deployment, teacher: str, students: int, seed: int) -> None:
    """A class that has finished a quiz of 20 questions."""
    rows = picks(right_or_wrong(students, 20, seed)[0])
    async with await deployment.open_store() as store:
        await plant_large_class(store, teacher, quiz(20), rows)


def megabytes(pid: int) -> float:
    """The most memory that a process has held. Linux only, like `cpu_seconds`."""
    status = Path(f"/proc/{pid}/status").read_text("utf-8")
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
