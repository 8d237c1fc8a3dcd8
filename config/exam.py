"""A test as its author wrote it."""

from typing import Literal, Self

from pydantic import BaseModel

from config.catalogue import Language
from config.measurement import Length, Parameters


class _Part(BaseModel, frozen=True, extra="forbid"):
    pass


class Response(_Part, frozen=True):
    """What a respondent gave. It is kept as given, so that a corrected key can mark it again."""

    chosen: tuple[int, ...] = ()
    """Positions in the item's own order of choices."""
    typed: str | None = None

    @property
    def declined(self) -> bool:
        return not self.chosen and self.typed is None


class Item(_Part, frozen=True):
    id: str
    kind: Literal["single", "multiple", "truefalse", "text", "number", "rating", "oral"] = "single"
    text: str
    choices: tuple[str, ...] = ()
    correct: tuple[str, ...] = ()
    """Choice texts, accepted spellings, or numbers."""
    tolerance: float = 0
    points: tuple[int, ...] = ()
    """A rating's points for each choice, already reversed for a reverse-scored item."""
    worrying_from: int | None = None
    """Makes this a safety item: always asked, and worrying at this many points or more."""
    shuffle: bool = True
    passage: str = ""
    explanation: str = ""
    picture: str = ""
    audio: str = ""
    topic: str = ""
    difficulty: Literal["easy", "medium", "hard"] | None = None
    always: bool = False


class Level(_Part, frozen=True):
    name: str
    meaning: str = ""
    from_total: int | None = None
    """The lowest total in this level, when levels are bands of the total."""


class Sample(_Part, frozen=True):
    text: str
    grade: int


class Prompt(_Part, frozen=True):
    id: str
    text: str
    unit: Literal["words", "characters"] = "words"
    min_length: int = 1
    max_length: int | None = None
    reference: str = ""
    scale: tuple[int, int] = (1, 5)
    samples: tuple[Sample, ...] = ()


class Health(_Part, frozen=True):
    """What makes a test a health check."""

    help: str = ""
    """Shown at once after a worrying answer."""
    watched: str = ""
    """When alerts are watched, in the author's words."""
    alert_names_person: bool = True


class Exam(_Part, frozen=True):
    title: str
    description: str = ""
    language: Language = "en"
    items: tuple[Item, ...] = ()
    levels: tuple[Level, ...] = ()
    """Lowest first."""
    prompts: tuple[Prompt, ...] = ()
    length: Length = Length()
    parameters: Parameters | None = None
    health: Health | None = None
    anonymous: bool = False
    keep_days: int | None = None

    def in_language(self, language: Language) -> Self:
        """The same test, choice for choice, in its author's translation if there is one."""
        return self
