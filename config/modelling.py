"""From a test as its author wrote it to the engine's model. Needs only numpy, so the chat may call it."""

import hashlib
import json
from functools import cache
from typing import Literal

import numpy as np

from config.errors import InputError, fault
from config.exam import Exam, Item
from config.levels import ability_cuts, has_bands, levels_of, outcome_points, total_cuts
from config.measurement import Length
from config.measurement_faults import is_required, measurement_faults, topic_minimums
from config.text import fold
from engine.arrays import Floats, Ints
from engine.calibration.judgement import abilities_by_total, crowded_at_cuts, judged_question, judged_rating
from engine.irt import ability_grid, response_curves
from engine.model import Model, ModelError, Quota, Rules

__all__ = [
    "DEFAULT_COST",
    "SETTLED_PEOPLE",
    "build_model",
    "full_form",
    "is_provisional",
    "judged_tables",
    "levels_of",
    "stop_rule",
    "unmeasured_items",
    "wording_digest",
]

DEFAULT_COST = 0.003
"""A short test asks a question only if that takes this much off the chance of a wrong level."""
DEFAULT_MISSED_CASE = 3.0
SETTLED_PEOPLE = 100
"""A fit to fewer people than this is provisional."""
_EXPLORED_SHARE = 0.2
# A shortened health check does not open with its safety item.
_WARM_UP = 2


def build_model(exam: Exam) -> Model:
    """Items are in the test's order. Give it the original test: a translation would count as reworded."""
    if not exam.items:
        raise InputError(fault("measurement.no_items"))
    if faults := measurement_faults(exam):
        raise InputError(*faults)
    prior, tables, state_levels = _states(exam)
    try:
        return Model.build(
            prior,
            tables,
            points=[outcome_points(item) for item in exam.items],
            state_levels=state_levels,
            cuts=total_cuts(exam) if state_levels is None else None,
            loss=_loss(exam),
            rules=_rules(exam),
        )
    except ModelError as error:
        raise InputError(fault("measurement.unusable", cause=error.cause, mend=error.mend)) from error


def stop_rule(exam: Exam) -> Literal["full", "certain", "short"]:
    """Whether the test asks everything, stops once no answer could change the band, or stops sooner."""
    length = exam.length
    if length.questions is not None:
        return "full" if length.questions >= len(exam.items) else "short"
    if any(given is not None for given in (length.max_questions, length.mean_questions, length.cost)):
        return "short"
    rule = length.stop or _default_stop_rule(exam)
    return "full" if rule == "certain" and not has_bands(exam) else rule


def full_form(exam: Exam) -> Exam:
    """The same test with every item asked, in the author's order."""
    losses = exam.length.model_dump(include={"missed_case", "false_pass", "losses"})
    return exam.model_copy(update={"length": Length(stop="full", **losses)})


def is_provisional(exam: Exam) -> bool:
    """Whether a result rests on judgement or little data. One that the points alone settle never does."""
    if not exam.items or (stop_rule(exam) != "short" and has_bands(exam)):
        return False
    fit = exam.parameters.fit if exam.parameters else None
    if fit is not None and fit.people < SETTLED_PEOPLE:
        return True
    seldom = set(fit.seldom_answered if fit else ())
    return any(item.id in seldom for item in exam.items) or bool(unmeasured_items(exam))


def unmeasured_items(exam: Exam) -> list[Item]:
    """The items with no parameters of their own: never fitted, or added or reworded since."""
    return [item for item in exam.items if not _is_measured(exam, item)]


def wording_digest(item: Item) -> str:
    """Changes with what a respondent reads and with how the answer is marked."""
    choices = item.choices if item.kind == "rating" else sorted(item.choices)
    texts = [fold(text) for text in (item.passage, item.text, *choices, *sorted(item.correct))]
    marked = json.dumps([texts, outcome_points(item), float(item.tolerance)])
    return hashlib.sha256(marked.encode("utf-8")).hexdigest()[:8]


def judged_tables(exam: Exam, abilities: Floats) -> list[Floats]:
    """p(outcome | ability) for each item, on the teacher's word alone."""

    @cache
    def judged(points: tuple[int, ...] | None, difficulty: str | None) -> Floats:
        if points is None:
            return judged_question(abilities, difficulty)
        return judged_rating(abilities, points, symptom=exam.health is not None)

    return [
        judged(outcome_points(item) if item.kind == "rating" else None, item.difficulty)
        for item in exam.items
    ]


