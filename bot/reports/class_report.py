"""The class report: one HTML file that loads nothing and runs nothing."""

from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from statistics import mean

from jinja2 import Environment, StrictUndefined

from bot.conversation.respondent.result_screen import per_cent
from bot.conversation.voice import Voice
from bot.records.essays import Essay
from bot.reports.cohort import Cohort
from bot.reports.disclosure import LEAST_GROUP
from bot.reports.item_analysis import analyse_items, tally_health_items
from bot.reports.level_counts import bands_by_month, counted_attempts, level_counts
from bot.reports.notes import counting_notes, student_notes
from bot.reports.prompts import Asked, Prompts
from bot.reports.students import Student, students_of
from config.calibrating.fitting import LEAST_PEOPLE

_TEMPLATE = Environment(
    autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
).from_string((files("bot.reports") / "class_report.html").read_text("utf-8"))


@dataclass(frozen=True)
class PromptFigures:
    asked: Asked
    essays: int
    grades: Counter[int]
    scores: Counter[int]
    """Of the essays that have no grade and need no review."""

    @property
    def marks(self) -> list[int]:
        """The whole scale if it is short, else the marks that were given."""
        low, high = self.asked.prompt.scale
        return sorted({*self.grades, *self.scores, *(range(low, high + 1) if high - low <= 10 else ())})

    @property
    def waiting(self) -> int:
        return self.essays - self.grades.total() - self.scores.total()

    @property
    def mean(self) -> float | None:
        marks = list((self.grades + self.scores).elements())
        return mean(marks) if marks else None


def _prompt_figures(cohort: Cohort, prompts: Prompts) -> list[PromptFigures]:
    ids = [essay for attempt in counted_attempts(cohort) for essay in attempt.essays]
    essays = list(filter(None, map(cohort.essays.get, ids)))
    if not cohort.guarded:
        essays += (essay for essay in cohort.essays.values() if essay.attempt is None)

    def figures(asked: Asked, own: list[Essay]) -> PromptFigures:
        grades = Counter(essay.grade for essay in own if essay.grade is not None)
        scores = Counter(essay.final for essay in own if essay.grade is None and essay.final is not None)
        return PromptFigures(asked, len(own), grades, scores)

    return [figures(asked, [one for one in essays if prompts.of(one) is asked]) for asked in prompts.all]


def _student_row(cohort: Cohort, voice: Voice, prompts: Prompts, student: Student) -> dict[str, object]:
    attempt = student.counted
    marked = cohort.mark(attempt) if attempt else None
    levelled = marked if marked and marked.has_level else None
    essays = filter(None, map(cohort.essays.get, attempt.essays if attempt else ()))
    return {
        "name": student.name,
        "status": student.status,
        "notes": student_notes(voice, student.flags, attempt),
        "level": levelled.form.level_names(voice.language)[levelled.found.level] if levelled else "",
        "found": levelled.found if levelled else None,
        "essays": {prompts.of(essay): essay for essay in essays},
    }


def class_report(cohort: Cohort, voice: Voice) -> bytes:
    """A health check's names nobody and has no group under ten, so that it can be passed on."""
    health, has_items = cohort.health, bool(cohort.form.exam.items)
    students = [] if cohort.guarded else students_of(cohort)
    prompts = Prompts(cohort, cohort.disclosed_attempts if cohort.guarded else cohort.attempts, voice)
    page = _TEMPLATE.render(
        language=voice.language,
        chance=per_cent,
        t=lambda key, **values: voice.plain(f"results.{key}", **values),
        title=cohort.title(voice.language),
        class_name=cohort.class_name,
        day=voice.day(cohort.now, cohort.listing.time_zone),
        health=health,
        least_group=LEAST_GROUP,
        least_people=LEAST_PEOPLE,
        notes=counting_notes(cohort, voice),
        disclosed=len({attempt.person for attempt in cohort.disclosed_attempts}),
        statuses=Counter(student.status for student in students),
        levels={} if health else level_counts(cohort, voice.language),
        months=bands_by_month(cohort, voice.language) if health else [],
        items=(tally_health_items if health else analyse_items)(cohort, voice) if has_items else [],
        prompts=[] if health else _prompt_figures(cohort, prompts),
        students=[_student_row(cohort, voice, prompts, student) for student in students],
    )
    return page.encode("utf-8", errors="replace")
