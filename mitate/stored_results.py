"""What `mitate export` and `mitate report` share: finding a test in the store, and writing its files."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.conversation.publishing import served_id
from bot.conversation.voice import Voice
from bot.jobs.results.delivery import file_stem
from bot.jobs.results.gathering import gather_to_show
from bot.jobs.workshop import Workshop
from bot.records.listings import ALL_TESTS, Listing
from bot.records.people import Class
from bot.reports.cohort import Cohort
from bot.reports.disclosure import LEAST_GROUP
from bot.runtime.site import load_site
from bot.runtime.transactions import Transactor
from bot.store import open_store
from config.catalogue import Language
from config.errors import InputError, fault
from config.settings import load_settings
from config.text import fold
from mitate.options import refuse_overwriting
from mitate.terminal import terminal_language

StoredTest = Annotated[
    str | None, typer.Argument(help="A test's id or title. Leave it out to list the tests.")
]
OutputLanguage = Annotated[Language | None, typer.Option(help="Of the headings; the terminal's by default.")]
Make = Callable[[Cohort, Voice, str], dict[str, bytes]]


def write_results(
    command: str,
    test: str | None,
    out: Path | None,
    language: Language | None,
    suffixes: tuple[str, ...],
    make: Make,
) -> None:
    """`make` takes the suffix, and returns each file under the ending of its name."""
    voice = Voice(language or terminal_language())
    if out and out.suffix[1:].lower() not in suffixes:
        raise InputError(
            fault("results.bad_suffix", source=str(out), suffixes=" / ".join(f".{one}" for one in suffixes))
        )
    refuse_overwriting(out)
    if (cohort := asyncio.run(_read(command, test, voice))) is None:
        return
    if cohort.pooled and not cohort.disclosed:
        raise InputError(fault("results.too_few", least=LEAST_GROUP))
    stem = f"{file_stem(cohort.title(voice.language))}-{voice.plain(f'results.file_{command}')}"
    out = out or Path(f"{stem}.{suffixes[0]}")
    for place, (ending, content) in enumerate(make(cohort, voice, out.suffix[1:].lower()).items()):
        path = out.with_name(out.stem + ending) if place else out
        path.write_bytes(content)
        print(voice.plain("results.wrote", file=path))


async def _read(command: str, test: str | None, voice: Voice) -> Cohort | None:
    settings = load_settings()
    async with await open_store(settings) as store:
        workshop = Workshop(Transactor(store, await load_site(store, settings)), settings)
        if not (listings := await workshop.records(Listing, ALL_TESTS)):
            raise InputError(fault("results.no_tests", store=store.name))
        if test is None:
            await _list(workshop, listings, voice)
            print(voice.plain("results.name_a_test", command=command))
            return None
        ids = {test, served_id(test), served_id(Path(test).stem)}
        named = [one for one in listings if one.id in ids] or [
            one for one in listings if fold(one.title) == fold(test)
        ]
        if len(named) > 1:
            raise InputError(
                fault("results.ambiguous_test", test=test, ids=", ".join(one.id for one in named))
            )
        cohort = await gather_to_show(workshop, named[0].id, exporting=command == "export") if named else None
        if cohort is None:
            raise InputError(fault("results.unknown_test", test=test, command=command))
        return cohort


async def _list(workshop: Workshop, listings: list[Listing], voice: Voice) -> None:
    table = Table(*(voice.plain(f"results.column_{name}") for name in ("id", "title", "class")), box=None)
    table.columns[0].no_wrap = True
    for listing in sorted(listings, key=lambda one: (one.class_id or "", one.title)):
        group = await workshop.get(Class, listing.class_id) if listing.class_id else None
        table.add_row(*map(Text, (listing.id, listing.title, group.name if group else "")))
    Console().print(table)