def _default_stop_rule(exam: Exam) -> Literal["full", "certain", "short"]:
    if exam.health is not None:
        return "certain"
    if exam.parameters is None:
        return "short" if any(item.difficulty for item in exam.items) else "full"
    # A questionnaire may be about health even where nobody said so.
    is_questionnaire = all(item.kind == "rating" for item in exam.items)
    return "certain" if is_questionnaire and has_bands(exam) else "short"


def _is_measured(exam: Exam, item: Item) -> bool:
    parameters = exam.parameters
    if parameters is None or not (item.id in parameters.probabilities or item.id in parameters.irt):
        return False
    fitted_as = parameters.fit.wordings.get(item.id) if parameters.fit else None
    if fitted_as is None:
        return True
    rows = parameters.probabilities.get(item.id)
    return fitted_as == wording_digest(item) and (rows is None or len(rows[0]) == len(outcome_points(item)))


def _states(exam: Exam) -> tuple[Floats, list[Floats], Ints | None]:
    """The prior, each item's states × outcomes, and each state's level unless levels are bands."""
    parameters = exam.parameters
    if parameters is None:
        abilities, prior = ability_grid()
        judged = judged_tables(exam, abilities)
        totals = _expected_totals(exam, dict(enumerate(judged)), len(prior))
        return crowded_at_cuts(prior, totals, total_cuts(exam)), judged, None

    measured = {index: item for index, item in enumerate(exam.items) if _is_measured(exam, item)}
    tables: dict[int, Floats] = {}
    state_levels: Ints | None = None
    if parameters.irt:
        cuts = () if has_bands(exam) else ability_cuts(exam)
        abilities, prior = ability_grid(cuts)
        if cuts:
            state_levels = np.searchsorted(cuts, abilities)
        for index, item in measured.items():
            irt = parameters.irt[item.id]
            tables[index] = response_curves(abilities, irt.a, irt.thresholds, irt.c, irt.d)
    else:
        for index, item in measured.items():
            table = np.array(parameters.probabilities[item.id])
            tables[index] = table / table.sum(axis=1, keepdims=True)
        states = len(
            next(parameters.probabilities[i.id] for i in exam.items if i.id in parameters.probabilities)
        )
        prior = np.array(parameters.prior or np.full(states, 1 / states))
        if parameters.state_levels is not None:
            state_levels = np.array(parameters.state_levels)
        abilities = abilities_by_total(prior, _expected_totals(exam, tables, states))
    judged = judged_tables(exam, abilities)
    tables = dict(enumerate(judged)) | tables
    if state_levels is None and parameters.fit is not None:
        totals = _expected_totals(exam, tables, len(prior))
        prior = crowded_at_cuts(prior, totals, total_cuts(exam), parameters.fit.people)
    return prior, list(tables.values()), state_levels


def _expected_totals(exam: Exam, tables: dict[int, Floats], states: int) -> Floats:
    totals = np.zeros(states)
    for index, table in tables.items():
        totals += table @ outcome_points(exam.items[index])
    return totals


def _loss(exam: Exam) -> Floats:
    length = exam.length
    if length.losses is not None:
        return np.array(length.losses)
    by_default = DEFAULT_MISSED_CASE if exam.health is not None and length.false_pass is None else 1.0
    too_low = np.triu(np.ones((len(levels_of(exam)),) * 2), 1)
    return too_low * (length.missed_case or by_default) + too_low.T * (length.false_pass or 1.0)


def _rules(exam: Exam) -> Rules:
    length, rule = exam.length, stop_rule(exam)
    exactly = len(exam.items) if rule == "full" else length.questions
    # An author who gives only a most wants the least error within it.
    free = rule != "short" or exactly or length.mean_questions or (length.max_questions and not length.stop)
    # Items that are judged alike form one class, whose members are drawn at random anyway.
    all_alike = exam.parameters is None and len({item.difficulty or "medium" for item in exam.items}) == 1
    explores = rule == "short" and not all_alike and is_provisional(exam)
    return Rules(
        cost=length.cost if length.cost is not None else 0.0 if free else DEFAULT_COST,
        least=exactly or length.min_questions or 0,
        most=exactly or length.max_questions,
        mean=length.mean_questions,
        until_certain=rule == "certain",
        always=tuple(index for index, item in enumerate(exam.items) if is_required(item)),
        warm_up=0 if exam.health is None else len(exam.items) // 2 if rule == "certain" else _WARM_UP,
        opening=next((index for index, item in enumerate(exam.items) if item.id == length.opening), None),
        quotas=tuple(
            Quota(tuple(index for index, item in enumerate(exam.items) if item.topic == topic), least)
            for topic, least in topic_minimums(exam).items()
        ),
        max_exposure=1.0 if rule == "full" else length.max_exposure or 1.0,
        explore=_EXPLORED_SHARE if explores else 0.0,
    )
