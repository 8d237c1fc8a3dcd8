"""A worker process that lives as long as this one."""

import asyncio
import logging
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import IO

log = logging.getLogger(__name__)

# -P: a folder named bot or config in the working directory must not shadow ours.
_COMMAND = (sys.executable, "-P", "-m", "mitate")
_LONGEST_PAUSE_SECONDS = 30


@asynccontextmanager
async def child_worker(
    arguments: Sequence[str] = ("worker", "--attached"), output: IO[bytes] | None = None
) -> AsyncIterator[None]:
    """Start `mitate ARGUMENTS`, and again whenever it ends."""
    supervisor = asyncio.create_task(_supervise(arguments, output))
    try:
        yield
    finally:
        supervisor.cancel()
        await asyncio.wait([supervisor])


async def _supervise(arguments: Sequence[str], output: IO[bytes] | None) -> None:
    pause = 0.5
    while True:
        began = time.monotonic()
        try:
            status = await _run(arguments, output)
        except OSError as error:
            log.warning("The worker could not be started: %s", error)
        else:
            # Not a fault: Ctrl-C reaches the worker too, a moment before this process stops.
            log.log(logging.WARNING if status else logging.DEBUG, "The worker ended with status %s", status)
        pause = 1 if time.monotonic() - began > 10 else min(2 * pause, _LONGEST_PAUSE_SECONDS)
        await asyncio.sleep(pause)


async def _run(arguments: Sequence[str], output: IO[bytes] | None) -> int:
    worker = await asyncio.create_subprocess_exec(
        *_COMMAND, *arguments, stdin=subprocess.PIPE, stdout=output, stderr=output
    )
    assert worker.stdin is not None
    try:
        return await worker.wait()
    finally:
        worker.stdin.close()
        try:
            await asyncio.wait_for(worker.wait(), timeout=6)
        except TimeoutError:
            worker.kill()
