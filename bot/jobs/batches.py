"""Long jobs commit a little at a time, so that they seldom collide with the chat."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def batches(things: Sequence[T], size: int = 100) -> Iterator[Sequence[T]]:
    return (things[start : start + size] for start in range(0, len(things), size))
