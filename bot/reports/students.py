"""A row for everybody who is expected or has come: where they stand, and which attempt counts."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from bot.conversation.results.roster import match_labels
from bot.records.attempts import Attempt
from bot.records.people import RosterEntry
from bot.reports.cohort import Cohort
from config.text import fold

Status = Literal["finished", "working", "stuck", "due", "absent", "unjoined", "expired"]
OWING: tuple[Status, ...] = ("stuck", "due", "absent")
"""Those whom a reminder goes to. Whoever is at it this minute is left in peace."""
Flag = Literal["duplicate", "unlisted", "ambiguous"]

_DAY = 24 * 3600
_STUCK_ON_A_QUESTION = 15 * 60
_STUCK_ON_AN_ESSAY = 2 * 3600


@dataclass
class Student:
    person: str | None = None
    """None for somebody on the roster who has not joined."""
    entry: RosterEntry | None = None
    label: str = ""
    telegram_name: str = ""
    flags: list[Flag] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    counted: Attempt | None = None
    """The finished attempt that is their result; failing that, the one under way."""
    status: Status = "unjoined"

    @property
    def name(self) -> str:
        return self.entry.label if self.entry else self.label or self.telegram_name or "—"


def students_of(cohort: Cohort) -> list[Student]:
    """In the roster's order, then by name. Nothing of this may be shown for an anonymous test."""
    labelled = [member for member in cohort.members if member.label]
    listed: defaultdict[int, list[Student]] = defaultdict(list)
    others = []
    for member, match in zip(
        labelled, match_labels([member.label for member in labelled], cohort.roster), strict=True
    ):
        student = Student(member.person, label=member.label, flags=["duplicate"] if match.duplicates else [])
        if len(match.entries) == 1:
            student.entry = cohort.roster[match.entries[0]]
            listed[match.entries[0]].append(student)
            continue
        if cohort.roster:
            student.flags.append("ambiguous" if match.entries else "unlisted")
        others.append(student)

    attempts = defaultdict(list)
    for attempt in cohort.attempts:
        attempts[attempt.person].append(attempt)
    # A member who gave no name may have come only for an anonymous test, which a list here would give away.
    everybody = {*attempts, *(member.person for member in cohort.members if cohort.anonymous)}
    others += map(Student, sorted(everybody - {member.person for member in labelled}))
    students = [
        student
        for position, entry in enumerate(cohort.roster)
        for student in listed.get(position) or [Student(entry=entry)]
    ]
    for student in (*students, *others):
        if student.person:
            student.telegram_name = cohort.names.get(student.person, "")
            student.attempts = attempts[student.person]
            student.counted = _counted(cohort, student.attempts)
            student.status = _status(cohort, student.person, student.attempts)
    return students + sorted(others, key=_natural_order)


def _natural_order(student: Student) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), fold(student.name))


def _has_result(attempt: Attempt) -> bool:
    """One that was only opened, and ran out, is no result and must not displace one."""
    return attempt.finished is not None and bool(attempt.answers or attempt.essays)


def _counted(cohort: Cohort, attempts: list[Attempt]) -> Attempt | None:
    finished = list(filter(_has_result, attempts))
    if not finished:
        return attempts[-1] if attempts else None
    if len(finished) == 1 or cohort.counting == "latest":
        return finished[-1]
    if cohort.counting == "first":
        return finished[0]
    return max(reversed(finished), key=lambda attempt: _merit(cohort, attempt))


def _merit(cohort: Cohort, attempt: Attempt) -> tuple[float, ...]:
    """Points compare only where every item was marked, as an adaptive test asks the able harder ones."""
    found = cohort.mark(attempt).found
    essays = [cohort.essays[one].final or 0 for one in attempt.essays if one in cohort.essays]
    if not found.answered:
        return -1, 0, 0, sum(essays)
    expected = sum(level * chance for level, chance in enumerate(found.posterior))
    share = found.total / found.most if found.complete and found.most else 0
    return found.level, round(expected, 9), share, sum(essays)


def _this_round(cohort: Cohort, attempts: list[Attempt]) -> list[Attempt]:
    """A repeated check is due again once its interval has passed."""
    if not cohort.listing.repeat_days:
        return attempts
    since = cohort.now - cohort.listing.repeat_days * _DAY
    return [attempt for attempt in attempts if (attempt.finished or attempt.asked_at) > since]


def _status(cohort: Cohort, person: str, earlier: list[Attempt]) -> Status:
    attempts = _this_round(cohort, earlier)
    if any(map(_has_result, attempts)):
        return "finished"
    if attempts:
        last = attempts[-1]
        patience = _STUCK_ON_A_QUESTION if last.asking else _STUCK_ON_AN_ESSAY
        left = last.set_aside or last.cut_short or cohort.now - last.asked_at > patience
        return "stuck" if left else "working"
    standing = cohort.standings.get(person)
    if not (earlier or (standing and standing.begun)):
        return "absent"
    return "due" if cohort.listing.repeat_days else "expired"
