"""`mitate init`"""

import asyncio
import os
import re
import sys
from functools import partial
from pathlib import Path

import segno
import typer
from dotenv import set_key
from pydantic import SecretStr

from bot.channels.telegram.client import Client, connect
from bot.channels.telegram.introduction import Introduction
from config.catalogue import plain
from config.errors import InputError, fault
from config.settings import Settings, load_settings
from mitate.terminal import terminal_language

app = typer.Typer()

_ENV = Path(".env")
_TOKEN = re.compile(r"\d{5,}:[A-Za-z0-9_-]{30,}")
_TRIES = 3


def _text(key: str, /, **values: object) -> str:
    return plain(terminal_language(), f"setup.{key}", **values)


@app.command()
def init() -> None:
    """Set up the bot's token and make yourself its instructor. Writes .env in this folder."""
    settings = load_settings()
    if not (settings.telegram_bot_token and _keeps_token(settings)):
        settings = _ask_token(settings)
    known = settings.mitate_instructors
    if not known or typer.confirm(_text("add_instructor", ids=", ".join(known)), default=False):
        person = asyncio.run(_meet(settings)) or _ask_id()
        if person and person not in known:
            _save("MITATE_INSTRUCTORS", ",".join((*known, person)))
    print(_text("done", file=_ENV.resolve()))


async def _username(settings: Settings) -> str:
    async with connect(settings) as client:
        return client.username


def _keeps_token(settings: Settings) -> bool:
    try:
        username = asyncio.run(_username(settings))
    except InputError as error:
        # A network that is down is no reason to make a new bot.
        if error.faults[0].key != "runtime.bad_token":
            raise
        print(error.describe(terminal_language()))
        return False
    return typer.confirm(_text("keep_token", bot=username), default=True)


def _ask_token(settings: Settings) -> Settings:
    print(_text("botfather"))
    for _ in range(_TRIES):
        # People paste the line around the token too.
        found = _TOKEN.search(typer.prompt(_text("token_prompt"), hide_input=sys.stdin.isatty()))
        if found is None:
            print(_text("not_a_token"))
            continue
        chosen = settings.model_copy(update={"telegram_bot_token": SecretStr(found[0])})
        try:
            print(_text("token_works", bot=asyncio.run(_username(chosen))))
        except InputError as error:
            print(error.describe(terminal_language()))
        else:
            _save("TELEGRAM_BOT_TOKEN", found[0])
            return chosen
    raise InputError(fault("setup.gave_up"))


def _invite(client: Client, code: str) -> None:
    link = f"https://t.me/{client.username}?start={code}"
    print(_text("open_link", link=link), flush=True)
    if sys.stdout.isatty():
        segno.make(link).terminal(compact=True)


async def _meet(settings: Settings) -> str | None:
    async with connect(settings) as client:
        introduction = Introduction(client)
        user = await introduction.wait(partial(_invite, client))
        if user is None:
            return None
        await introduction.greet(user, _text("greeting"))
    print(_text("met", name=user.full_name, id=user.id))
    return str(user.id)


def _ask_id() -> str:
    print(_text("not_met"))
    while True:
        typed: str = typer.prompt(_text("id_prompt"), default="", show_default=False).strip()
        if re.fullmatch("[0-9]*", typed):
            return typed
        print(_text("not_an_id"))


def _save(name: str, value: str) -> None:
    _ENV.touch(mode=0o600)
    _ENV.chmod(0o600)
    # Notepad may have left a byte-order mark, which would hide the first line's name.
    _ENV.write_text(_ENV.read_text("utf-8-sig"), "utf-8")
    set_key(_ENV.resolve(), name, value, quote_mode="never")
    if os.environ.get(name) not in (None, "", value):
        print(_text("overridden", name=name))
