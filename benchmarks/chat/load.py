"""A crowd of students on one test, flat out or at a set rate."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import AsyncIterator

import numpy as np

from tests.support.botapi import BotApi
from tests.support.classroom import Student

_SEEDS = itertools.count()


class Crowd:
    def __init__(self, api: BotApi, size: int, rate: float | None = None) -> None:
        """With a `rate`, taps come at even intervals however slowly they are answered, so queueing shows."""
        self.students = [
            Student(api, next(_SEEDS), pause=self._await_slot if rate else None) for _ in range(size)
        ]
        self._gap = 1 / rate if rate else 0
        self._slot = 0.0
        self._dismissed = False

    async def _await_slot(self) -> None:
        self._slot = max(self._slot + self._gap, time.perf_counter() - 1)
        await asyncio.sleep(0 if self._dismissed else self._slot - time.perf_counter())

    async def _attend(self, student: Student, test: str) -> None:
        while not self._dismissed:
            await student.take(test)

    @contextlib.asynccontextmanager
    async def taking(self, test: str, *, to_the_end: bool = False) -> AsyncIterator[None]:
        self._slot = time.perf_counter()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._attend(student, test)) for student in self.students]
            await asyncio.sleep(3)
            yield
            self._dismissed = True
            if not to_the_end:
                # The answers given so far are timed to their end, however late that is.
                goals = [len(student.waits) + student.is_waiting for student in self.students]
                while any(len(one.waits) < goal for one, goal in zip(self.students, goals, strict=True)):  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                for task in tasks:
                    task.cancel()

    def waits(self, start: float, end: float) -> np.ndarray:
        """In milliseconds, for the answers given in this span."""
        timed = itertools.chain.from_iterable(student.waits for student in self.students)
        return 1000 * np.array([wait for at, wait in timed if start <= at < end])


async def span_of(seconds: float) -> tuple[float, float]:
    start = time.perf_counter()
    await asyncio.sleep(seconds)
    return start, time.perf_counter()


def percentiles(waits: np.ndarray, *shares: float) -> list[str]:
    return [f"{value:.1f}" for value in np.percentile(waits, shares)]
