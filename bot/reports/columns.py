"""One attempt as the cells of a row, under headings that fit every version of the test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.conversation.voice import Voice
from bot.records.attempts import Attempt
from bot.reports.cohort import BulkForm, Cohort, Marked
from bot.reports.prompts import Prompts
from config.exam import Item, Response
from config.sheets import Cell


def headings(voice: Voice, names: str) -> list[str]:
    return [voice.plain(f"results.column_{name}") for name in names.split()]


def answer_text(voice: Voice, item: Item, response: Response) -> str:
    if response.declined:
        return voice.plain("results.declined")
    if response.typed is not None:
        return response.typed or voice.plain("results.dont_know")
    return " / ".join(item.choices[choice] for choice in response.chosen)


@dataclass(frozen=True)
class Question:
    """An item in one wording, from the newest version that has it."""

    heading: str
    form: BulkForm
    position: int


class Given(NamedTuple):
    """One answer, as cells."""

    column: int
    text: str
    points: int | None
    first: Cell
    """Under the item's id, what `mitate calibrate` reads: a question's mark, or a rating's choice."""
    second: Cell
    """The other of the two."""


class Columns:
    def __init__(self, cohort: Cohort, attempts: Sequence[Attempt], voice: Voice) -> None:
        self._cohort = cohort
        self._voice = voice
        forms = cohort.forms_of(attempts)
        self._levels = (
            cohort.level_names(attempts, voice.language) if any(f.exam.items for f in forms) else []
        )
        self.prompts = Prompts(cohort, attempts, voice)
        self.questions: list[Question] = []
        columns: dict[tuple[str, int], int] = {}
        for form in forms:
            for position, name in enumerate(form.questions):
                if columns.setdefault(name, len(columns)) == len(self.questions):
                    label = form.item_labels[form.exam.items[position].id]
                    self.questions.append(Question(cohort.heading(form, label), form, position))
        self._columns = {form: [columns[name] for name in form.questions] for form in forms}
        self._described = cache(self._describe)

    def _describe(
        self, form: BulkForm, item_id: str, chosen: tuple[int, ...], typed: str | None, outcome: int | None
    ) -> Given:
        position = form.positions[item_id]
        item = form.in_language(self._voice.language).items[position]
        text = answer_text(self._voice, item, Response(chosen=chosen, typed=typed))
        points = None if outcome is None else form.points[position][outcome]
        both = (text, points) if item.kind == "rating" and outcome is not None else (points, text)
        return Given(self._columns[form][position], text, points, *both)

    def given(self, marked: Marked) -> list[Given]:
        """In the order asked."""
        form, describe = marked.form, self._described
        return [
            describe(form, one.item, one.response.chosen, one.response.typed, outcome)
            for one, outcome in zip(marked.attempt.answers, marked.outcomes.values(), strict=True)
        ]

    def result_headings(self) -> list[str]:
        if not self._levels:
            return []
        names = "level confidence total lowest_total highest_total out_of answered declined"
        chances = [self._voice.plain("results.column_chance", level=level) for level in self._levels]
        return [*headings(self._voice, names), *chances]

    def result_cells(self, marked: Marked) -> list[Cell]:
        """An attempt still under way has a posterior but no level. A total is given only when it is known."""
        found = marked.found
        if not self._levels:
            return []
        if not found.answered:
            return [*[None] * 6, 0, found.declined, *[None] * len(self._levels)]
        names = marked.form.level_names(self._voice.language)
        chances = {name: round(chance, 6) for name, chance in zip(names, found.posterior, strict=True)}
        level = names[found.level] if marked.has_level else None
        return [
            level,
            chances[level] if level else None,
            found.total if found.complete else None,
            *marked.totals,
            found.most,
            found.answered,
            found.declined,
            *map(chances.get, self._levels),
        ]

    def essay_headings(self, *, texts: bool) -> list[str]:
        parts = ("final", "grade", "score", "text") if texts else ("final", "grade", "score")
        return [
            self._voice.plain(f"results.prompt_{part}", prompt=one.heading)
            for one in self.prompts.all
            for part in parts
        ]

    def essay_cells(self, attempt: Attempt, *, texts: bool) -> list[Cell]:
        essays = {
            self.prompts.of(one): one for one in filter(None, map(self._cohort.essays.get, attempt.essays))
        }
        cells: list[Cell] = []
        for essay in map(essays.get, self.prompts.all):
            cells += ((essay.final, essay.grade, essay.score, essay.text) if essay else [None] * 4)[
                : 3 + texts
            ]
        return cells

    def item_headings(self, *, both: bool = False) -> list[str]:
        firsts = [question.heading for question in self.questions]
        rated = [question.form.exam.items[question.position].kind == "rating" for question in self.questions]
        seconds = [
            self._voice.plain("results.item_points" if rating else "results.item_answer", item=heading)
            for heading, rating in zip(firsts, rated, strict=True)
        ]
        return firsts + seconds if both else firsts

    def item_cells(self, given: list[Given], *fields: str) -> list[Cell]:
        """A run of cells, one for each question, for each of these fields of `Given`."""
        cells: list[Cell] = [None] * (len(self.questions) * len(fields))
        for run, field in enumerate(map(Given._fields.index, fields)):
            start = run * len(self.questions)
            for one in given:
                cells[start + one[0]] = one[field]
        return cells

    def order(self, given: list[Given]) -> str:
        return " ".join([self.questions[one.column].heading for one in given])
