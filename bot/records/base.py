"""What all stored records have in common."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import BaseModel


class Record(BaseModel):
    """One value in the store, kept as JSON under `KIND:ID`."""

    kind: ClassVar[str]

    id: str

    @classmethod
    def key_of(cls, record_id: str) -> str:
        return f"{cls.kind}:{record_id}"

    @property
    def key(self) -> str:
        return self.key_of(self.id)

    def indexes(self) -> Mapping[str, float]:
        """The sorted sets that list this record's key, and its rank in each."""
        return {}


def person_index(person: str) -> str:
    """Lists the key of everything held on a person, so that it can be shown and erased."""
    return f"person:{person}"


def blob_key(blob_id: str) -> str:
    return f"blob:{blob_id}"


# A value under these prefixes is written once and never changed, so a process may keep it in memory.
WRITE_ONCE = ("version:", "plan:")
