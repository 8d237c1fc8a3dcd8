"""A test as its author wrote it."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from config.catalogue import Language
from config.measurement import Length, Parameters

Kind = Literal["single", "multiple", "truefalse", "text", "number", "rating", "oral"]
Difficulty = Literal["easy", "medium", "hard"]
Unit = Literal["words", "characters"]


class _Part(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    pass


class Wording(_Part, frozen=True):
    """A part's texts in another language. Each part uses its own fields; one left out stays as it was."""

    title: str = ""
    description: str = ""
    instructions: str = ""
    text: str = ""
    choices: tuple[str, ...] = ()
    passage: str = ""
    explanation: str = ""
    name: str = ""
    meaning: str = ""
    help: str = ""
    watched: str = ""


class Translatable(_Part, frozen=True):
    translations: dict[Language, Wording] = {}

    def in_language(self, language: Language) -> Self:
        """The same, in its author's translation if there is one."""
        wording = self.translations.get(language)
        if wording is None:
            return self
        return self.model_copy(update={name: text for name, text in wording if text} | {"translations": {}})


class Response(_Part, frozen=True):
    """What a respondent gave. It is kept as given, so that a corrected key can mark it again."""

    chosen: tuple[int, ...] = ()
    """Positions in the item's own order of choices."""
    typed: str | None = None

    @property
    def declined(self) -> bool:
        return not self.chosen and self.typed is None


class Item(Translatable, frozen=True):
    id: str
    kind: Kind = "single"
    text: str
    choices: tuple[str, ...] = ()
    correct: tuple[str, ...] = ()
    """Choice texts, accepted spellings, or numbers. Any one is right, unless the kind is `multiple`."""
    tolerance: Annotated[float, Field(ge=0)] = 0
    points: tuple[int, ...] = ()
    """A rating's points for each choice, already reversed for a reverse-scored item."""
    worrying_from: int | None = None
    """Makes this a safety item: always asked, and worrying at this many points or more."""
    shuffle: bool = True
    passage: str = ""
    explanation: str = ""
    picture: str = ""
    """A web address, or a name in `Reading.media`. So is `audio`."""
    audio: str = ""
    topic: str = ""
    difficulty: Difficulty | None = None
    always: bool = False

    def in_language(self, language: Language) -> Self:
        item = super().in_language(language)
        if item.choices == self.choices:
            return item
        translated = dict(zip(self.choices, item.choices, strict=True))
        return item.model_copy(update={"correct": tuple(translated[choice] for choice in self.correct)})


class Level(Translatable, frozen=True):
    name: str
    meaning: str = ""
    from_total: int | None = None
    """The lowest total in this level, when levels are bands of the total."""


class Sample(_Part, frozen=True):
    text: str
    grade: int


class Prompt(Translatable, frozen=True):
    id: str
    text: str
    unit: Unit = "words"
    min_length: int = 1
    max_length: int | None = None
    reference: str = ""
    scale: tuple[int, int] = (1, 5)
    samples: tuple[Sample, ...] = ()
    model_written: bool = False
    """Whether the samples are model-written and model-labelled."""


class Health(Translatable, frozen=True):
    """What makes a test a health check."""

    help: str = ""
    """Shown at once after a worrying answer."""
    watched: str = ""
    """When alerts are watched, in the author's words."""
    alert_names_person: bool = True


class Exam(Translatable, frozen=True):
    title: str
    description: str = ""
    instructions: str = ""
    """A questionnaire's stem, shown above every question."""
    language: Language = "en"
    items: tuple[Item, ...] = ()
    levels: tuple[Level, ...] = ()
    """Lowest first."""
    prompts: tuple[Prompt, ...] = ()
    length: Length = Length()
    parameters: Parameters | None = None
    health: Health | None = None
    anonymous: bool = False
    keep_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    review: bool = False
    """Whether respondents may see their mistakes and the key."""

    def in_language(self, language: Language) -> Self:
        """The same test, choice for choice, in its author's translation if there is one."""
        if language not in self.translations:
            return self
        parts = {
            "language": language,
            "items": tuple(item.in_language(language) for item in self.items),
            "levels": tuple(level.in_language(language) for level in self.levels),
            "prompts": tuple(prompt.in_language(language) for prompt in self.prompts),
            "health": self.health and self.health.in_language(language),
        }
        return super().in_language(language).model_copy(update=parts)
