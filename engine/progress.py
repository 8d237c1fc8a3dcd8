"""How long work reports on itself."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Called with the share done, from 0 to 1."""


def silent(_: float) -> None:
    pass


def part(progress: Progress, start: float, end: float) -> Progress:
    """The report of a step that takes the work from `start` to `end`."""
    return lambda done: progress(start + (end - start) * done)
