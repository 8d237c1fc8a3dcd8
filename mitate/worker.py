"""`mitate worker`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def worker(
    attached: Annotated[bool, typer.Option("--attached", hidden=True)] = False,
) -> None:
    """Run jobs: scoring, solving, reports. `mitate serve` starts one itself unless given --no-worker."""
    from bot.runtime.lifecycle import give_way, run_service

    give_way()

    from bot.jobs.service import work
    from bot.runtime.logs import start_logging
    from config.settings import load_settings

    settings = load_settings()
    start_logging(settings)
    run_service(work(settings, attached=attached), seconds_to_stop=4, attached=attached)
