"""The tests that a command line names, from their files into the store."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.conversation.context import Site
from bot.conversation.ledger import Ledger
from bot.conversation.publishing import is_ready, publish_served
from bot.runtime.site import save_site
from bot.runtime.transactions import Transactor, transact
from bot.store import Store
from config.errors import InputError, fault
from config.exam import Exam
from config.planning import worth_waiting_for
from config.readers import bundled_names, load_exam

log = logging.getLogger(__name__)

PLAN_SECONDS = 20


class Served(NamedTuple):
    name: str
    exam: Exam
    media: Mapping[str, bytes]
    awaited: bool
    """Its first question waits for its plan."""


def load_served(tests: Sequence[str], with_length: Callable[[Exam], Exam]) -> list[Served]:
    """Bundled names or files; with none, every bundled test. `with_length` is applied to those with items."""
    served: dict[str, Served] = {}
    for test in dict.fromkeys(tests or bundled_names()):
        reading = load_exam(test)
        if (name := Path(test).stem) in served:
            raise InputError(fault("runtime.same_name", name=name))
        for skipped in reading.skipped:
            log.warning("Left out: %s", skipped.describe())
        try:
            exam = with_length(reading.exam) if reading.exam.items else reading.exam
        except InputError as error:
            raise InputError(*(found.model_copy(update={"source": test}) for found in error.faults)) from None
        awaited = test not in bundled_names() and worth_waiting_for(exam)
        served[name] = Served(name, exam, reading.media, awaited)
    return list(served.values())


async def publish(store: Store, site: Site, tests: Sequence[Served]) -> None:
    await save_site(store, site)
    for name, exam, media, _ in tests:
        await transact(store, site, partial(publish_served, name=name, exam=exam, media=media))


async def wait_for_plans(store: Store, site: Site, tests: Sequence[Served]) -> None:
    """For a while only: a test can be taken without its plan, choosing one question ahead."""
    transactor = Transactor(store, site)

    def all_ready(ledger: Ledger) -> bool:
        return all(is_ready(ledger, test.name) for test in tests if test.awaited)

    if await transactor.transact(all_ready):
        return
    log.info("Solving the tests before the first question")
    with suppress(TimeoutError):
        async with asyncio.timeout(PLAN_SECONDS):
            while not await transactor.transact(all_ready):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            return
    log.info("Starting without waiting longer; each plan is used as soon as it is ready")
