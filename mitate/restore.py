"""`mitate restore`"""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.runtime.presence import is_serving
from bot.store import open_store
from bot.store.backup import count_records, is_empty, load_backup, save_backup
from bot.store.durability import RESTORING
from config.catalogue import plain
from config.errors import InputError, fault
from config.settings import load_settings
from mitate.backup import new_dated_file
from mitate.terminal import terminal_language

app = typer.Typer()


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `mitate backup`.", exists=True, dir_okay=False)],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what the store holds, after backing that up.")
    ] = False,
) -> None:
    """Load a backup into the store that the settings name, SQLite or Redis. Stop the bot first."""
    asyncio.run(_restore(file, count_records(file), replace))


async def _restore(file: Path, count: int, replace: bool) -> None:
    language = terminal_language()
    async with await open_store(load_settings()) as store:
        if await is_serving(store):
            raise InputError(fault("operations.bot_running", store=store.name))
        # What an interrupted restore left behind is nobody's data.
        if not await is_empty(store) and await store.read([RESTORING]) == [None]:
            if not replace:
                raise InputError(fault("operations.store_in_use", store=store.name))
            kept = new_dated_file(Path(), "mitate-replaced")
            await save_backup(store, kept)
            print(plain(language, "operations.kept_old", file=kept))
        await load_backup(store, file)
    print(plain(language, "operations.restored", count=count, store=store.name))
