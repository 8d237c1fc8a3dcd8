"""`mitate doctor`"""

import asyncio
import shutil
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import typer
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from bot.channels.telegram.client import connect, named_faults
from bot.runtime.health import health
from bot.runtime.presence import is_serving
from bot.store import open_store
from bot.store.durability import risks
from config.errors import Fault, InputError, fault
from config.limits import MEGABYTE
from config.settings import Settings, load_settings
from mitate.terminal import terminal_language
from scoring.encoder import DEFAULT_ENCODER

app = typer.Typer()

_MARKS = {"fine": ("✓", "green"), "warning": ("!", "yellow"), "broken": ("✗", "red")}
_LEAST_FREE_BYTES = 500 * MEGABYTE
# How long each queue's oldest entry may have waited before something is probably not running.
_PATIENCE = {"inbox": 30, "outbox": 120, "bulk": 3600, "quick_jobs": 300, "long_jobs": 3600}


class Finding(NamedTuple):
    verdict: Literal["fine", "warning", "broken"]
    what: Fault


@app.command()
def doctor() -> None:
    """Check the settings, Telegram, the store and the queues. Exits 1 if anything is broken."""
    if not asyncio.run(_examine(load_settings())):
        raise typer.Exit(1)


async def _examine(settings: Settings) -> bool:
    healthy = True
    for check in (_settings, _telegram, _store, _encoder):
        findings = []
        try:
            async for finding in check(settings):
                findings.append(finding)
        except InputError as error:
            findings += [Finding("broken", found) for found in error.faults]
        except OSError as error:
            findings.append(Finding("broken", fault("doctor.os_error", cause=str(error))))
        for verdict, what in findings:
            mark, colour = _MARKS[verdict]
            typer.echo(f"{typer.style(mark, fg=colour)} {what.describe(terminal_language())}")
            healthy &= verdict != "broken"
    return healthy


def _others_can_read(path: Path) -> bool:
    # Windows reports the same mode for every file.
    return path.exists() and not path.resolve().drive and bool(path.stat().st_mode & 0o044)


async def _settings(settings: Settings) -> AsyncIterator[Finding]:
    if settings.mitate_instructors:
        yield Finding("fine", fault("doctor.instructors", ids=", ".join(settings.mitate_instructors)))
    else:
        yield Finding("warning", fault("doctor.no_instructors"))
    if _others_can_read(Path(".env")):
        yield Finding("warning", fault("doctor.env_readable"))


async def _telegram(settings: Settings) -> AsyncIterator[Finding]:
    async with connect(settings) as client:
        yield Finding("fine", fault("doctor.token", bot=client.username))
        with named_faults(settings):
            info = await client.get_webhook_info()
    if info.url and not settings.mitate_webhook_url:
        yield Finding("broken", fault("runtime.webhook_in_use", host=urlsplit(info.url).hostname or ""))
    elif settings.mitate_webhook_url and info.url != settings.mitate_webhook_url:
        yield Finding("warning", fault("doctor.webhook_unset"))
    elif info.pending_update_count and info.last_error_message:
        yield Finding("broken", fault("doctor.webhook_failing", cause=info.last_error_message))
    if info.pending_update_count:
        yield Finding("warning", fault("doctor.undelivered", count=info.pending_update_count))


async def _store(settings: Settings) -> AsyncIterator[Finding]:
    async with await open_store(settings) as store:
        yield Finding("fine", fault("doctor.store", store=store.name))
        refusals, warnings = await risks(store, settings)
        report, serving, server = await health(store), await is_serving(store), await store.configuration()
    for refusal in refusals:
        yield Finding("broken", refusal)
    for warning in warnings:
        yield Finding("warning", warning)
    if not settings.redis_url:
        if (free := shutil.disk_usage(Path(store.name).parent).free) < _LEAST_FREE_BYTES:
            yield Finding("warning", fault("doctor.disk_low", megabytes=free // MEGABYTE))
    elif (most := int(server.get("maxmemory", 0))) and (used := int(server["used_memory"])) > 0.8 * most:
        yield Finding("warning", fault("doctor.redis_full", percent=100 * used // most))
    yield Finding("fine", fault("doctor.serving")) if serving else Finding("warning", fault("doctor.stopped"))
    late = {name: queue for name, queue in report["queues"].items() if queue["age_seconds"] > _PATIENCE[name]}
    for name, queue in late.items():
        key = "doctor.jobs_late" if name.endswith("jobs") else "doctor.queue_late"
        found = fault(key, queue=name, count=queue["depth"], seconds=round(queue["age_seconds"]))
        yield Finding("broken" if serving else "warning", found)
    if not late:
        yield Finding("fine", fault("doctor.queues"))
    if report["set_aside"]:
        yield Finding("warning", fault("doctor.set_aside", count=report["set_aside"]))


def _is_here(encoder: str) -> bool:
    try:
        return Path(encoder).is_dir() or isinstance(try_to_load_from_cache(encoder, "config.json"), str)
    except HFValidationError:
        raise InputError(fault("doctor.encoder_unknown", name=encoder)) from None


async def _encoder(settings: Settings) -> AsyncIterator[Finding]:
    name = settings.mitate_encoder or DEFAULT_ENCODER
    if _is_here(name):
        yield Finding("fine", fault("doctor.encoder", name=name))
    else:
        yield Finding("warning", fault("doctor.encoder_absent", name=name))
