"""Where vectors wait between runs. A plain dict is a cache too."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Protocol


class VectorCache(Protocol):
    """Vectors by `Encoder.key`. A key is a hash, so a cache holds no text."""

    def get(self, key: str, /) -> bytes | None: ...

    def update(self, vectors: Mapping[str, bytes], /) -> None: ...


class DiskCache:
    """A cache in one SQLite file, which several commands may share. Deleting the file is safe."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(path, timeout=60)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL)")

    def get(self, key: str, /) -> bytes | None:
        with closing(self._db.execute("SELECT vector FROM vectors WHERE key = ?", (key,))) as rows:
            return next((vector for (vector,) in rows), None)

    def update(self, vectors: Mapping[str, bytes], /) -> None:
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
