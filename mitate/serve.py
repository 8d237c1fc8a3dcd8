"""`mitate serve`."""

from typing import Annotated

import typer

from mitate.options import Cost, MaxQuestions, MeanQuestions, Questions, Seed, with_length

app = typer.Typer()


@app.command()
def serve(
    tests: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEST]...", help="Bundled names or files. With none, every bundled test."),
    ] = None,
    worker: Annotated[
        bool, typer.Option(help="Start a worker. Use --no-worker when `mitate worker` runs elsewhere.")
    ] = True,
    take_over: Annotated[
        bool, typer.Option("--take-over", help="Poll even though that deletes the bot's webhook.")
    ] = False,
    adopt_store: Annotated[
        bool, typer.Option("--adopt-store", help="Carry on with the data of a bot that this one replaces.")
    ] = False,
    questions: Questions = None,
    max_questions: MaxQuestions = None,
    cost: Cost = None,
    mean_questions: MeanQuestions = None,
    seed: Seed = None,
) -> None:
    """Run the Telegram bot: by polling, or by a webhook on PORT when MITATE_WEBHOOK_URL is set."""
    from bot.channels.telegram import service
    from bot.runtime.lifecycle import run_service
    from bot.runtime.logs import start_logging
    from bot.runtime.served import load_served
    from config.settings import load_settings

    settings = load_settings()
    start_logging(settings)
    served = load_served(
        tests or [], lambda exam: with_length(exam, questions, max_questions, cost, mean_questions)
    )
    main = service.serve(
        settings, served, own_worker=worker, take_over=take_over, adopt_store=adopt_store, seed=seed
    )
    run_service(main, seconds_to_stop=15)
