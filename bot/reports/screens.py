"""The instructor's results in the chat: a summary, and lists of who stands where."""

from collections import Counter
from math import ceil

from markupsafe import Markup

from bot.conversation.effects import Button, Message
from bot.conversation.ranges import by_ranges
from bot.conversation.results.requests import COUNTINGS, ROLLS, Roll
from bot.conversation.voice import Rows, Voice, bold, button, clipped, in_rows, lines, message, paragraphs
from bot.reports.cohort import Cohort
from bot.reports.disclosure import LEAST_GROUP
from bot.reports.level_counts import level_counts
from bot.reports.notes import counting_notes, student_notes
from bot.reports.students import OWING, Status, Student, students_of

_A_PAGE = 30
_BAR_WIDTH = 10
_ON_ROLL: dict[Roll, tuple[Status, ...]] = {
    "finished": ("finished", "expired"),
    "unfinished": ("stuck", "working"),
    "absent": ("due", "absent", "unjoined"),
}


def owed_a_reminder(cohort: Cohort) -> list[str]:
    return [student.person for student in students_of(cohort) if student.person and student.status in OWING]


def _on_roll(students: list[Student], roll: Roll) -> list[Student]:
    if roll == "flagged":
        return [student for student in students if student.flags]
    return [student for status in _ON_ROLL[roll] for student in students if student.status == status]


def _heading(cohort: Cohort, voice: Voice) -> Markup:
    return voice.say("results.heading", title=cohort.title(voice.language))


def _file_buttons(cohort: Cohort, voice: Voice) -> Rows:
    test_id, has_items = cohort.listing.id, bool(cohort.form.exam.items)
    chart = [voice.button("results.chart", "chart", test_id)] if has_items else []
    return [
        [*chart, voice.button("results.report", "report", test_id)],
        [voice.button(f"results.{suffix}", "export", test_id, suffix) for suffix in ("xlsx", "csv")],
        voice.button("results.improve", "improve", test_id, "") if has_items else None,
        [voice.button("results.refresh", "results", test_id), voice.button("teach.back", "test", test_id)],
    ]


def _anonymous_summary(cohort: Cohort, voice: Voice) -> Message:
    # An exact count that rose as somebody put their phone down would say who had answered.
    people = len({attempt.person for attempt in cohort.attempts if attempt.finished is not None})
    rounded = people // LEAST_GROUP * LEAST_GROUP
    text = paragraphs(
        _heading(cohort, voice),
        voice.say("results.at_least" if rounded else "results.fewer_than", count=rounded or LEAST_GROUP),
        voice.say("results.anonymous", least=LEAST_GROUP),
    )
    remind = voice.button("results.remind_unnamed", "remind", cohort.listing.id)
    return message(text, [remind if cohort.listing.class_id else None, *_file_buttons(cohort, voice)])


def _level_bars(cohort: Cohort, voice: Voice) -> Markup:
    counts = {} if cohort.guarded else level_counts(cohort, voice.language)
    everybody = sum(counts.values())
    return lines(
        *(
            Markup("<code>{}</code> {} {}").format(
                ("█" * ceil(_BAR_WIDTH * count / everybody - 0.5)).ljust(_BAR_WIDTH, "░"), name, count
            )
            for name, count in reversed(counts.items())
        )
    )


def summary(cohort: Cohort, voice: Voice) -> Message:
    if cohort.anonymous:
        return _anonymous_summary(cohort, voice)
    test_id, students = cohort.listing.id, students_of(cohort)
    statuses = Counter(student.status for student in students)
    rolls = {roll: len(_on_roll(students, roll)) for roll in ROLLS}
    late = sum(bool(one.status == "finished" and one.counted and one.counted.cut_short) for one in students)
    others = (status for roll in _ON_ROLL.values() for status in roll if status != "finished")
    text = paragraphs(
        _heading(cohort, voice),
        lines(
            voice.say("results.this_round", count=days) if (days := cohort.listing.repeat_days) else None,
            voice.say("results.tally_finished", count=statuses["finished"], everybody=len(students)),
            voice.say("results.tally_cut_short", count=late) if late else None,
            *(voice.say(f"results.tally_{one}", count=statuses[one]) for one in others if statuses[one]),
            voice.say("results.tally_flagged", count=rolls["flagged"]) if rolls["flagged"] else None,
        ),
        _level_bars(cohort, voice),
        None if cohort.health else lines(*counting_notes(cohort, voice)),
    )
    lists = [
        voice.button(f"results.roll_{roll}", "who", test_id, place, 0, count=count)
        for place, (roll, count) in enumerate(rolls.items())
        if count
    ]
    owing = sum(statuses[status] for status in OWING)
    remind = voice.button("results.remind", "remind", test_id, count=owing) if owing else None
    countings = _counting_buttons(cohort, voice, students)
    may_allow = _may_get_allowances(cohort, students)
    allow = voice.button("results.allowances", "pick-student", test_id, 0) if may_allow else None
    return message(text, [*in_rows(lists, 2), remind, allow, countings, *_file_buttons(cohort, voice)])


