"""How a result looks."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.conversation.assessment import Assessment
from bot.conversation.effects import Button
from bot.conversation.health.safety import help_text
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.turn import Turn
from bot.conversation.voice import bold, lines, paragraphs
from config.exam import Level
from config.modelling import is_provisional

_BAR_WIDTH = 10


def per_cent(probability: float) -> str:
    """Rounding never turns a likelihood into a certainty."""
    if 0.9995 <= probability < 1 - 1e-9:
        return ">99.9%"
    return "<0.1%" if 1e-9 < probability < 0.0005 else f"{probability:.1%}"


def _bars(levels: Sequence[Level], posterior: Sequence[float]) -> Markup:
    rows = []
    for level, probability in zip(levels, posterior, strict=True):
        bar = ("█" * round(probability * _BAR_WIDTH)).ljust(_BAR_WIDTH, "░")
        rows.append(Markup("<code>{}</code> {} {}").format(bar, level.name, per_cent(probability)))
    return lines(*reversed(rows))


def _mostly_declined(sitting: Sitting, found: Assessment) -> bool:
    return sitting.exam.health is not None and found.declined > found.answered > 0 and not found.certain


def withheld(sitting: Sitting, found: Assessment) -> bool:
    """A band in the lower half would falsely reassure after a worrying answer, or after hardly any."""
    doubtful = sitting.attempt.worrying or _mostly_declined(sitting, found)
    return doubtful and found.level <= (len(found.posterior) - 1) / 2


def level_line(turn: Turn, sitting: Sitting) -> Markup | None:
    """The result in a few words, for lists."""
    found = sitting.assess()
    if withheld(sitting, found):
        return turn.say("health.withheld_short" if sitting.attempt.worrying else "health.too_few")
    if not found.answered:
        return None
    name = sitting.form.levels(turn.language)[found.level].name
    if found.complete and found.certain:
        # "Beginning (100%)" would be read as full marks.
        return turn.say("quiz.level_marks", level=name, total=found.total, most=found.most)
    return turn.say("quiz.level_short", level=name, chance=per_cent(found.confidence))


def _health_result(turn: Turn, sitting: Sitting, found: Assessment) -> Markup:
    levels = sitting.form.levels(turn.language)
    band = levels[found.level]
    if withheld(sitting, found):
        body = turn.say("health.withheld" if sitting.attempt.worrying else "health.too_few")
    elif not found.answered:
        body = turn.say("health.no_answers")
    else:
        total = turn.say("health.total", total=found.total, most=found.most) if found.complete else None
        body = paragraphs(
            lines(turn.say("health.band" if found.certain else "health.likely_band", band=band.name), total),
            None if found.certain else lines(turn.say("health.chances"), _bars(levels, found.posterior)),
            turn.say("health.some_declined", count=found.declined) if found.declined else None,
            turn.say("quiz.provisional") if is_provisional(sitting.form.exam) and not found.certain else None,
            band.meaning,
        )
    helped = help_text(turn, sitting.exam) if sitting.attempt.worrying else None
    return paragraphs(bold(sitting.exam.title), body, helped, turn.say("health.not_a_diagnosis"))


def result_text(turn: Turn, sitting: Sitting) -> Markup:
    found = sitting.assess()
    if sitting.exam.health:
        return _health_result(turn, sitting, found)
    if not found.answered:
        return paragraphs(bold(sitting.exam.title), turn.say("quiz.no_answers"))
    levels = sitting.form.levels(turn.language)
    marks = turn.say("quiz.marks", total=found.total, most=found.most) if found.complete else None
    return paragraphs(
        bold(sitting.exam.title),
        lines(turn.say("quiz.level", level=levels[found.level].name), marks),
        lines(turn.say("quiz.chances"), _bars(levels, found.posterior)),
        levels[found.level].meaning,
        turn.say("quiz.provisional") if is_provisional(sitting.form.exam) and not found.certain else None,
    )


def result_buttons(turn: Turn, sitting: Sitting) -> list[Button | None]:
    attempt, listing, found = sitting.attempt, sitting.listing, sitting.assess()
    if sitting.exam.health:
        shortened = len(attempt.answers) < len(sitting.exam.items)
        return [
            turn.button("health.full_form", "full", attempt.id, attempt.ticket) if shortened else None,
            turn.button("health.back", "back", attempt.id, attempt.ticket) if attempt.answers else None,
        ]
    may_review = (listing.review or attempt.trial) and found.total < found.answered
    may_retake = listing.attempts_allowed is None or attempt.number < listing.attempts_allowed
    return [
        turn.button("quiz.review", "review", attempt.id, 0) if may_review else None,
        turn.button("quiz.picture", "picture", attempt.id) if found.answered else None,
        turn.button("quiz.again", "open", listing.id)
        if may_retake and attempt.finished is not None and not attempt.trial
        else None,
    ]
