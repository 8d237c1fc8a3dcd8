"""Every message that people read, in English and Japanese."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal, get_args

from markupsafe import Markup

Language = Literal["en", "ja"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

Template = str | dict[str, str]


def language_for(tag: str | None) -> Language:
    """The catalogue for an IETF tag such as `ja` or `en-GB`."""
    return "ja" if (tag or "").lower().split("-")[0] == "ja" else "en"


@cache
def section(language: Language, name: str) -> dict[str, Template]:
    """The templates of `messages/LANGUAGE/NAME.toml`."""
    return tomllib.loads((files("config") / "messages" / language / f"{name}.toml").read_text("utf-8"))


def _template(language: Language, key: str, count: object) -> str:
    name, _, entry = key.partition(".")
    template = section(language, name)[entry]
    if isinstance(template, str):
        return template
    return template["one" if count == 1 else "other"]


def say(language: Language, key: str, /, **values: object) -> Markup:
    """A chat message. The template may hold Telegram's HTML tags; the values are escaped.

    `key` is `file.entry`. An entry with `one` and `other` forms is chosen by the value named `count`.
    """
    return Markup(_template(language, key, values.get("count"))).format(**values)


def plain(language: Language, key: str, /, **values: object) -> str:
    """Text that is never parsed as markup: a button, a toast, a cell, a fault."""
    return _template(language, key, values.get("count")).format(**values)
