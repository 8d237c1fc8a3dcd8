"""Fit a test to recorded answers, for `mitate calibrate` and the bot's worker alike."""

from dataclasses import dataclass

import numpy as np

from config.calibrating.report import Evidence, Finding
from config.errors import InputError, fault
from config.exam import Exam
from config.levels import has_bands, levels_of, outcome_points
from config.measurement import Fit, Length, Parameters
from config.modelling import build_model, judged_tables, stop_rule, unmeasured_items, wording_digest
from engine.arrays import Floats, Ints
from engine.calibration import fitting
from engine.calibration.curves import JUDGED_ABILITIES
from engine.calibration.findings import review_items
from engine.calibration.mixture import MISSING, Mixture, Sample
from engine.policy import Policy
from engine.replay import Agreement, agreement, full_form_levels, replay

LEAST_PEOPLE = 20
"""The least data that a calibration needs: this many people who answered something."""
LEAST_IN_A_LEVEL = 3
_SETTLED_ANSWERS = 20
_NOTABLY_MORE_PEOPLE = 1.2
_ANSWERS_TO_REPLAY = 200_000


@dataclass(frozen=True)
class Calibration:
    exam: Exam
    people: int
    findings: list[Finding]
    discriminations: dict[str, float]
    """By item id, for every item with enough answers: about its correlation with ability."""
    evidence: Evidence
    improves: bool
    """Whether the new parameters should replace the test's own."""


def calibrate(
    exam: Exam,
    outcomes: Ints,
    chosen: Ints | None = None,
    source: str = "",
    *,
    levels: Ints | None = None,
    seed: int = 0,
) -> Calibration:
    """`outcomes` is people × items, negative where an item was not asked or was declined.

    `chosen` has the same shape: the choice picked on a single-choice item, else negative. With `levels`,
    each person's known level or a negative number, the test's levels become groups of states.
    """
    order = _ByPoints(exam)
    answered = (outcomes >= 0).any(axis=1)
    outcomes = outcomes[answered]
    levels = None if levels is None else np.maximum(levels[answered], MISSING)
    _check_enough(exam, len(outcomes), levels, source)
    ranks = order.ranks(outcomes)

    model = build_model(exam)
    tables = [table[:count].T for table, count in zip(model.probabilities, model.outcomes, strict=True)]
    current = Mixture(model.prior, order.stack(tables), model.state_levels)
    judged = order.stack(judged_tables(exam, JUDGED_ABILITIES))
    if levels is not None:
        anchors = fitting.by_known_level(judged, ranks, levels)
    else:
        # Only the present states can say what levels mean that are neither bands nor known.
        anchors = fitting.by_ability(judged) if has_bands(exam) else []
    builds_on = not anchors or _knows_more(exam, len(outcomes), levels is not None)
    existing = current if builds_on else None
    fitted = fitting.fit(ranks, order.width, anchors, existing=existing, levels=levels, seed=seed)

    calibrated = _with_parameters(exam, fitted.mixture, order, _provenance(exam, fitted, outcomes, source))
    before, after = (_held_out_likelihoods(fitted, ranks, order.width, other) for other in (current, None))
    held_out_answers = sum(int((ranks[fold.people] != MISSING).sum()) for fold in fitted.folds)
    evidence = Evidence(
        len(outcomes),
        len(fitted.mixture.shares),
        float(np.exp(before.sum() / held_out_answers)),
        float(np.exp(after.sum() / held_out_answers)),
        *_held_out_replay(calibrated, fitted, order, outcomes, levels, seed),
    )
    picked = None if chosen is None else np.maximum(chosen[answered], MISSING)
    reviews = review_items(fitted.mixture, ranks, picked)
    return Calibration(
        calibrated,
        len(outcomes),
        [Finding.of(exam, review) for review in reviews if review.kind is not None],
        {exam.items[review.item].id: review.discrimination for review in reviews},
        evidence,
        _improves(exam, calibrated, after - before),
    )


class _ByPoints:
    """Calibration wants each item's outcomes from the fewest points up; a reverse-scored item's are not."""

    def __init__(self, exam: Exam) -> None:
        self._orders = [np.argsort(outcome_points(item), kind="stable") for item in exam.items]
        self.width = max(map(len, self._orders), default=0)

    def ranks(self, outcomes: Ints) -> Ints:
        columns = zip(self._orders, outcomes.T, strict=True)
        ranks = np.column_stack([np.argsort(order)[np.maximum(column, 0)] for order, column in columns])
        return np.where(outcomes < 0, MISSING, ranks)

    def stack(self, tables: list[Floats]) -> Floats:
        stacked = np.zeros((len(tables), len(tables[0]), self.width))
        for item, (order, table) in enumerate(zip(self._orders, tables, strict=True)):
            stacked[item, :, : len(order)] = table[:, order]
        return stacked

    def unstack(self, stacked: Floats) -> list[Floats]:
        return [table[:, np.argsort(order)] for order, table in zip(self._orders, stacked, strict=True)]


