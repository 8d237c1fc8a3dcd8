"""What the cells of a response sheet mean. One reading holds for a whole sheet, never cell by cell."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from config.exam import Item, Response
from config.levels import outcome_points
from config.marking import outcome, truth_of, understand
from config.sheets import fold, parse_number
from engine.calibration.mixture import MISSING

Ratings = Literal["points", "from-0", "from-1"]
"""What a bare number is in a rating's column: the points, or the choice's position."""
Meaning = tuple[int, int]
"""The outcome, and the choice behind it or MISSING."""
Reading = Callable[[Item, str], Meaning | None]
Cells = Sequence[tuple[Item, Counter[str]]]
"""Items, each with how often its column holds each text, blanks apart."""

_SIGNS = dict.fromkeys("o✓✔✅", True) | dict.fromkeys("✗✘", False)
_NEARLY_ALL = 0.9
# In this many people's ratings, someone would have picked the first choice somewhere.
_PEOPLE_TO_SHOW_A_SCALE = 20


class AmbiguousRatings(Exception):
    """The numbers could be points or positions, and it matters which."""


@dataclass(frozen=True)
class Decision:
    read: Reading
    name: str


def whole_number(cell: str) -> int | None:
    value = parse_number(cell)
    return int(value) if value is not None and value == int(value) else None


def mark(cell: str) -> int | None:
    """1 or 0 for a cell that says right or wrong."""
    number = whole_number(cell)
    truth = bool(number) if number in (0, 1) else _SIGNS.get(fold(cell), truth_of(cell))
    return None if truth is None else int(truth)


def reading_of_questions(cells: Cells) -> Decision:
    """Marks, or raw answers that the test's key marks: as respondents would type them, or by position."""
    if _share_read(_as_number_mark, cells) >= _NEARLY_ALL:
        return Decision(_as_mark, "marks")
    readings = [Decision(_as_answer, "answers"), Decision(_as_position, "positions")]
    # TRUE is an answer where every item is true or false, and a mark anywhere else.
    all_truefalse = all(item.kind == "truefalse" for item, _ in cells)
    readings.insert(1 if all_truefalse else 0, Decision(_as_mark, "marks"))
    return max(readings, key=lambda reading: _share_read(reading.read, cells))


def reading_of_ratings(cells: Cells, stated: Ratings | None) -> Decision:
    """A choice's own text always counts. Bare numbers are points unless the sheet shows that they are not."""
    if stated is not None:
        return Decision(_rating_reading(stated, labels_first=False), stated)
    points, *positions = (
        Decision(_rating_reading(name, labels_first=name == "points"), name)
        for name in ("points", "from-1", "from-0")
    )
    bare = [
        (item, cell) for item, counts in cells for cell in counts if understand(item, cell) is None
        if whole_number(cell) is not None
    ]  # fmt: skip
    if bare and len({outcome_points(item)[0] > outcome_points(item)[-1] for item, _ in cells}) > 1:
        raise AmbiguousRatings
    if max((counts.total() for _, counts in cells), default=0) < _PEOPLE_TO_SHOW_A_SCALE:
        return points
    fitting = [reading for reading in (points, *positions) if _share_read(reading.read, cells) == 1]
    if not fitting or (not bare and fitting[0] is points):
        return points
    if fitting[0] is not points:
        return fitting[0]
    lowest_seen = any(whole_number(cell) == min(outcome_points(item)) for item, cell in bare)
    if not lowest_seen and any(_differ(points, other, bare) for other in fitting[1:]):
        raise AmbiguousRatings
    return points


def _differ(one: Decision, other: Decision, cells: Sequence[tuple[Item, str]]) -> bool:
    return any(one.read(item, cell) != other.read(item, cell) for item, cell in cells)


def _share_read(read: Reading, cells: Cells) -> float:
    read_count = sum(
        count for item, counts in cells for cell, count in counts.items() if read(item, cell) is not None
    )
    total = sum(counts.total() for _, counts in cells)
    return read_count / total if total else 1.0


def _as_mark(item: Item, cell: str) -> Meaning | None:
    given = mark(cell)
    return None if given is None else (given, MISSING)


def _as_number_mark(item: Item, cell: str) -> Meaning | None:
    return None if whole_number(cell) is None else _as_mark(item, cell)


def _marked(item: Item, response: Response | None) -> Meaning | None:
    given = None if response is None else outcome(item, response)
    if response is None or given is None:
        return None
    return given, response.chosen[0] if item.kind == "single" else MISSING


def _as_answer(item: Item, cell: str) -> Meaning | None:
    return _as_mark(item, cell) if item.kind == "oral" else _marked(item, understand(item, cell))


def _as_position(item: Item, cell: str) -> Meaning | None:
    position = whole_number(cell)
    if position is None or item.kind == "oral" or not item.choices:
        return _as_answer(item, cell)
    return _marked(item, Response(chosen=(position - 1,))) if 1 <= position <= len(item.choices) else None


def _rating_reading(name: str, *, labels_first: bool) -> Reading:
    def read(item: Item, cell: str) -> Meaning | None:
        number = whole_number(cell)
        if (number is None or labels_first) and (labelled := _marked(item, understand(item, cell))):
            return labelled
        points = outcome_points(item)
        first = int(name == "from-1")
        numbers = points if name == "points" else tuple(range(first, first + len(points)))
        return (numbers.index(number), MISSING) if number is not None and number in numbers else None

    return read
