"""Files that the terminal's person sends. A file's id is its path."""

import asyncio
import mimetypes
from pathlib import Path
from typing import Literal

from bot.conversation.events import Upload
from config.errors import InputError, fault
from config.limits import MEGABYTE

_MEDIA: dict[str, Literal["photo", "audio"]] = {"image": "photo", "audio": "audio"}


def upload(typed: str) -> Upload:
    if not typed:
        raise InputError(fault("terminal.which_file"))
    # A file dragged into a terminal arrives in quotes, or with its spaces escaped.
    path = Path(typed.strip("\"'").replace("\\ ", " ")).expanduser()
    try:
        size = _size(path)
    except OSError as error:
        raise _unreadable(path, error) from None
    media = _MEDIA.get((mimetypes.guess_type(path.name)[0] or "").partition("/")[0], "document")
    return Upload(media=media, file_id=str(path.resolve()), name=path.name, size=size)


class LocalFiles:
    async def download(self, file_id: str, limit: int) -> bytes:
        path = Path(file_id)
        try:
            if _size(path) > limit:
                raise InputError(fault("runtime.file_too_large", megabytes=f"{limit / MEGABYTE:g}"))
            return await asyncio.to_thread(path.read_bytes)
        except OSError as error:
            raise _unreadable(path, error) from None


def _size(path: Path) -> int:
    if not path.is_file():
        raise InputError(fault("terminal.no_such_file", source=str(path)))
    return path.stat().st_size


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(fault("terminal.unreadable", source=str(path), cause=error.strerror or str(error)))
