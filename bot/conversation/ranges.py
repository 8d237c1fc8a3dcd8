"""Picking one person from a class too large for one keyboard."""

from collections.abc import Sequence
from math import ceil, sqrt

from bot.conversation.effects import Button
from bot.conversation.voice import button, clipped

_A_RANGE = 30


def by_ranges(people: Sequence[Button], opened: int, verb: str, owner_id: str) -> Sequence[Button]:
    """A large class takes two taps: a range of names, numbered from 1, and then a name."""
    size = max(_A_RANGE, ceil(sqrt(len(people))))
    ranges = [people[start : start + size] for start in range(0, len(people), size)]
    if len(ranges) == 1 or 0 < opened <= len(ranges):
        return ranges[min(opened, len(ranges)) - 1]
    return [
        button(f"{clipped(some[0].label, 16)} – {clipped(some[-1].label, 16)}", verb, owner_id, number)
        for number, some in enumerate(ranges, 1)
    ]
