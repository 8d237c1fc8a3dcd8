"""A test's results as a workbook, or as CSV files."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain
from zoneinfo import ZoneInfo

from bot.conversation.voice import Voice
from bot.records.attempts import Attempt
from bot.records.essays import Essay
from bot.reports.cohort import Cohort, Marked
from bot.reports.columns import Columns, headings
from bot.reports.level_counts import bands_by_month
from bot.reports.notes import export_notes, span_name, student_notes
from bot.reports.students import Student, students_of
from config.sheets import Cell, Sheet, write_csv, write_xlsx

_ESSAY_COLUMNS = "prompt final grade score score_confidence review essay"


def export_files(cohort: Cohort, voice: Voice, suffix: str) -> dict[str, bytes]:
    """Each file under the ending of its name, the main one first."""
    export = (_Anonymous if cohort.anonymous else _Named)(cohort, voice)
    if suffix == "xlsx":
        return {".xlsx": write_xlsx(export.workbook())}
    return {
        f"-{name}.csv" if place else ".csv": write_csv(chain([sheet.header], sheet.rows))
        for place, (name, sheet) in enumerate(export.tables().items())
    }


class _Export:
    def __init__(self, cohort: Cohort, voice: Voice, attempts: Sequence[Attempt]) -> None:
        self.cohort = cohort
        self.voice = voice
        self.columns = Columns(cohort, attempts, voice)
        self.marked = {attempt.id: cohort.mark(attempt) for attempt in attempts}
        self.given = {key: self.columns.given(marked) for key, marked in self.marked.items()}

    def name(self, sheet: str) -> str:
        return self.voice.plain(f"results.sheet_{sheet}")

    def essay_cells(self, essay: Essay) -> list[Cell]:
        confidence = None if essay.confidence is None else round(essay.confidence, 3)
        needs_review = essay.stage in ("flagged", "second_look")
        review = self.voice.plain("results.yes") if needs_review else None
        asked = self.columns.prompts.of(essay)
        prompt = asked.heading if asked else self.voice.plain("grading.earlier_prompt")
        return [prompt, essay.final, essay.grade, essay.score, confidence, review, essay.text]

    def _questions(self) -> Iterator[list[Cell]]:
        for question in self.columns.questions:
            form = question.form
            item = form.in_language(self.voice.language).items[question.position]
            key = form.keyed_item(self.cohort.listing, item.id).correct
            yield [question.heading, item.text, " / ".join(item.choices), " / ".join(key)]
        for asked in self.columns.prompts.all:
            yield [asked.heading, asked.prompt.text]

    def explanations(self) -> list[Sheet]:
        notes = [[note] for note in export_notes(self.cohort, self.voice)]
        return [
            Sheet(self.name("items"), headings(self.voice, "item question choices key"), self._questions()),
            Sheet(self.name("about"), [self.cohort.title(self.voice.language)], notes, wrap=True),
        ]


class _Named(_Export):
    def __init__(self, cohort: Cohort, voice: Voice) -> None:
        super().__init__(cohort, voice, cohort.attempts)
        self._students = list(enumerate(students_of(cohort), 1))
        self._zone = ZoneInfo(cohort.listing.time_zone)
        self._retaken = any(len(student.attempts) > 1 for _, student in self._students)

    def workbook(self) -> list[Sheet]:
        sheets = [self._by_student(texts=False)]
        if self._retaken:
            sheets.append(self._by_attempt(texts=False))
        if self.columns.questions:
            sheets.append(self._answers())
        if self.columns.prompts.all:
            sheets.append(self._essays())
        return sheets + self.explanations()

    def tables(self) -> dict[str, Sheet]:
        """A CSV file is one table, so its rows hold the answers and essays too."""
        tables = {"students": self._by_student(texts=True)}
        if self._retaken:
            tables["attempts"] = self._by_attempt(texts=True)
        if any(essay.attempt is None for essay in self.cohort.essays.values()):
            tables["essays"] = self._essays()
        return tables

    def _moment(self, at: float | None) -> str | None:
        return None if at is None else datetime.fromtimestamp(at, self._zone).isoformat(" ", "seconds")[:19]

    @staticmethod
    def _who(row: int, student: Student) -> list[Cell]:
        entry = student.entry
        return [row, entry.number, entry.name] if entry else [row, None, student.name]

    def _attempt_headings(self, texts: bool) -> list[str]:
        return [
            *headings(self.voice, "attempt version started finished"),
            *self.columns.result_headings(),
            *self.columns.essay_headings(texts=texts),
            *self.columns.item_headings(both=texts),
            *(headings(self.voice, "order") if texts and self.columns.questions else ()),
        ]

    def _attempt_cells(self, attempt: Attempt, texts: bool) -> list[Cell]:
        marked, given = self.marked[attempt.id], self.given[attempt.id]
        items = self.columns.item_cells(given, *(("first", "second") if texts else ("points",)))
        return [
            attempt.number,
            self.cohort.version_numbers[attempt.version],
            self._moment(attempt.started),
            self._moment(attempt.finished),
            *self.columns.result_cells(marked),
            *self.columns.essay_cells(attempt, texts=texts),
            *items,
            *([self.columns.order(given)] if texts and items else ()),
        ]

    def _by_student(self, *, texts: bool) -> Sheet:
        about_attempt = self._attempt_headings(texts)
        rows = (
            [
                *self._who(row, student),
                student.label,
                student.telegram_name,
                self.voice.plain(f"results.status_{student.status}"),
                "; ".join(student_notes(self.voice, student.flags, student.counted)),
                len(student.attempts),
                *(
                    self._attempt_cells(student.counted, texts)
                    if student.counted
                    else [None] * len(about_attempt)
                ),
            ]
            for row, student in self._students
        )
        header = headings(self.voice, "row number name given_as telegram status notes attempts")
        return Sheet(self.name("people" if self.cohort.health else "students"), header + about_attempt, rows)

    def _by_attempt(self, *, texts: bool) -> Sheet:
        rows = (
            [
                *self._who(row, student),
                self.voice.plain("results.yes") if attempt is student.counted else None,
                "; ".join(student_notes(self.voice, student.flags, attempt)),
                *self._attempt_cells(attempt, texts),
            ]
            for row, student in self._students
            for attempt in student.attempts
        )
        header = headings(self.voice, "row number name counts notes") + self._attempt_headings(texts)
        return Sheet(self.name("attempts"), header, rows)

    def _answers(self) -> Sheet:
        rows = (
            [
                *self._who(row, student),
                attempt.number,
                *self.columns.item_cells(given, "text"),
                self.columns.order(given),
            ]
            for row, student in self._students
            for attempt in student.attempts
            if (given := self.given[attempt.id])
        )
        header = [*headings(self.voice, "row number name attempt"), *self.columns.item_headings()]
        return Sheet(self.name("answers"), header + headings(self.voice, "order"), rows)

    def _essays(self) -> Sheet:
        essays = self.cohort.essays
        written = (
            [
                *self._who(row, student),
                attempt.number,
                self._moment(essay.submitted),
                *self.essay_cells(essay),
            ]
            for row, student in self._students
            for attempt in student.attempts
            for essay in filter(None, map(essays.get, attempt.essays))
        )
        imported: Iterator[list[Cell]] = (
            [None, None, essay.label, None, None, *self.essay_cells(essay)]
            for essay in essays.values()
            if essay.attempt is None
        )
        header = headings(self.voice, f"row number name attempt submitted {_ESSAY_COLUMNS}")
        return Sheet(self.name("essays"), header, chain(written, imported), wrap=True)


class _Anonymous(_Export):
    """Reads only what is disclosed, and nothing of who, when, which version or in what order."""

    def __init__(self, cohort: Cohort, voice: Voice) -> None:
        super().__init__(cohort, voice, cohort.disclosed_attempts)

    def workbook(self) -> list[Sheet]:
        sheets = list(self.tables().values())
        if self.cohort.health and self.columns.questions:
            rows = (
                (month.label, span_name(self.voice, month.bands, span), span.count, month.people)
                for month in bands_by_month(self.cohort, self.voice.language)
                for span in month.spans
            )
            sheets.append(
                Sheet(self.name("months"), headings(self.voice, "month level people everybody"), rows)
            )
        return sheets + self.explanations()

    def tables(self) -> dict[str, Sheet]:
        tables = {}
        if self.columns.questions:
            header = [*self.columns.result_headings(), *self.columns.item_headings(both=True)]
            tables["responses"] = Sheet(self.name("responses"), header, self._responses())
        if self.columns.prompts.all:
            # Apart from the answers: an essay seen while grading would otherwise lead to its writer's row.
            ids = (essay for marked in self.marked.values() for essay in marked.attempt.essays)
            essays = sorted(
                filter(None, map(self.cohort.essays.get, ids)), key=lambda one: (one.prompt, one.text)
            )
            header = headings(self.voice, _ESSAY_COLUMNS)
            tables["essays"] = Sheet(self.name("essays"), header, map(self.essay_cells, essays), wrap=True)
        return tables

    def _responses(self) -> Iterator[list[Cell]]:
        def content(marked: Marked) -> tuple[object, ...]:
            answers = sorted((one.column, one.text) for one in self.given[marked.attempt.id])
            return marked.found.level, marked.found.total, answers

        for marked in sorted(self.marked.values(), key=content):
            answers = self.columns.item_cells(self.given[marked.attempt.id], "first", "second")
            yield [*self.columns.result_cells(marked), *answers]
