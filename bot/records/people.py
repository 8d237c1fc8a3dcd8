"""People, and the classes that they teach or attend."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import BaseModel

from bot.records.base import Record, person_index
from config.catalogue import Language
from config.exam import Prompt


class Awaiting(BaseModel, frozen=True):
    """The bot has asked for something; the person's next text or file goes to the route `name`."""

    name: str
    args: tuple[str, ...] = ()


class Session(Record):
    """Where one person's conversation stands. Its id is the person's."""

    kind: ClassVar[str] = "session"

    name: str = ""
    language: Language = "en"
    language_chosen: bool = False
    attempt: str | None = None
    awaiting: Awaiting | None = None
    held: list[str] = []
    """The parts so far of an awaited reply that their client has cut into several messages."""
    tests: list[str] = []
    """The tests that they have begun, the latest last."""
    classes: list[str] = []
    last_check: tuple[str, float] | None = None
    """The version of the health check last shown, and when."""
    erasing: bool = False

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.id): 0}


class Instructor(Record):
    kind: ClassVar[str] = "instructor"

    invited: bool = False
    """Otherwise they are an instructor only while the settings name them."""
    classes: list[str] = []
    time_zone: str | None = None

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.id): 0, **({INVITED: 0} if self.invited else {})}


INVITED = "invited-instructors"


class Invitation(Record):
    """A one-time link: to teach, to teach `class_id`, or to receive the alerts of `test`."""

    kind: ClassVar[str] = "invitation"

    by: str
    class_id: str | None = None
    test: str | None = None

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.by): 0}


class Class(Record):
    kind: ClassVar[str] = "class"

    name: str
    instructors: list[str]
    tests: list[str] = []

    def indexes(self) -> Mapping[str, float]:
        return {person_index(instructor): 0 for instructor in self.instructors}


class RosterEntry(BaseModel, frozen=True):
    number: str = ""
    name: str = ""

    @property
    def label(self) -> str:
        return f"{self.number} {self.name}".strip()


class Roster(Record):
    """Who is expected in the class with the same id."""

    kind: ClassVar[str] = "roster"

    entries: list[RosterEntry]


class Member(Record):
    kind: ClassVar[str] = "member"

    class_id: str
    person: str
    joined: float
    label: str = ""
    """The name or number that they gave."""

    @staticmethod
    def id_for(class_id: str, person: str) -> str:
        return f"{class_id}:{person}"

    def indexes(self) -> Mapping[str, float]:
        return {members_index(self.class_id): self.joined, person_index(self.person): self.joined}


def members_index(class_id: str) -> str:
    return f"members:{class_id}"


class Sketch(Record):
    """The essay assignment that the instructor with the same id is typing."""

    kind: ClassVar[str] = "sketch"

    class_id: str
    replaces: str = ""
    title: str
    prompts: list[Prompt] = []

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.id): 0}


class Paste(Record):
    """Text that the person with the same id has pasted, until a job has read it."""

    kind: ClassVar[str] = "paste"

    purpose: list[str]
    parts: list[str] = []

    @property
    def text(self) -> str:
        return "\n\n".join(self.parts)

    def indexes(self) -> Mapping[str, float]:
        return {person_index(self.id): 0}
