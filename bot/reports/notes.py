"""The words that screens, exports and reports share."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.voice import Voice
from bot.records.attempts import Attempt
from bot.reports.cohort import BulkForm, Cohort
from bot.reports.disclosure import LEAST_GROUP, Span
from bot.reports.students import Flag
from config.calibrating.report import Finding


def student_notes(voice: Voice, flags: Sequence[Flag], attempt: Attempt | None) -> list[str]:
    notes: list[str] = list(flags)
    if attempt and attempt.cut_short:
        notes.append("cut_short")
    if attempt and attempt.worrying:
        notes.append("worrying")
    return [voice.plain(f"results.note_{note}") for note in notes]


def finding_text(voice: Voice, form: BulkForm, finding: Finding) -> str:
    return replace(finding, item=form.item_labels[finding.item]).describe(voice.language)


def span_name(voice: Voice, names: Sequence[str], span: Span) -> str:
    if span.first == span.last:
        return names[span.first]
    return voice.plain("results.span", first=names[span.first], last=names[span.last])


def disclosure_notes(cohort: Cohort, voice: Voice) -> list[str]:
    keys = ["disclosure", "one_a_month" if cohort.health else "one_a_person"]
    keys += ["withdrawn"] if cohort.withdrawn else []
    return [voice.plain(f"results.{key}", least=LEAST_GROUP) for key in keys]


def _asked(form: BulkForm) -> tuple[object, ...]:
    return form.wordings, form.exam.prompts, form.exam.levels, form.exam.length


def counting_notes(cohort: Cohort, voice: Voice) -> list[str]:
    """Which attempts the figures rest on, where that is a question."""
    if cohort.guarded:
        return disclosure_notes(cohort, voice)
    notes = []
    if len({attempt.person for attempt in cohort.attempts}) < len(cohort.attempts):
        notes.append(voice.plain(f"results.counts_{cohort.counting}"))
    # A corrected key or a new title makes a version too, but one that changes nothing for them.
    unlike = {version for version, form in cohort.forms.items() if _asked(form) != _asked(cohort.form)}
    if earlier := sum(attempt.version in unlike for attempt in cohort.attempts):
        notes.append(voice.plain("results.earlier_versions", count=earlier))
    return notes


def export_notes(cohort: Cohort, voice: Voice) -> list[str]:
    exams = [form.exam for form in cohort.forms.values()]
    if cohort.anonymous:
        notes = [voice.plain("results.about_anonymous"), *disclosure_notes(cohort, voice)]
    else:
        notes = [
            voice.plain("results.about_moment", moment=voice.moment(cohort.now, cohort.listing.time_zone)),
            voice.plain(f"results.counts_{cohort.counting}"),
        ]
    wanted = {
        "about_marks": any(exam.items for exam in exams),
        "about_totals": any(exam.items for exam in exams),
        "about_versions": len(exams) > 1,
        "about_essays": any(exam.prompts for exam in exams),
        "screening": cohort.health,
    }
    return notes + [voice.plain(f"results.{key}") for key, applies in wanted.items() if applies]
