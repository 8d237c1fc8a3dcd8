"""The embedded store: one SQLite file, shared by the processes of one machine.

Statements run on the event loop. Each takes microseconds, and a thread would have to win the GIL back
after every one of them. The loop waits neither for the disk, which `sync` and `scrub` do in threads,
nor for another process's lock, which counts as an outage.
"""

import asyncio
import math
import os
import sqlite3
import time
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.conversation.effects import Write
from bot.store.base import FORMAT, LANE, NEXT, QUEUE, Claim, Commit, Listed, Store, StoreError, patient
from config.errors import fault

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS listings (
    key TEXT, name TEXT, rank REAL NOT NULL,
    claimed_at REAL NOT NULL DEFAULT 0, claims INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (key, name)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS ranks ON listings (name, rank, key);
CREATE TABLE IF NOT EXISTS sequence (id INTEGER PRIMARY KEY, last INTEGER NOT NULL);
INSERT OR IGNORE INTO sequence VALUES (1, 0);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# The automatic checkpoint is a backstop: `scrub` usually comes first.
_PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON", "wal_autocheckpoint = 25000")
_PASSING = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PROTOCOL}
_POLL_SECONDS = 0.025


@contextmanager
def folder_faults(folder: Path) -> Iterator[None]:
    """Turn what goes wrong in setting up the data folder into one line for the operator."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise StoreError(fault("runtime.data_folder", folder=str(folder), cause=cause)) from None


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._path = path
        self._db = sqlite3.connect(path, timeout=0, isolation_level=None)
        self._others_version = 0
        self._written = self._synced = 0
        self._syncing: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, path: Path) -> "SqliteStore":
        with folder_faults(path.parent):
            # SQLite gives its -wal and -shm files the mode of the database.
            if not path.exists():  # noqa: ASYNC240
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)  # noqa: ASYNC240
            store = cls(path)
            await store._prepare()
        return store

    @patient
    async def _prepare(self) -> None:
        for pragma in _PRAGMAS:
            self._db.execute(f"PRAGMA {pragma}")
        if found := self._number("PRAGMA user_version"):
            self._check_format(found)
        else:
            with self._db:
                self._db.executescript(_SCHEMA)

    @patient
    async def read(self, keys: Sequence[str]) -> list[bytes | None]:
        with self._transaction("DEFERRED"):
            return [self._value(key) for key in keys]

    @patient
    async def keys(self, index: str) -> list[str]:
        return self._keys(index)

    @patient
    async def count(self, index: str) -> int:
        return self._number("SELECT count(*) FROM listings WHERE name = ?", index)

    @patient
    async def page(
        self, index: str, limit: int, *, after: float = -math.inf, until: float = math.inf
    ) -> list[Listed]:
        rows = self._db.execute(
            "SELECT key, rank, value FROM listings JOIN entries USING (key)"
            " WHERE name = ? AND rank > ? AND rank <= ? ORDER BY rank, key LIMIT ?",
            (index, after, until, limit),
        )
        return list(map(Listed._make, rows))

    @patient
    async def claim(self, lane: str, lease: float) -> Claim | None:
        now = time.time()
        # abs: a clock that was set back must not hold a dead worker's claims.
        row = self._db.execute(
            "SELECT key, rank, value, claims + 1 FROM listings JOIN entries USING (key)"
            " WHERE name = ? AND abs(? - claimed_at) >= ? ORDER BY rank, key LIMIT 1",
            (lane, now, lease),
        ).fetchone()
        if row is None:
            return None
        claim = Claim._make(row)
        won = self._db.execute(
            "UPDATE listings SET claimed_at = ?, claims = ? WHERE key = ? AND name = ? AND claims = ?",
            (now, claim.times, claim.key, lane, claim.times - 1),
        ).rowcount
        return claim if won else await self.claim(lane, lease)

    @patient
    async def renew(self, lane: str, key: str) -> None:
        self._db.execute(
            "UPDATE listings SET claimed_at = ? WHERE key = ? AND name = ?", (time.time(), key, lane)
        )

    async def dump(self) -> AsyncIterator[Write]:
        # A connection of its own sees one moment, whatever is committed meanwhile.
        with closing(sqlite3.connect(self._path, isolation_level=None)) as db:
            db.execute("BEGIN")
            for key, value in db.execute("SELECT key, value FROM entries"):
                listed = db.execute("SELECT name, rank FROM listings WHERE key = ?", (key,))
                yield Write(key, value, dict(listed))

    @patient
    async def sync(self) -> None:
        wanted = self._written
        # One task that all wait for: a lock would let a crowd go on only one in each turn of the loop.
        while self._synced < wanted:
            if self._syncing is None or self._syncing.done():
                self._syncing = asyncio.create_task(self._sync_so_far())
            await asyncio.shield(self._syncing)

    async def _sync_so_far(self) -> None:
        written = self._written
        await asyncio.to_thread(self._sync_log)
        self._synced = written

    def _sync_log(self) -> None:
        """What `synchronous = FULL` would add to every commit."""
        with Path(f"{self._path}-wal").open("r+b", buffering=0) as log:
            os.fsync(log.fileno())

    async def scrub(self) -> None:
        await asyncio.to_thread(self._checkpoint)

    def _checkpoint(self) -> None:
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(self._path, timeout=0.01)) as db:
            # The first leaves little for the second, which holds up writers.
            db.executescript("PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)")

    async def close(self) -> None:
        await super().close()
        self._db.close()

    def is_outage(self, error: Exception) -> bool:
        if isinstance(error, sqlite3.OperationalError):
            return error.sqlite_errorcode & 0xFF in _PASSING
        return isinstance(error, OSError)

    @patient
    async def _apply(self, serial: int, commits: Sequence[Commit]) -> list[bool]:
        with self._transaction("IMMEDIATE"):
            results = [self._apply_one(commit) for commit in commits]
        self._written = serial
        return results

    def _apply_one(self, commit: Commit) -> bool:
        if any(self._value(key) != value for key, value in commit.expect.items()):
            return False
        for index in commit.erase:
            for key in self._keys(index):
                self._delete(key)
        for write in commit.writes:
            if write.value is None:
                self._delete(write.key)
            else:
                self._put(write)
        return True

    def _put(self, write: Write) -> None:
        self._db.execute(
            "INSERT INTO entries VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
            (write.key, write.value),
        )
        for index in write.unlisted:
            self._db.execute("DELETE FROM listings WHERE key = ? AND name = ?", (write.key, index))
        for index, rank in write.listed.items():
            if rank == NEXT and index.startswith((QUEUE, LANE)):
                self._db.execute("UPDATE sequence SET last = max(last + 1, ?)", (time.time_ns() // 1000,))
                rank = self._number("SELECT last FROM sequence")
            self._db.execute(
                "INSERT OR REPLACE INTO listings (key, name, rank) VALUES (?, ?, ?)", (write.key, index, rank)
            )

    def _delete(self, key: str) -> None:
        self._db.execute("DELETE FROM entries WHERE key = ?", (key,))
        self._db.execute("DELETE FROM listings WHERE key = ?", (key,))

    async def _listen(self, queues: Collection[str]) -> None:
        for _ in range(round(1 / _POLL_SECONDS)):
            await asyncio.sleep(_POLL_SECONDS)
            before, self._others_version = self._others_version, self._number("PRAGMA data_version")
            if before != self._others_version:
                return

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        self._db.execute(f"BEGIN {kind}")
        with self._db:
            yield

    def _value(self, key: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def _keys(self, index: str) -> list[str]:
        rows = self._db.execute("SELECT key FROM listings WHERE name = ? ORDER BY rank, key", (index,))
        return [key for (key,) in rows]

    def _number(self, query: str, *values: object) -> int:
        return int(self._db.execute(query, values).fetchone()[0])
