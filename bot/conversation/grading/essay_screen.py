"""How an essay looks to the instructor who grades it: without its writer's name or its score."""

from collections.abc import Sequence
from math import ceil

from markupsafe import Markup

from bot.conversation.effects import Button
from bot.conversation.grading.desk import Desk
from bot.conversation.grading.outcome import reasons
from bot.conversation.grading.progress import agreement_in_brief, offer_to_score, prompt_name
from bot.conversation.grading.queues import BROWSED, QUEUES
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, bold, button, clipped, in_rows, lines, paragraphs, quoted
from bot.records.essays import Essay
from bot.records.people import Member, Session
from bot.records.scorers import GRADED

# A longer scale is shown as ranges of ten, each of which opens to its grades.
_MOST_GRADE_BUTTONS = 21
_RANGE = 10
_ROW = 7


def nameable(desk: Desk, essay: Essay) -> bool:
    return not (essay.anonymous or desk.listing.anonymous) and bool(essay.person or essay.label)


def name_keys(desk: Desk, essay: Essay) -> list[str]:
    """What `writer_name` reads, for loading many at once."""
    if not (essay.person and nameable(desk, essay)):
        return []
    return [
        Member.key_of(Member.id_for(desk.listing.class_id or "", essay.person)),
        Session.key_of(essay.person),
    ]


def writer_name(ledger: Ledger, desk: Desk, essay: Essay) -> str:
    if not nameable(desk, essay):
        return ""
    if essay.person is None:
        return essay.label
    ledger.load(name_keys(desk, essay))
    member = ledger.get(Member, Member.id_for(desk.listing.class_id or "", essay.person))
    session = ledger.get(Session, essay.person)
    return (member.label if member else "") or (session.name if session else "")


def _notes(voice: Voice, desk: Desk, essay: Essay, queue: str) -> Markup:
    copies = desk.pile.copies_of(essay.id)
    # "Uncertain" gives no score away, but is news only to someone who came for the flagged essays.
    flagged = essay.flags and (queue == "flagged" or essay.flags != ("uncertain",))
    disputed = essay.second_look == "asked" and essay.score_released and essay.grade is None
    return lines(
        voice.say("grading.note_second_look") if essay.second_look == "asked" else None,
        voice.say("grading.note_score_seen", score=essay.score) if disputed else None,
        voice.say("grading.note_flagged", reasons=reasons(voice, essay.flags)) if flagged else None,
        voice.say("grading.note_copies", count=len(copies)) if copies else None,
        voice.say("grading.note_grade", grade=essay.grade) if essay.grade is not None else None,
    )


def essay_text(voice: Voice, desk: Desk, essay: Essay, queue: str, name: str = "") -> Markup:
    pile, (low, high) = desk.pile, desk.scorer.prompt.scale
    place = voice.plain(
        f"grading.place_{queue}",
        graded=pile.count(*GRADED),
        total=len(pile.stages),
        count=len(QUEUES[queue](pile)),
    )
    heading = Markup("{} · {}").format(bold(prompt_name(voice, desk)), place)
    return paragraphs(
        lines(heading, agreement_in_brief(voice, desk) if queue == "next" else None),
        lines(
            Markup("<i>{}</i>").format(clipped(desk.scorer.prompt.text, 200)),
            voice.say("grading.written_by", name=name) if name else None,
            quoted(essay.text),
        ),
        lines(_notes(voice, desk, essay, queue), voice.say("grading.your_grade", low=low, high=high)),
    )


def _even_rows(buttons: Sequence[Button]) -> list[Sequence[Button]]:
    return in_rows(buttons, ceil(len(buttons) / ceil(len(buttons) / _ROW)))


def _grade_rows(
    voice: Voice, desk: Desk, essay: Essay, queue: str, opened: int | None
) -> list[Sequence[Button]]:
    grades = desk.scorer.grades

    def one(place: int) -> Button:
        return button(str(grades[place]), "grade", essay.id, queue, essay.ticket, place)

    if len(grades) <= _MOST_GRADE_BUTTONS:
        return _even_rows([one(place) for place in range(len(grades))])
    width = max(_RANGE, ceil(len(grades) / 30))
    ranges = [range(start, min(start + width, len(grades))) for start in range(0, len(grades), width)]
    if opened is not None and opened < len(ranges):
        others = voice.button("grading.other_grades", "essay", essay.id, queue)
        return [*_even_rows([one(place) for place in ranges[opened]]), [others]]
    openers = [
        button(f"{grades[span[0]]}–{grades[span[-1]]}", "essay-range", essay.id, queue, number)
        if len(span) > 1
        else one(span[0])
        for number, span in enumerate(ranges)
    ]
    return in_rows(openers, 4)


def essay_rows(
    voice: Voice, desk: Desk, essay: Essay, queue: str, *, named: bool, opened: int | None
) -> list[Sequence[Button] | Button | None]:
    here, training = (essay.id, queue), desk.scorer.training
    group = next((group for group in desk.pile.copies if essay.id in group), None)
    copy = group[(group.index(essay.id) + 1) % len(group)] if group else None
    aids = [
        voice.button("grading.why", "essay-why", essay.id) if training else None,
        voice.button("grading.who", "essay-who", *here) if nameable(desk, essay) and not named else None,
        voice.button("grading.see_copy", "essay-aside", copy) if copy else None,
    ]
    ready = queue == "next" and training and training.agreement and training.agreement.fair
    return [
        *_grade_rows(voice, desk, essay, queue, opened),
        [aid for aid in aids if aid],
        offer_to_score(voice, desk) if ready and desk.pile.count("unscored") else None,
        [
            voice.button("grading.onward" if queue in BROWSED else "grading.skip", "essay-skip", *here),
            voice.button("grading.stop", "essay-stop", essay.id),
        ],
    ]
