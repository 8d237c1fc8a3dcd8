"""`mitate backup`"""

import asyncio
import itertools
import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.store import open_store
from bot.store.backup import is_empty, save_backup
from bot.store.durability import RESTORING
from config.catalogue import plain
from config.errors import InputError, fault
from config.settings import load_settings
from mitate.terminal import terminal_language

app = typer.Typer()


def new_dated_file(folder: Path, stem: str) -> Path:
    """Numbered if need be, since two backups can be made within a second."""
    dated = f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{dated}{f'-{number}' if number > 1 else ''}.backup" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


@app.command()
def backup(
    file: Annotated[
        str, typer.Argument(help="A file, or a folder in which to make one named by the date.")
    ] = ".",
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it exists.")] = False,
) -> None:
    """Write the whole store, as it is at one moment, to one file. The bot can keep running."""
    path = Path(file)
    # `Path` drops the slash that says that a folder is meant.
    if path.is_dir() or file.endswith(("/", os.sep)):
        path = new_dated_file(path, "mitate")
    if not path.parent.is_dir():
        raise InputError(fault("operations.no_folder", source=str(path.parent)))
    if path.exists() and not replace:
        raise InputError(fault("operations.backup_exists", source=str(path)))
    asyncio.run(_back_up(path))


async def _back_up(path: Path) -> None:
    async with await open_store(load_settings()) as store:
        if await is_empty(store):
            raise InputError(fault("operations.store_empty", store=store.name))
        if await store.read([RESTORING]) != [None]:
            raise InputError(fault("runtime.half_restored"))
        count = await save_backup(store, path)
    print(plain(terminal_language(), "operations.backed_up", count=count, store=store.name, file=path))
