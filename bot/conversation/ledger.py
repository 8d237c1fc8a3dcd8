"""Reads records from a context and collects the effects of changing them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from random import Random
from typing import TypeVar

from bot.conversation.context import Context, NotLoaded
from bot.conversation.effects import Effect, Write
from bot.records.base import Record

R = TypeVar("R", bound=Record)

_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"


class Stale(Exception):
    """What was asked for is gone, out of date or somebody else's. Nothing is changed."""


class Ledger:
    """One transaction. It sees its own writes, and commits only if nothing that it read has changed."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.now = context.now
        self.site = context.site
        self._records: dict[str, Record | None] = {}
        self._listed_before: dict[str, Mapping[str, float]] = {}
        self._writes: dict[str, Write] = {}
        self._others: list[Effect] = []

    @cached_property
    def random(self) -> Random:
        return Random(self.context.seed)

    @cached_property
    def _id_source(self) -> Random:
        # With --seed the draws repeat from run to run, which ids must not.
        return Random(f"{self.context.seed}:{self.now}")

    def new_id(self, length: int = 12) -> str:
        return "".join(self._id_source.choices(_ID_LETTERS, k=length))

    def load(self, keys: Iterable[str]) -> None:
        """Ask for several keys in one round trip."""
        if missing := [key for key in keys if key not in self.context.stored and key not in self._writes]:
            raise NotLoaded(*missing)

    def read(self, key: str) -> bytes | None:
        if key in self._writes:
            return self._writes[key].value
        self.load([key])
        return self.context.stored[key]

    def get(self, kind: type[R], record_id: str) -> R | None:
        key = kind.key_of(record_id)
        if key not in self._records:
            value = self.read(key)
            loaded = self._records[key] = None if value is None else kind.model_validate_json(value)
            self._listed_before[key] = loaded.indexes() if loaded else {}
        record = self._records[key]
        assert record is None or isinstance(record, kind)
        return record

    def need(self, kind: type[R], record_id: str) -> R:
        if (record := self.get(kind, record_id)) is None:
            raise Stale
        return record

    def get_all(self, kind: type[R], record_ids: Iterable[str]) -> list[R]:
        """The records that still exist, in the order of their ids."""
        wanted = list(record_ids)
        self.load(map(kind.key_of, wanted))
        return [record for record_id in wanted if (record := self.get(kind, record_id))]

    def put(self, record: Record) -> None:
        before, after = self._listed_before.get(record.key, {}), record.indexes()
        listed = {name: rank for name, rank in after.items() if before.get(name) != rank}
        unlisted = tuple(name for name in before if name not in after)
        self._records[record.key] = record
        self._writes[record.key] = Write(record.key, record.model_dump_json().encode(), listed, unlisted)

    def delete(self, record: Record) -> None:
        self._records[record.key] = None
        self.remove(record.key)

    def write(self, key: str, value: bytes, listed: Mapping[str, float] | None = None) -> None:
        self._writes[key] = Write(key, value, listed or {})

    def remove(self, key: str) -> None:
        """Deleting a key takes it out of every index too."""
        self._writes[key] = Write(key, None)

    def do(self, *effects: Effect) -> None:
        self._others.extend(effects)

    def effects(self) -> list[Effect]:
        return [*self._writes.values(), *self._others]
