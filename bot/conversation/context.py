"""All that a step may know of the world."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Site:
    """This installation."""

    username: str = ""
    """The bot's Telegram name; empty in a terminal."""
    operators: tuple[str, ...] = ()
    """The instructors whom the settings name. They can invite others, and hear of faults."""
    listed: tuple[str, ...] = ()
    """The ids of the tests that /start offers."""


@dataclass(frozen=True, slots=True)
class Context:
    now: float
    seed: int
    site: Site
    stored: Mapping[str, bytes | None]
    """The keys loaded so far; None where the store has no such key."""


class NotLoaded(Exception):
    """The step needs keys that its context lacks. Being pure, it is simply run again with them."""

    def __init__(self, *keys: str) -> None:
        super().__init__(*keys)
        self.keys = keys
