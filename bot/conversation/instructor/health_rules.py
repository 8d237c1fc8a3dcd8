"""A health check's contact, help text and alert hours."""

from bot.conversation.access import own_test
from bot.conversation.forms import load_form
from bot.conversation.health.alerts import names_person, stand_ins
from bot.conversation.instructor.authoring import revised
from bot.conversation.instructor.descriptions import rule_list
from bot.conversation.instructor.proposals import publish
from bot.conversation.instructor.rules import show_rules
from bot.conversation.instructor.widgets import ask_again, back
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import button, lines, paragraphs, quoted
from bot.records.listings import Listing
from config.exam import Exam, Health
from config.limits import NOTE_CHARACTERS
from config.revising import reworded

routes = Routes()

_TEXTS = ("help", "watched")


def _own_check(turn: Turn, test_id: str) -> tuple[Listing, Exam, Health]:
    listing = own_test(turn, turn.person, test_id)
    exam = load_form(turn, listing.version).exam
    if exam.health is None:
        raise Stale
    return listing, exam, exam.health


def _change(turn: Turn, test_id: str, **changes: object) -> None:
    listing, _, health = _own_check(turn, test_id)
    publish(turn, listing, revised(turn, listing, health=health.model_copy(update=changes)))


@routes.on("tap", "contact")
def show_contact(turn: Turn, test_id: str) -> None:
    listing, exam, health = _own_check(turn, test_id)
    named = names_person(exam, listing.anonymous)
    naming = button(
        f"{'☑' if named else '☐'} {turn.plain('rules.names')}", "alert-names", test_id, int(not named)
    )
    hours = (
        turn.say("consent.watched", hours=health.watched)
        if health.watched
        else turn.say("consent.not_watched")
    )
    alone = turn.say("alerts.no_stand_in") if listing.contact and not stand_ins(turn, listing) else None
    rules = lines(rule_list(turn, turn.voice, listing, exam), hours)
    turn.show(
        paragraphs(turn.say("rules.about_contact"), rules, alone),
        [
            turn.button("rules.contact_me", "contact-me", test_id),
            turn.button("rules.contact_other", "invite-contact", test_id),
            turn.button("rules.contact_nobody", "no-contact", test_id, 0) if listing.wants_contact else None,
            turn.button("rules.watched", "health-text", test_id, "watched"),
            None if listing.anonymous else naming,
            back(turn, "rules", test_id),
        ],
    )


@routes.on("tap", "no-contact")
def alert_nobody(turn: Turn, test_id: str, confirmed: int) -> None:
    listing, _, _ = _own_check(turn, test_id)
    if confirmed:
        listing.contact, listing.wants_contact = None, False
        turn.put(listing)
        show_contact(turn, test_id)
    else:
        confirm = turn.button("rules.contact_nobody", "no-contact", test_id, 1)
        turn.show(turn.say("rules.ask_no_contact"), [confirm, back(turn, "contact", test_id)])


@routes.on("tap", "alert-names")
def set_naming(turn: Turn, test_id: str, wanted: int) -> None:
    _change(turn, test_id, alert_names_person=bool(wanted))
    show_contact(turn, test_id)


@routes.on("tap", "health-text")
def ask_text(turn: Turn, test_id: str, name: str) -> None:
    _, _, health = _own_check(turn, test_id)
    if name not in _TEXTS:
        raise Stale
    turn.expect("health-text", test_id, name)
    now = getattr(health, name) or (turn.plain("health.general_help") if name == "help" else "")
    came_from = "rules" if name == "help" else "contact"
    turn.show(paragraphs(turn.say(f"rules.ask_{name}"), quoted(now)), [back(turn, came_from, test_id)])


@routes.on("text", "health-text")
def set_text(turn: Turn, text: str, test_id: str, name: str) -> None:
    if len(text) > NOTE_CHARACTERS:
        ask_again(turn, turn.say("teach.too_long", most=NOTE_CHARACTERS))
        return
    _change(turn, test_id, **reworded(_own_check(turn, test_id)[2], name, text))
    (show_rules if name == "help" else show_contact)(turn, test_id)
