"""What happens at once when somebody may need help."""

from markupsafe import Markup

from bot.conversation.forms import load_form
from bot.conversation.health.alerts import raise_alert
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.turn import Turn
from bot.conversation.voice import paragraphs, quoted
from bot.records.listings import Version
from config.exam import Exam, Item, Response
from config.marking import outcome, points

# What somebody writes soon after a check may be a call for help, too.
_AFTERMATH = 24 * 3600


def help_text(turn: Turn, exam: Exam) -> Markup:
    return quoted((exam.health and exam.health.help) or turn.plain("health.general_help"))


def note_check(turn: Turn, version_id: str) -> None:
    turn.session.last_check = (version_id, turn.now)


def recent_help(turn: Turn) -> Markup | None:
    """The help text of a check that the person is in, or has only just seen."""
    if turn.session.last_check is None:
        return None
    version_id, seen = turn.session.last_check
    if turn.now - seen > _AFTERMATH or turn.read(Version.key_of(version_id)) is None:
        turn.session.last_check = None
        return None
    exam = load_form(turn, version_id).in_language(turn.language)
    return paragraphs(turn.say("health.free_text"), help_text(turn, exam))


def react_to(turn: Turn, sitting: Sitting, item: Item, response: Response) -> None:
    attempt = sitting.attempt
    if sitting.exam.health:
        note_check(turn, attempt.version)
    if item.worrying_from is None:
        return
    given = outcome(item, response)
    if given is None:
        turn.show(paragraphs(turn.say("health.safety_declined"), help_text(turn, sitting.exam)))
    elif points(item, given) >= item.worrying_from:
        attempt.worrying = True
        if attempt.alerts_promised:
            raise_alert(turn, sitting, item, given)
        turn.put(attempt)
        note = (
            "alerted" if attempt.alerts_promised else "trial_no_alert" if attempt.trial else "nobody_alerted"
        )
        turn.show(
            paragraphs(turn.say("health.worrying"), help_text(turn, sitting.exam), turn.say(f"health.{note}"))
        )
