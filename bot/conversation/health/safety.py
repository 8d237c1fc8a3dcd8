"""What happens at once when somebody may need help."""

from markupsafe import Markup

from bot.conversation.forms import load_form
from bot.conversation.health.alerts import help_in, raise_alert
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.turn import Turn
from bot.conversation.voice import paragraphs
from bot.records.listings import Listing, Version
from config.exam import Exam, Item, Response
from config.marking import outcome, points

# What somebody writes after a check may be a call for help, even if they have begun a quiz since.
_AFTERMATH = 24 * 3600


def help_text(turn: Turn, exam: Exam) -> Markup:
    return help_in(turn.voice, exam)


def note_check(turn: Turn, version_id: str) -> None:
    turn.session.last_check = (version_id, turn.now)


def recent_help(turn: Turn) -> Markup | None:
    """The help text of a check that the person is in, or has just seen, or took last."""
    if turn.session.last_check is None:
        return None
    version_id, seen = turn.session.last_check
    stored = turn.read(Version.key_of(version_id))
    listing = turn.get(Listing, load_form(turn, version_id).version.test) if stored else None
    if listing is None or (turn.now - seen > _AFTERMATH and turn.session.tests[-1:] != [listing.id]):
        turn.session.last_check = None
        return None
    # The present version has the phone numbers of today.
    exam = load_form(turn, listing.version).in_language(turn.language)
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
