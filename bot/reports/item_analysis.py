"""How each item of the current version has fared."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from bot.conversation.voice import Voice
from bot.reports.cohort import BulkForm, Cohort
from bot.reports.columns import answer_text
from bot.reports.disclosure import LEAST_GROUP, merge_small
from bot.reports.notes import finding_text, span_name
from bot.reports.responses import Responses, first_attempts, responses_of
from config.calibrating.fitting import LEAST_PEOPLE, Calibration, calibrate
from config.exam import Item, Response
from config.marking import outcome

_COMMONEST_TYPED = 6


@dataclass(frozen=True)
class Pick:
    text: str
    count: int
    share: float
    right: bool = False


@dataclass(frozen=True)
class ItemFigures:
    label: str
    item: Item
    picks: list[Pick]
    answered: int = 0
    right: float | None = None
    """The share of those who were asked."""
    right_overall: float | None = None
    """The share expected had everybody been asked. None where they were."""
    discrimination: float | None = None
    finding: str = ""


def analyse_items(cohort: Cohort, voice: Voice) -> list[ItemFigures]:
    """An adaptive test gives hard items to able people, so raw shares and item-total correlations mislead.

    A calibration treats what was not asked as missing, and its figures hold whoever was asked what.
    """
    responses = responses_of(cohort, cohort.disclosed_attempts if cohort.guarded else first_attempts(cohort))
    enough = len(responses.attempts) >= LEAST_PEOPLE
    fit = calibrate(responses.exam, responses.outcomes, responses.chosen) if enough else None
    return [_figures(cohort.form, responses, fit, column, voice) for column in range(len(responses.given))]


def _figures(
    form: BulkForm, responses: Responses, fit: Calibration | None, column: int, voice: Voice
) -> ItemFigures:
    item = form.in_language(voice.language).items[column]
    marks = responses.outcomes[:, column]
    marks = marks[marks >= 0]
    scored = item.kind != "rating" and len(marks) > 0
    overall = None
    if fit and (parameters := fit.exam.parameters) and scored and LEAST_GROUP <= len(marks) < fit.people:
        table = np.array(parameters.probabilities[item.id])
        overall = float(np.average(table[:, 1], weights=parameters.prior))
    findings = [one for one in fit.findings if one.item == item.id] if fit else []
    return ItemFigures(
        form.item_labels[item.id],
        item,
        _picks(responses.exam.items[column], item, responses.given[column], voice),
        len(marks),
        float(marks.mean()) if scored else None,
        overall,
        fit.discriminations.get(item.id) if fit else None,
        finding_text(voice, form, findings[0]) if findings else "",
    )


def _picks(keyed: Item, shown: Item, given: list[Response], voice: Voice) -> list[Pick]:
    if not given or keyed.kind == "oral":
        return []
    if keyed.choices:
        chosen = Counter(choice for response in given for choice in response.chosen)
        counted = [
            (text, chosen[n], keyed.choices[n] in keyed.correct) for n, text in enumerate(shown.choices)
        ]
        if declined := sum(response.declined for response in given):
            counted.append((voice.plain("results.declined"), declined, False))
    else:
        counted = [
            (answer_text(voice, shown, response), count, outcome(keyed, response) == 1)
            for response, count in Counter(given).most_common(_COMMONEST_TYPED)
        ]
    return [Pick(text, count, count / len(given), right) for text, count, right in counted]


def tally_health_items(cohort: Cohort, voice: Voice) -> list[ItemFigures]:
    """Only the choices picked, in groups of ten people or more."""
    attempts, form = cohort.disclosed_attempts, cohort.form
    present = {name: position for position, name in enumerate(form.questions)}
    picked: list[dict[str, int]] = [{} for _ in form.exam.items]
    for attempt in attempts:
        taken = cohort.forms[attempt.version]
        for answer in attempt.answers:
            position = present.get(taken.questions[taken.positions[answer.item]])
            if position is not None and len(answer.response.chosen) == 1:
                picked[position][attempt.id] = answer.response.chosen[0]

    figures = []
    for item, choices in zip(form.in_language(voice.language).items, picked, strict=True):
        # The last list holds those who declined or were not asked.
        people: list[list[str]] = [[] for _ in range(len(item.choices) + 1)]
        for attempt in attempts:
            people[choices.get(attempt.id, -1)].append(attempt.person)
        figures.append(
            ItemFigures(form.item_labels[item.id], item, _merged_picks(item, people[:-1], people[-1], voice))
        )
    return figures


def _merged_picks(item: Item, people: list[list[str]], silent: list[str], voice: Voice) -> list[Pick]:
    spans = merge_small(people) if people else []
    if len(spans) < 2:
        return []
    counted = [(span_name(voice, item.choices, span), span.count) for span in spans]
    if len(set(silent)) >= LEAST_GROUP:
        counted.append((voice.plain("results.no_answer"), len(silent)))
    elif silent:
        # Left out, they would be the number of people less the rest.
        largest = max(range(len(spans)), key=lambda place: spans[place].count)
        text, count = counted[largest]
        counted[largest] = voice.plain("results.or_no_answer", choice=text), count + len(silent)
    everybody = sum(count for _, count in counted)
    return [Pick(text, count, count / everybody) for text, count in counted]
