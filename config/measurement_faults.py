"""What can be wrong between a test's items and its levels, length and parameters."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from config.errors import Fault, fault
from config.exam import Exam, Item
from config.levels import ability_cuts, has_bands, levels_of, outcome_points, total_cuts, total_range
from config.measurement import IrtItem, Parameters

# Room for probabilities typed to two places, such as 0.33 three times.
_SUM_TOLERANCE = 0.0201
_ABILITY_LIMIT = 5


def measurement_faults(exam: Exam) -> list[Fault]:
    if not exam.items:
        return []
    found = [*_parameter_faults(exam, exam.parameters)] if exam.parameters else []
    if not found and has_bands(exam):
        found += _band_faults(exam)
    if not found:
        found += _loss_faults(exam)
    return [*found, *_length_faults(exam), *_constraint_faults(exam)]


def is_required(item: Item) -> bool:
    return item.always or item.worrying_from is not None


def topic_minimums(exam: Exam) -> dict[str, int]:
    """The least number of questions by topic. A minimum for every topic is cut down to a small one's size."""
    wanted = exam.length.per_topic
    if isinstance(wanted, dict):
        return wanted
    sizes = Counter(item.topic for item in exam.items if item.topic)
    return {topic: min(wanted, size) for topic, size in sizes.items()} if wanted else {}


def least_questions(exam: Exam) -> int:
    """How many questions the opening item, those always asked and the topics' minimums take together."""
    fixed = [item for item in exam.items if is_required(item) or item.id == exam.length.opening]
    covered = Counter(item.topic for item in fixed)
    return len(fixed) + sum(max(0, least - covered[topic]) for topic, least in topic_minimums(exam).items())


def _rises(values: Iterable[float]) -> bool:
    return all(lower < higher for lower, higher in pairwise(values))


def _adds_up(probabilities: Sequence[float]) -> bool:
    return abs(sum(probabilities) - 1) <= _SUM_TOLERANCE


def _parameter_faults(exam: Exam, parameters: Parameters) -> Iterator[Fault]:
    table_settings = parameters.prior is not None or parameters.state_levels is not None
    if bool(parameters.irt) == bool(parameters.probabilities) or (
        table_settings if parameters.irt else parameters.ability_cuts is not None
    ):
        yield fault("measurement.one_kind_of_parameters")
        return
    if not any(item.id in parameters.irt or item.id in parameters.probabilities for item in exam.items):
        yield fault("measurement.parameters_match_nothing")
    elif parameters.irt:
        yield from _ability_faults(exam)
        for item in exam.items:
            if item.id in parameters.irt:
                yield from _irt_faults(item, parameters.irt[item.id])
    else:
        yield from _table_faults(exam, parameters)


def _ability_faults(exam: Exam) -> Iterator[Fault]:
    if has_bands(exam):
        return
    cuts = ability_cuts(exam)
    if not cuts or not _rises([-_ABILITY_LIMIT, *cuts, _ABILITY_LIMIT]):
        yield fault("measurement.ability_cuts", limit=_ABILITY_LIMIT)
    elif exam.levels and len(exam.levels) != len(cuts) + 1:
        yield fault("measurement.ability_cut_count", levels=len(exam.levels), cuts=len(cuts))


def _irt_faults(item: Item, irt: IrtItem) -> Iterator[Fault]:
    outcomes = len(outcome_points(item))
    if len(irt.thresholds) != outcomes - 1:
        yield fault("measurement.threshold_count", item=item.id, outcomes=outcomes, found=len(irt.thresholds))
    elif not _rises(irt.a * threshold for threshold in irt.thresholds):
        yield fault("measurement.threshold_order", item=item.id)
    if irt.c >= irt.d:
        yield fault("measurement.asymptotes", item=item.id, c=irt.c, d=irt.d)


