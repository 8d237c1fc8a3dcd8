"""What all stored records have in common."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import BaseModel

KINDS: dict[str, type["Record"]] = {}


class Record(BaseModel):
    """One value in the store, kept as JSON under `KIND:ID`."""

    kind: ClassVar[str]

    id: str

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: object) -> None:
        KINDS[cls.kind] = cls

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


def exam_index(test_id: str) -> str:
    """Lists the key of everything that goes when a test is deleted."""
    return f"of-test:{test_id}"


def blob_key(blob_id: str) -> str:
    return f"blob:{blob_id}"


# A value under these prefixes is written once and never changed, so a process may keep it in memory.
WRITE_ONCE = ("version:", "plan:")
