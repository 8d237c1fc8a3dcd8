"""Prints the bot's messages, with numbered buttons, and saves its attachments."""

import itertools
import os
import re
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from bot.channels.markup import parse
from bot.channels.terminal.keyboard import is_interactive
from bot.conversation.effects import Attachment, Button
from bot.conversation.events import Tap
from bot.runtime.channel import Parcel, Undeliverable
from config.catalogue import Language, plain

PERSON = "terminal"

_STYLES = {"b": ("\x1b[1m", "\x1b[22m"), "i": ("\x1b[3m", "\x1b[23m")}
# A test file must not be able to move the cursor or retitle the window.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def _printable(text: str) -> str:
    """Of the same length, so that spans keep their places."""
    return _CONTROLS.sub(" ", text)


def render(html: str, *, styled: bool) -> str:
    message = parse(html)
    characters = [*_printable(message.text), ""]
    for tag, start, end in message.spans:
        if tag == "blockquote":
            characters[start:end] = [one.replace("\n", "\n│ ") for one in characters[start:end]]
            characters[start] = "│ " + characters[start]
        elif styled and tag in _STYLES:
            characters[start] = _STYLES[tag][0] + characters[start]
            characters[end - 1] += _STYLES[tag][1]
    return "".join(characters)


class Screen:
    def __init__(
        self, folder: Path, language: Language, number_could_answer: Callable[[int], Awaitable[bool]]
    ) -> None:
        self.language = language
        self._folder = folder
        self._number_could_answer = number_could_answer
        self._message_ids = itertools.count(1)
        self._buttons: list[Tap] = []
        self._numbering_ended = False

    def note(self, key: str, /, **values: object) -> None:
        """A remark of the terminal's own, not the bot's."""
        self._print(f"({plain(self.language, f'terminal.{key}', **values)})")

    def button(self, number: int) -> Tap | None:
        return self._buttons[number - 1] if 1 <= number <= len(self._buttons) else None

    async def number_could_answer(self) -> bool:
        return await self._number_could_answer(len(self._buttons))

    def heard_line(self) -> None:
        """The next buttons are numbered from 1. Until there are any, those on screen still work."""
        self._numbering_ended = True

    async def send(self, parcel: Parcel) -> None:
        if parcel.to != PERSON:
            raise Undeliverable
        message = parcel.message
        parts = [self._text(message.html)]
        if message.attachment:
            parts.append(self._attachment(message.attachment, await parcel.content()))
        if message.buttons:
            parts.append(await self._number(message.buttons, parcel.replaces or next(self._message_ids)))
        self._print("\n".join(filter(None, parts)))

    async def toast(self, tap_id: str, text: str) -> None:
        if text:
            self._print(f"({_printable(text)})")

    def _text(self, html: str) -> str:
        if not is_interactive():
            return render(html, styled=False)
        # Only a person needs lines broken between words, and a pipe need not wait for this import.
        from rich.console import Console
        from rich.text import Text

        console = Console(force_terminal=True, legacy_windows=False)
        with console.capture() as wrapped:
            console.print(Text.from_ansi(render(html, styled=True)), end="")
        return wrapped.get()

    def _print(self, text: str) -> None:
        try:
            print(text, end="\n\n", flush=True)
        except BrokenPipeError:
            # The reader, such as `head`, has gone. Any lesser exception would be blamed on the message.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(1) from None

    async def _number(self, rows: tuple[tuple[Button, ...], ...], message_id: int) -> str:
        if self._numbering_ended:
            self._buttons, self._numbering_ended = [], False
        marked = await self._number_could_answer(len(self._buttons) + sum(map(len, rows)))
        mark = "#" if marked else ""
        lines = []
        for row in rows:
            first = len(self._buttons) + 1
            self._buttons += [Tap(data=button.data, message_id=message_id) for button in row]
            labels = (f"[{mark}{number}] {_printable(one.label)}" for number, one in enumerate(row, first))
            lines.append("  " + "   ".join(labels))
        if marked:
            lines.append(f"  ({plain(self.language, 'terminal.marked')})")
        return "\n".join(lines)

    def _attachment(self, attachment: Attachment, content: bytes | None) -> str:
        if attachment.remote or content is None:
            return f"📎 {_printable(attachment.remote or attachment.name)}"
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = Path(_UNFIT_FOR_A_NAME.sub("_", attachment.name).strip(". ") or attachment.media)
        path = self._folder / name
        # A file of the same name may be one that the person has since filled in.
        for copy in itertools.count(2):
            if not path.exists() or path.read_bytes() == content:
                break
            path = self._folder / f"{name.stem} ({copy}){name.suffix}"
        path.write_bytes(content)
        return f"📎 {path}"
