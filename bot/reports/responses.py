"""People × items, as calibration and item analysis take them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from bot.records.attempts import Attempt
from bot.reports.cohort import Cohort
from config.exam import Exam, Response
from config.marking import outcome
from engine.arrays import Ints


@dataclass(frozen=True)
class Responses:
    exam: Exam
    """The current version, with its keys as last corrected."""
    attempts: list[Attempt]
    """One for each row: those that answered an item in its present wording."""
    given: list[list[Response]]
    """By item, with the declined ones."""
    outcomes: Ints
    """-1 where an item was declined, not asked, or asked in other words."""
    chosen: Ints
    """The choice picked on a single-choice item, else -1."""


def first_attempts(cohort: Cohort) -> list[Attempt]:
    """A retake may come after seeing the key."""
    return [attempt for attempt in cohort.attempts if attempt.number == 1]


def responses_of(cohort: Cohort, attempts: Sequence[Attempt]) -> Responses:
    form = cohort.form
    items = tuple(form.keyed_item(cohort.listing, item.id) for item in form.exam.items)
    present = {name: position for position, name in enumerate(form.questions)}
    columns = {
        version: {
            item.id: present.get(name) for item, name in zip(old.exam.items, old.questions, strict=True)
        }
        for version, old in cohort.forms.items()
    }

    @cache
    def cells(column: int, chosen: tuple[int, ...], typed: str | None) -> tuple[int, int]:
        item = items[column]
        marked = outcome(item, Response(chosen=chosen, typed=typed))
        return -1 if marked is None else marked, chosen[0] if item.kind == "single" and chosen else -1

    given: list[list[Response]] = [[] for _ in items]
    table = np.full((len(attempts), len(items), 2), -1, dtype=np.int16)
    for row, attempt in enumerate(attempts):
        column_of = columns[attempt.version]
        answers = {
            column: one.response for one in attempt.answers if (column := column_of[one.item]) is not None
        }
        for column, response in answers.items():
            given[column].append(response)
        if answers:
            table[row, list(answers)] = [
                cells(column, one.chosen, one.typed) for column, one in answers.items()
            ]
    kept = np.flatnonzero((table[:, :, 0] >= 0).any(axis=1))
    exam = form.exam.model_copy(update={"items": items})
    return Responses(
        exam, [attempts[row] for row in kept.tolist()], given, table[kept, :, 0], table[kept, :, 1]
    )
