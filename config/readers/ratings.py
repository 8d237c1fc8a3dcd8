"""Rating items, as sheets and TOML both describe them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from config.exam import Item
from config.marking import choices_named, truth_of
from config.readers.draft import unusable
from config.text import narrow, parse_number

_POINTS_AFTER = re.compile(r"(.*\S) ?(?:[(（]([+-]?\d+)点?[)）]|[=＝] ?([+-]?\d+)点?)")
_POINTS_BEFORE = re.compile(r"([+-]?\d+)(?: ?[=:)] ?\D.*|\. ?\D.*| - \D.*)?")


class Scale(NamedTuple):
    choices: tuple[str, ...] = ()
    points: tuple[int, ...] = ()


def whole_number(text: str) -> int:
    value = parse_number(narrow(text).removesuffix("点"))
    if value is None or value != int(value) or abs(value) > 1e9:
        raise unusable("not_whole", value=text)
    return int(value)


def scale_of(choices: Sequence[str], points: Sequence[int] = ()) -> Scale:
    """Choices with their points, which may be in their labels: `Never (0)`, `Never = 0` or `0 = Never`.

    Points are never guessed: a scale from 1 scored from 0 would put everyone in too low a band.
    """
    if points or not choices:
        return Scale(tuple(choices), tuple(points))
    after = [found for choice in choices if (found := _POINTS_AFTER.fullmatch(choice[:500]))]
    if len(after) == len(choices):
        return Scale(tuple(one[1] for one in after), tuple(whole_number(one[2] or one[3]) for one in after))
    before = [found for choice in choices if (found := _POINTS_BEFORE.fullmatch(narrow(choice)))]
    return Scale(
        tuple(choices), tuple(whole_number(one[1]) for one in before) * (len(before) == len(choices))
    )


def _worrying_from(safety: str, scale: Scale) -> int | None:
    if not safety:
        return None
    if parse_number(safety) is not None:
        return whole_number(safety)
    if named := choices_named(safety, scale.choices):
        # In a yes/no questionnaire, "No" in this column may mean "not a safety item".
        if truth_of(safety) is not False:
            return scale.points[named[0]]
        if scale.points[named[0]] > min(scale.points):
            raise unusable("bad_safety", value=safety)
    if (wanted := truth_of(safety)) is None or narrow(safety).lower() == "x":
        if narrow(safety).lower() not in ("x", "✓", "✔"):
            raise unusable("bad_safety", value=safety)
        wanted = True
    return min(scale.points) + 1 if wanted else None


def rating_item(text: str, scale: Scale, *, reverse: bool = False, safety: str = "") -> Item:
    """`safety` is yes (any answer above the lowest), a number of points, or the first worrying choice."""
    if not scale.choices:
        raise unusable("no_scale")
    if not scale.points:
        raise unusable("no_points")
    if len(scale.points) != len(scale.choices):
        raise unusable("points_count", choices=len(scale.choices), points=len(scale.points))
    if reverse:
        ends = min(scale.points) + max(scale.points)
        scale = Scale(scale.choices, tuple(ends - points for points in scale.points))
    worrying_from = _worrying_from(safety, scale)
    return Item(
        id="", kind="rating", text=text, shuffle=False, worrying_from=worrying_from, **scale._asdict()
    )
