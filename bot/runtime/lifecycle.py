"""Starting and stopping a long-running process, in ways that Windows also has."""

import asyncio
import ctypes
import logging
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from config.errors import InputError

log = logging.getLogger(__name__)


def run_service(main: Coroutine[Any, Any, None], *, seconds_to_stop: float, attached: bool = False) -> None:
    """Run until a signal cancels `main`. Hosts may signal more than once, so only the first one counts.

    The process is ended if it has not stopped in time, which is as safe as any crash. With `attached`,
    the end of standard input is a signal too: that comes however the parent process ends.
    """

    async def service() -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(_log_loop_error)
        task = asyncio.create_task(main)
        first = threading.Lock()

        def stop(*_: object) -> None:
            if first.acquire(blocking=False):
                deadline = threading.Timer(seconds_to_stop, os._exit, [0])
                deadline.daemon = True
                deadline.start()
                if not loop.is_closed():
                    loop.call_soon_threadsafe(task.cancel)

        for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
            if number := getattr(signal, name, None):
                signal.signal(number, stop)
        if attached:
            _on_end_of_input(stop)
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    try:
        asyncio.run(service())
    except (InputError, OSError):
        raise
    except Exception:
        # Python's own traceback would print the exception's text, which may be somebody's answer.
        log.exception("Stopped by a fault")
        sys.exit(1)


async def run_gracefully(work: Coroutine[Any, Any, None], wind_down: Callable[[], Awaitable[None]]) -> None:
    """When cancelled, let `work` go on until `wind_down` returns."""
    task = asyncio.create_task(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await wind_down()
        task.cancel()
        await asyncio.wait([task])
        raise


def give_way() -> None:
    """Lower this process's priority, so that the chat stays quick beside it. Call it before any thread."""
    if sys.platform == "win32":
        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)
    # A commit must win the GIL back from a busy job after each statement, and holds SQLite's lock meanwhile.
    sys.setswitchinterval(0.0002)


def _log_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    log.error("A background task failed", exc_info=context.get("exception"))


def _on_end_of_input(then: Callable[[], None]) -> None:
    # Moved off descriptor 0: on Windows, a blocked read there hangs any library that inspects it on loading.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        then()

    threading.Thread(target=watch, daemon=True).start()
