"""Lines typed at a terminal or piped into it, and the events that they mean."""

import asyncio
import contextlib
import os
import re
import sys
import threading
import time
import unicodedata
from collections.abc import AsyncGenerator, Callable

from bot.channels.terminal.files import upload
from bot.conversation.events import Command, Happening, Tap, Text
from config.errors import InputError, fault

_COMMAND = re.compile(r"/(\w+)(?:\s+(.*))?", re.DOTALL)
_BUTTON = re.compile(r"(#?)([0-9]{1,3})")


def understand(line: str, button: Callable[[int], Tap | None], *, number_could_answer: bool) -> Happening:
    """`#2` is always a button and `=2` always text. A bare `2` is a button unless it could be an answer."""
    if command := _COMMAND.fullmatch(line):
        name, argument = command[1].lower(), command[2] or ""
        return upload(argument) if name == "file" else Command(name=name, argument=argument)
    # A Japanese keyboard gives full-width digits.
    if (number := _BUTTON.fullmatch(unicodedata.normalize("NFKC", line))) and (
        number[1] or not number_could_answer
    ):
        if tap := button(int(number[2])):
            return tap
        if number[1]:
            raise InputError(fault("terminal.no_such_button", number=number[2]))
    text = line[1:] if re.fullmatch(r"=\d+", line) else line
    # A draft's parts are kept in the order of their ids, which must therefore rise from one run to the next.
    return Text(text=text, message_id=time.time_ns() // 1000)


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


async def typed_lines() -> AsyncGenerator[str, None]:
    """With line editing. A paste of any length is one message, and messages print above the prompt."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.patch_stdout import patch_stdout

    session: PromptSession[str] = PromptSession("> ")
    while True:
        with patch_stdout(raw=True):
            try:
                line = await session.prompt_async()
            except EOFError:
                return
            except KeyboardInterrupt:
                line = "/quit"
        print()
        yield line.strip()


async def piped_lines() -> AsyncGenerator[str, None]:
    """Each line is echoed when its turn comes, so that the output reads as a conversation."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        # A stream of its own: Python cannot exit while a thread is blocked inside sys.stdin.
        with contextlib.suppress(RuntimeError):  # The conversation has ended, and its loop with it.
            with os.fdopen(os.dup(0), encoding="utf-8-sig", errors="replace") as stream:
                for line in stream:
                    loop.call_soon_threadsafe(lines.put_nowait, line.strip())
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        if line:
            print(f"> {line}", end="\n\n", flush=True)
        yield line
