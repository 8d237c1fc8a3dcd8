"""A test's levels and where they begin, with defaults for an author who gave none."""

from math import ceil
from statistics import NormalDist

from config.catalogue import plain
from config.exam import Exam, Item, Level

_DEFAULT_PERCENTAGES = (50, 80)
_DEFAULT_LEVELS = len(_DEFAULT_PERCENTAGES) + 1


def outcome_points(item: Item) -> tuple[int, ...]:
    """The points for each of the item's outcomes."""
    if item.kind != "rating":
        return (0, 1)
    return item.points or tuple(range(len(item.choices)))


def total_range(exam: Exam) -> tuple[int, int]:
    points = [outcome_points(item) for item in exam.items]
    return sum(map(min, points)), sum(map(max, points))


def has_bands(exam: Exam) -> bool:
    """Whether levels are bands of the total, as opposed to groups of hidden states."""
    parameters = exam.parameters
    if parameters is None:
        return True
    if parameters.irt and parameters.ability_cuts is None:
        return any(level.from_total is not None for level in exam.levels)
    return parameters.state_levels is None and parameters.ability_cuts is None


def levels_of(exam: Exam) -> tuple[Level, ...]:
    """The levels, lowest first. If they are bands of the total, each one's `from_total` is set."""
    if not exam.items:
        return exam.levels
    if not has_bands(exam):
        return exam.levels or _unnamed_levels(exam, _state_level_count(exam))
    lowest, highest = total_range(exam)
    if any(level.from_total is not None for level in exam.levels):
        return (exam.levels[0].model_copy(update={"from_total": lowest}), *exam.levels[1:])

    count = len(exam.levels) or _DEFAULT_LEVELS
    percentages = _DEFAULT_PERCENTAGES if count <= _DEFAULT_LEVELS else range(100, 100 * count, 100)
    whole = 100 if count <= _DEFAULT_LEVELS else 100 * count
    starts = [lowest, *(lowest + ceil((highest - lowest) * part / whole) for part in percentages)][:count]
    if not exam.levels:
        # A test of one or two points has no room for three levels.
        starts = sorted(set(starts))
    return tuple(
        level.model_copy(update={"from_total": start})
        for level, start in zip(exam.levels or _unnamed_levels(exam, len(starts)), starts, strict=True)
    )


def total_cuts(exam: Exam) -> tuple[int, ...]:
    """The total at which each band but the lowest begins."""
    return tuple(level.from_total for level in levels_of(exam)[1:] if level.from_total is not None)


def ability_cuts(exam: Exam) -> tuple[float, ...]:
    """Where an IRT bank's levels begin: unless the author says, they hold equal shares of people."""
    if exam.parameters is not None and exam.parameters.ability_cuts is not None:
        return exam.parameters.ability_cuts
    count = len(exam.levels) or _DEFAULT_LEVELS
    return tuple(NormalDist().inv_cdf(level / count) for level in range(1, count))


def _state_level_count(exam: Exam) -> int:
    assert exam.parameters is not None
    if exam.parameters.state_levels:
        return max(exam.parameters.state_levels) + 1
    return len(ability_cuts(exam)) + 1


def _unnamed_levels(exam: Exam, count: int) -> tuple[Level, ...]:
    if count not in (2, 3):
        names = [plain(exam.language, "measurement.level", number=number + 1) for number in range(count)]
    else:
        kind = "rating" if all(item.kind == "rating" for item in exam.items) else "skill"
        ranks = ("low", "middle", "high") if count == 3 else ("low", "high")
        names = [plain(exam.language, f"measurement.{kind}_{rank}") for rank in ranks]
    return tuple(Level(name=name) for name in names)
