"""`mitate chat`"""

import asyncio
import math
from pathlib import Path
from typing import Annotated

import typer

from mitate.options import Cost, MaxQuestions, MeanQuestions, Questions, Seed, with_length
from mitate.terminal import terminal_language

app = typer.Typer()


@app.command()
def chat(
    test: Annotated[
        str | None, typer.Argument(help="A bundled name or a file. With none, a menu of the bundled tests.")
    ] = None,
    questions: Questions = None,
    max_questions: MaxQuestions = None,
    cost: Cost = None,
    mean_questions: MeanQuestions = None,
    seed: Seed = None,
    temporary: Annotated[
        bool, typer.Option("--temporary", help="Start with no history, and keep none.")
    ] = False,
    jobs_of: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Hold the bot's conversation here, with no token. Press buttons by number, or pipe lines in."""
    if jobs_of:
        _be_the_worker(jobs_of)
        return

    from bot.channels.terminal import service
    from bot.runtime.logs import start_logging
    from bot.runtime.served import load_served
    from config.settings import load_settings

    settings = load_settings()
    start_logging(settings, quiet=True)
    served = load_served(
        [test] if test else [], lambda exam: with_length(exam, questions, max_questions, cost, mean_questions)
    )
    language = terminal_language()
    asyncio.run(service.chat(settings, served, language, named=bool(test), seed=seed, temporary=temporary))


def _be_the_worker(folder: Path) -> None:
    from bot.runtime.lifecycle import give_way, run_service

    give_way()

    from bot.channels.terminal.files import LocalFiles
    from bot.channels.terminal.service import own_settings
    from bot.jobs.worker import Worker
    from bot.runtime.logs import start_logging
    from bot.store import open_store
    from config.settings import load_settings

    settings = own_settings(load_settings(), folder)
    start_logging(settings)

    async def work() -> None:
        async with await open_store(settings) as store:
            store.patience = math.inf
            await Worker(store, settings, LocalFiles()).run()

    # A job that is cut off runs again next time, so the person need not wait for it.
    run_service(work(), seconds_to_stop=0.5, attached=True)