def _check_enough(exam: Exam, people: int, levels: Ints | None, source: str) -> None:
    if people < LEAST_PEOPLE:
        raise InputError(fault("calibration.too_few_people", source=source, count=people, least=LEAST_PEOPLE))
    if levels is None:
        return
    for index, level in enumerate(levels_of(exam)):
        if (count := int((levels == index).sum())) < LEAST_IN_A_LEVEL:
            raise InputError(
                fault(
                    "calibration.too_few_in_level",
                    source=source,
                    level=level.name,
                    count=count,
                    least=LEAST_IN_A_LEVEL,
                )
            )


def _previous_fit(exam: Exam) -> Fit | None:
    return exam.parameters.fit if exam.parameters else None


def _knows_more(exam: Exam, people: int, levels_known: bool) -> bool:
    """Whether the test's own parameters are worth shrinking toward.

    A fit to no more people than there are now is taken to be of the same people, and not counted twice.
    """
    if exam.parameters is None or (levels_known and has_bands(exam)):
        return False
    return exam.parameters.fit is None or exam.parameters.fit.people > people


def _provenance(exam: Exam, fitted: fitting.Fitted, outcomes: Ints, source: str) -> Fit:
    counts = zip(exam.items, (outcomes >= 0).sum(axis=0), strict=True)
    seldom = [item.id for item, count in counts if count < _SETTLED_ANSWERS]
    people = len(outcomes)
    if fitted.builds_on_existing:
        previous = _previous_fit(exam)
        unsettled = {item.id for item in unmeasured_items(exam)}
        if previous is not None:
            unsettled.update(previous.seldom_answered)
            people = max(people, previous.people)
            source = "; ".join(dict.fromkeys(filter(None, [*previous.source.split("; "), source])))
        seldom = [item for item in seldom if item in unsettled]
    # An item whose text is only its id has yet to be worded, and keeps its fit when it is.
    wordings = {item.id: wording_digest(item) for item in exam.items if item.text != item.id}
    return Fit(people=people, source=source, seldom_answered=tuple(seldom), wordings=wordings)


def _rounded(probabilities: Floats) -> tuple[float, ...]:
    """Short enough to read, and never 0, so that no answer is impossible."""
    return tuple(round(value, 4) or 0.0001 for value in probabilities.tolist())


def _with_parameters(exam: Exam, mixture: Mixture, order: _ByPoints, fit: Fit | None) -> Exam:
    tables = zip(exam.items, order.unstack(mixture.probabilities), strict=True)
    parameters = Parameters(
        prior=_rounded(mixture.shares),
        state_levels=None if mixture.levels is None else tuple(mixture.levels.tolist()),
        probabilities={item.id: tuple(map(_rounded, table)) for item, table in tables},
        fit=fit,
    )
    levels = exam.levels
    if mixture.levels is not None:
        levels = tuple(level.model_copy(update={"from_total": None}) for level in levels_of(exam))
    return exam.model_copy(update={"parameters": parameters, "levels": levels})


def _held_out_likelihoods(fitted: fitting.Fitted, ranks: Ints, width: int, rival: Mixture | None) -> Floats:
    """Of each held-out person's answers: under `rival`, or else under the fit that did not see them."""
    samples = (
        Sample.of(ranks[fold.people], width, np.full(len(fold.people), MISSING)) for fold in fitted.folds
    )
    pairs = zip(fitted.folds, samples, strict=True)
    return np.concatenate([(rival or fold.mixture).log_likelihoods(sample) for fold, sample in pairs])


def _held_out_replay(
    exam: Exam, fitted: fitting.Fitted, order: _ByPoints, outcomes: Ints, levels: Ints | None, seed: int
) -> tuple[float, Agreement | None]:
    """The mean length and agreement of the short test, among held-out people whose true level is known."""
    if stop_rule(exam) != "short":
        kept = exam.length.model_dump(exclude={"stop", "questions"})
        exam = exam.model_copy(update={"length": Length(stop="short", **kept)})
    results = []
    most = _ANSWERS_TO_REPLAY // len(exam.items) // len(fitted.folds)
    for fold in fitted.folds:
        model = build_model(_with_parameters(exam, fold.mixture, order, _previous_fit(exam)))
        recorded = outcomes[fold.people]
        truth = full_form_levels(model, recorded) if levels is None else levels[fold.people]
        known = np.flatnonzero(truth >= 0)[:most]
        if len(known):
            given = replay(Policy(model), recorded[known], seed)
            results.append((given.questions, given.levels, given.confidence, truth[known]))
    if sum(len(result[0]) for result in results) < LEAST_PEOPLE:
        return 0.0, None
    questions, named, confidence, truth = map(np.concatenate, zip(*results, strict=True))
    return float(questions.mean()), agreement(named, confidence, truth)


def _improves(exam: Exam, calibrated: Exam, gains: Floats) -> bool:
    if gains.mean() > gains.std() / np.sqrt(len(gains)):
        return True
    # An earlier fit has seen many of the held-out people, so it wins that comparison unfairly.
    previous, new = _previous_fit(exam), _previous_fit(calibrated)
    if previous is None or new is None:
        return False
    return new.people >= _NOTABLY_MORE_PEOPLE * previous.people or bool(unmeasured_items(exam))
