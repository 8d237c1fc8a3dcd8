"""What may be shown of an anonymous test, or in a health check's reports.

Somebody who saw nineteen results yesterday and twenty today has learnt one person's. So attempts are
disclosed in batches of at least ten people, as they stood at the time, and if one is erased or taken back
its whole batch goes. Any two outputs, however far apart, then differ by whole batches.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.records.attempts import Attempt
from bot.records.listings import digest
from bot.records.results import Batch, Disclosure, Shown
from bot.reports.cohort import Cohort, Months

LEAST_GROUP = 10


def disclose(cohort: Cohort, before: Disclosure) -> Disclosure:
    """Fill in `cohort.disclosed`. The record returned must be stored before any of that is shown."""
    attempts = {attempt.id: attempt for attempt in cohort.attempts}
    batches = [batch for earlier in before.batches if (batch := _checked(earlier, attempts)).attempts]
    taken = [attempts[attempt_id] for batch in batches for attempt_id in batch.attempts]
    batches += _new_batches(cohort, taken)

    disclosed: defaultdict[Months, list[Attempt]] = defaultdict(list)
    for batch in batches:
        if not batch.withdrawn:
            disclosed[batch.months] += (_as_shown(attempts[key], one) for key, one in batch.attempts.items())
    # Ids are random, so their order tells neither the batch nor the time.
    cohort.disclosed = {
        months: sorted(disclosed[months], key=lambda one: one.id) for months in sorted(disclosed)
    }
    cohort.withdrawn = any(batch.withdrawn for batch in batches)
    return Disclosure(id=before.id, batches=batches)


def _seal(attempt: Attempt, answers: int) -> str:
    given = [(one.item, one.response.chosen, one.response.typed) for one in attempt.answers[:answers]]
    return digest(repr((attempt.seed, given)))


def _checked(batch: Batch, attempts: dict[str, Attempt]) -> Batch:
    kept = {key: shown for key, shown in batch.attempts.items() if key in attempts}
    intact = len(kept) == len(batch.attempts) and all(
        shown.seal == _seal(attempts[key], shown.answers) for key, shown in kept.items()
    )
    # The rest can never come back: the one that was still missing would stand out.
    return Batch(months=batch.months, attempts=kept, withdrawn=batch.withdrawn or not intact)


def _as_shown(attempt: Attempt, shown: Shown) -> Attempt:
    then = {"answers": attempt.answers[: shown.answers], "essays": attempt.essays[: shown.essays]}
    return attempt.model_copy(
        update={**then, "asking": None, "cut_short": "time" if shown.cut_short else None}
    )


def _new_batches(cohort: Cohort, taken: list[Attempt]) -> list[Batch]:
    """A person has one result: their first, or in a health check their first of each month."""
    zone = ZoneInfo(cohort.listing.time_zone)

    def month(attempt: Attempt) -> str:
        return f"{datetime.fromtimestamp(attempt.started, zone):%Y-%m}" if cohort.health else ""

    def batch(attempts: list[Attempt]) -> Batch:
        months = list(map(month, attempts))
        return Batch(months=(min(months), max(months)), attempts={one.id: _shown(one) for one in attempts})

    represented = {(attempt.person, month(attempt)) for attempt in taken}
    waiting: defaultdict[object, defaultdict[str, list[Attempt]]] = defaultdict(lambda: defaultdict(list))
    for attempt in cohort.attempts:
        said_something = attempt.essays or any(not one.response.declined for one in attempt.answers)
        if (
            attempt.finished is not None
            and said_something
            and (attempt.person, month(attempt)) not in represented
        ):
            represented.add((attempt.person, month(attempt)))
            waiting[_kind(attempt)][month(attempt)].append(attempt)

    batches: list[Batch] = []
    for months in waiting.values():
        too_few: dict[str, Attempt] = {}
        for attempts in months.values():
            attempts.sort(key=lambda attempt: attempt.id)
            # As small as may be, so that one erasure takes few others with it.
            count = len(attempts) // LEAST_GROUP
            batches += (batch(attempts[start::count]) for start in range(count))
            if not count:
                too_few |= {attempt.person: attempt for attempt in attempts}
        if len(too_few) >= LEAST_GROUP:
            batches.append(batch(list(too_few.values())))
    return batches


def _kind(attempt: Attempt) -> tuple[str, bool, bool]:
    """What could make one row stand out in its batch, such as a newcomer's short form among repeats."""
    repeat = attempt.anonymous and attempt.full_form and attempt.number > 1
    return attempt.version, attempt.anonymous, repeat


def _shown(attempt: Attempt) -> Shown:
    answers, cut_short = len(attempt.answers), attempt.cut_short is not None
    return Shown(
        answers=answers, essays=len(attempt.essays), cut_short=cut_short, seal=_seal(attempt, answers)
    )


@dataclass(frozen=True)
class Span:
    """Neighbouring bands or choices, counted as one."""

    first: int
    last: int
    count: int


def merge_small(people: Sequence[Sequence[str]]) -> list[Span]:
    """Join neighbours until each span holds ten different people, or only one span is left.

    A blanked cell could be had from the total by subtraction; a merged one cannot. Empty cells are merged
    too, or everybody in a lone band would be known to be in it.
    """
    starts: list[int] = []
    gathered: set[str] = set()
    for position in reversed(range(len(people))):
        gathered.update(people[position])
        if len(gathered) >= LEAST_GROUP:
            starts.insert(0, position)
            gathered = set()
    starts[:1] = [0]
    ends = [*starts[1:], len(people)]
    return [
        Span(start, end - 1, sum(map(len, people[start:end])))
        for start, end in zip(starts, ends, strict=True)
    ]