def _table_faults(exam: Exam, parameters: Parameters) -> Iterator[Fault]:
    states = len(parameters.prior or parameters.state_levels or next(iter(parameters.probabilities.values())))
    if parameters.prior is not None and not _adds_up(parameters.prior):
        yield fault("measurement.prior_sum", total=f"{sum(parameters.prior):.4g}")
    elif parameters.state_levels is not None:
        yield from _state_level_faults(exam, parameters.state_levels, parameters.prior or (1.0,) * states)
    for item in exam.items:
        rows = parameters.probabilities.get(item.id)
        if rows is None:
            continue
        outcomes = len(outcome_points(item))
        # An item whose choices changed since it was fitted simply loses its fit.
        may_have_changed = parameters.fit is not None and item.id in parameters.fit.wordings
        widths = {len(row) for row in rows}
        if len(rows) != states or len(widths) != 1 or (widths != {outcomes} and not may_have_changed):
            yield fault("measurement.table_shape", item=item.id, states=max(states, 1), outcomes=outcomes)
            continue
        for state, row in enumerate(rows, 1):
            if not _adds_up(row):
                yield fault("measurement.row_sum", item=item.id, state=state, total=f"{sum(row):.4g}")
                break


def _state_level_faults(exam: Exam, state_levels: Sequence[int], prior: Sequence[float]) -> Iterator[Fault]:
    if not state_levels or len(state_levels) != len(prior) or max(state_levels) >= len(exam.levels or prior):
        yield fault("measurement.state_levels", states=len(prior))
        return
    held = {level for level, share in zip(state_levels, prior, strict=True) if share > 0}
    for index, level in enumerate(levels_of(exam)):
        if index not in held:
            yield fault("measurement.level_without_state", level=level.name)


def _band_faults(exam: Exam) -> Iterator[Fault]:
    levels = levels_of(exam)
    if open_ended := [level.name for level in levels if level.from_total is None]:
        yield fault("measurement.level_without_cut", level=open_ended[0])
        return
    cuts = total_cuts(exam)
    if not _rises(cuts):
        yield fault("measurement.cut_order", cuts=", ".join(map(str, cuts)))
        return
    lowest, highest = total_range(exam)
    # Bit n is set when some answers total lowest + n.
    reachable = 1
    for points in map(outcome_points, exam.items):
        before, reachable = reachable, 0
        for point in points:
            reachable |= before << (point - min(points))
    edges = [min(max(edge, lowest), highest + 1) - lowest for edge in (lowest, *cuts, highest + 1)]
    for level, (start, end) in zip(levels, pairwise(edges), strict=True):
        if not (reachable >> start) & ((1 << (end - start)) - 1):
            yield fault("measurement.level_unreachable", level=level.name, lowest=lowest, highest=highest)


def _loss_faults(exam: Exam) -> Iterator[Fault]:
    length = exam.length
    if sum(given is not None for given in (length.missed_case, length.false_pass, length.losses)) > 1:
        yield fault("measurement.one_kind_of_loss")
    elif length.losses is not None:
        levels = len(levels_of(exam))
        if len(length.losses) != levels or any(len(row) != levels for row in length.losses):
            yield fault("measurement.loss_shape", levels=levels)
        elif any(length.losses[level][level] for level in range(levels)):
            yield fault("measurement.loss_when_right")


def _length_faults(exam: Exam) -> Iterator[Fault]:
    length = exam.length
    given = length.model_dump(
        include={"questions", "min_questions", "max_questions", "mean_questions", "cost"}, exclude_none=True
    )
    for name in ("questions", "min_questions", "max_questions", "mean_questions"):
        if given.get(name, 0) > len(exam.items):
            yield fault("measurement.too_many", name=name, wanted=f"{given[name]:g}", items=len(exam.items))
            return
    if "questions" in given and len(given) > 1:
        yield fault("measurement.exact_and_adaptive")
    elif length.stop in ("full", "certain") and given.keys() - {"min_questions"}:
        yield fault("measurement.stop_and_length", stop=length.stop)
    least = max(length.min_questions or 0, least_questions(exam))
    for name in ("questions", "max_questions", "mean_questions"):
        if given.get(name, least) < least:
            yield fault("measurement.too_few", name=name, wanted=f"{given[name]:g}", least=least)


def _constraint_faults(exam: Exam) -> Iterator[Fault]:
    length = exam.length
    if length.opening is not None and all(item.id != length.opening for item in exam.items):
        yield fault("measurement.unknown_opening", item=length.opening)
    sizes = Counter(item.topic for item in exam.items if item.topic)
    if length.per_topic and not sizes:
        yield fault("measurement.no_topics")
        return
    for topic, least in topic_minimums(exam).items():
        if sizes[topic] < least:
            yield fault("measurement.topic_too_small", topic=topic, least=least, items=sizes[topic])