def _may_get_allowances(cohort: Cohort, students: list[Student]) -> list[Student]:
    return [] if cohort.guarded else [student for student in students if student.label]


def student_picker(cohort: Cohort, voice: Voice, group: int) -> Message:
    if not (students := _may_get_allowances(cohort, students_of(cohort))):
        return summary(cohort, voice)
    test_id = cohort.listing.id
    people = [button(clipped(one.name, 40), "student", test_id, one.person or "") for one in students]
    choices = by_ranges(people, group, "pick-student", test_id)
    above = ("pick-student", test_id, "0") if group else ("results", test_id)
    text = lines(_heading(cohort, voice), voice.say("results.pick_student"))
    return message(text, [*choices, voice.button("teach.back", *above)])


def _counting_buttons(cohort: Cohort, voice: Voice, students: list[Student]) -> list[Button]:
    if cohort.health or all(len(student.attempts) < 2 for student in students):
        return []
    return [
        voice.button(f"results.count_{counting}", "counts", cohort.listing.id, place)
        for place, counting in enumerate(COUNTINGS)
        if counting != cohort.counting
    ]


def _progress(cohort: Cohort, voice: Voice, student: Student) -> list[str]:
    status = voice.plain(f"results.status_{student.status}")
    if student.counted is None or student.status == "due":
        return [status]
    if student.status != "finished":
        last = student.attempts[-1]
        if last.asking is None and (last.answers or not cohort.forms[last.version].exam.items):
            return [status, voice.plain("results.at_essay", number=len(last.essays) + 1)]
        return [status, voice.plain("results.at_question", number=len(last.answers) + 1)]
    marked = cohort.mark(student.counted)
    found, written, prompts = marked.found, len(student.counted.essays), len(marked.form.exam.prompts)
    return [
        marked.form.level_names(voice.language)[found.level] if marked.has_level else "",
        f"{found.total}/{found.most}" if found.complete else "",
        voice.plain("results.essays_in", count=written, most=prompts) if written < prompts else "",
    ]


def _line(cohort: Cohort, voice: Voice, student: Student, roll: Roll) -> Markup:
    notes = student_notes(voice, student.flags, None if student.status == "due" else student.counted)
    typed = voice.plain("results.typed", label=student.label, name=student.telegram_name)
    details = [typed] if roll == "flagged" else _progress(cohort, voice, student)
    parts = [*(clipped(part, 70) for part in details), *(f"⚠ {note}" for note in notes)]
    return Markup(" · ").join(filter(None, [bold(clipped(student.name, 40)), *parts]))


def roll_call(cohort: Cohort, voice: Voice, roll: Roll, page: int) -> Message:
    students = [] if cohort.anonymous else _on_roll(students_of(cohort), roll)
    if not students:
        return summary(cohort, voice)
    test_id, pages = cohort.listing.id, ceil(len(students) / _A_PAGE)
    page = min(page, pages - 1)
    shown = students[page * _A_PAGE :][:_A_PAGE]
    name = voice.plain(f"results.roll_{roll}", count=len(students))
    place = voice.plain("results.page", page=page + 1, pages=pages) if pages > 1 else None
    text = paragraphs(
        lines(_heading(cohort, voice), name),
        lines(*(_line(cohort, voice, one, roll) for one in shown)),
        place,
    )
    turns = [
        voice.button(f"results.{way}", "who", test_id, ROLLS.index(roll), to)
        for way, to in (("previous", page - 1), ("next", page + 1))
        if 0 <= to < pages
    ]
    return message(text, [turns, voice.button("teach.back", "results", test_id)])
