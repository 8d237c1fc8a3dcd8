"""How many people are at each level."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.records.attempts import Attempt
from bot.reports.cohort import Cohort, Months
from bot.reports.disclosure import LEAST_GROUP, Span, merge_small
from bot.reports.students import students_of
from config.catalogue import Language


@dataclass(frozen=True)
class Month:
    """A health check's bands in one month, or over several that were each too small."""

    label: str
    bands: tuple[str, ...]
    spans: list[Span]

    @property
    def people(self) -> int:
        return sum(span.count for span in self.spans)


def counted_attempts(cohort: Cohort) -> list[Attempt]:
    if cohort.guarded:
        return cohort.disclosed_attempts
    return [student.counted for student in students_of(cohort) if student.counted]


def level_counts(cohort: Cohort, language: Language) -> dict[str, int]:
    """Lowest first; the levels that only an earlier version had come after. Empty if nobody has a level."""
    results = [marked for attempt in counted_attempts(cohort) if (marked := cohort.mark(attempt)).has_level]
    counts = Counter(one.form.level_names(language)[one.found.level] for one in results)
    names = cohort.level_names([one.attempt for one in results], language)
    return {name: counts[name] for name in names} if counts else {}


def _label(months: Months) -> str:
    return " – ".join(dict.fromkeys(months))


def bands_by_month(cohort: Cohort, language: Language) -> list[Month]:
    """There is no row for all months together: its finer spans would give away the merged ones."""
    rows = []
    for months, attempts in cohort.disclosed.items():
        people: defaultdict[tuple[str, ...], defaultdict[int, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for marked in map(cohort.mark, attempts):
            if marked.has_level:
                people[tuple(marked.form.level_names(language))][marked.found.level].append(
                    marked.attempt.person
                )
        for bands, by_band in people.items():
            if len({person for band in by_band.values() for person in band}) >= LEAST_GROUP:
                rows.append(
                    Month(_label(months), bands, merge_small([by_band[n] for n in range(len(bands))]))
                )
    return rows
