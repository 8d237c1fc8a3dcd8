"""A whole store as one file, which either kind of store can load.

The file is gzip. After a line that names the format, each write is a line of JSON, `[key, size, ranks]`,
followed by that many bytes. A size of null deletes the key, and a later write wins.
"""

import gzip
import json
import os
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bot.conversation.effects import Write
from bot.store.base import FORMAT, Commit, Store
from bot.store.durability import RESTORING
from config.errors import InputError, fault

_HEADING = b"mitate backup, format %d\n"
_END = b"end\n"
_ENTRY = TypeAdapter(tuple[str, int | None, dict[str, float]])
_BATCH_WRITES = 500
_BATCH_BYTES = 4 * 2**20


async def is_empty(store: Store) -> bool:
    async for _ in store.dump():
        return False
    return True


async def save_backup(store: Store, path: Path) -> int:
    """Returns the number of records. The file appears whole or not at all, readable by its owner alone."""
    keys: set[str] = set()
    descriptor, unfinished = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed:
                packed.write(_HEADING % FORMAT)
                async for write in store.dump():
                    size = None if write.value is None else len(write.value)
                    line = json.dumps([write.key, size, write.listed])
                    packed.write(b"%b\n%b" % (line.encode(), write.value or b""))
                    (keys.discard if size is None else keys.add)(write.key)
                packed.write(_END)
            file.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)  # noqa: ASYNC240
    finally:
        Path(unfinished).unlink(missing_ok=True)  # noqa: ASYNC240
    return len(keys)


def read_backup(path: Path) -> Iterator[Write]:
    """Damage may come to light only at the end, so read a file through before trusting any of it."""
    with gzip.open(path) as packed:
        try:
            heading = re.fullmatch(_HEADING.replace(b"%d", rb"(\d+)"), packed.readline(100))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            heading = None
        if heading is None:
            raise InputError(fault("operations.not_a_backup", source=str(path)))
        if (found := int(heading[1])) != FORMAT:
            raise InputError(fault("operations.backup_format", source=str(path), found=found, known=FORMAT))
        try:
            while (line := packed.readline()) != _END:
                key, size, listed = _ENTRY.validate_json(line)
                yield Write(key, None if size is None else packed.read(size), listed)
            # Reaching the end is what makes gzip compare its checksum.
            packed.read()
        except (gzip.BadGzipFile, EOFError, zlib.error, ValidationError):
            raise InputError(fault("operations.backup_damaged", source=str(path))) from None


def count_records(path: Path) -> int:
    """Reads the whole file, and so checks it."""
    present = {write.key: write.value is not None for write in read_backup(path)}
    return sum(present.values())


async def load_backup(store: Store, path: Path) -> None:
    """Make the store hold what the file holds, and nothing else."""
    await store.commit(Commit([Write(RESTORING, b"")]))
    old = [write.key async for write in store.dump() if write.key != RESTORING]
    await _commit_all(store, (Write(key, None) for key in old))
    await _commit_all(store, read_backup(path))
    await store.commit(Commit([Write(RESTORING, None)]))
    await store.scrub()
    await store.sync()


async def _commit_all(store: Store, writes: Iterable[Write]) -> None:
    batch: list[Write] = []
    size = 0
    for write in writes:
        batch.append(write)
        size += len(write.value or b"")
        if len(batch) == _BATCH_WRITES or size > _BATCH_BYTES:
            await store.commit(Commit(batch))
            batch, size = [], 0
    await store.commit(Commit(batch))
