"""The tests on offer, and the link that adds a class's tests to them."""

import unicodedata

from markupsafe import Markup

from bot.conversation.access import instructor_record
from bot.conversation.effects import Button
from bot.conversation.forms import Form, load_form
from bot.conversation.respondent import flow
from bot.conversation.respondent.beginning import open_test
from bot.conversation.respondent.membership import ask_name, join
from bot.conversation.respondent.sitting import current_sitting, rules_for
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import button, clipped, paragraphs
from bot.records.attempts import Attempt, Standing
from bot.records.listings import Listing
from bot.records.people import Class

routes = Routes()

_LONGEST_NAME = 80
_MOST_OFFERED = 60
_MOST_LEFT = 5


def _offered(turn: Turn, classes: list[Class], served: tuple[str, ...]) -> list[Button]:
    test_ids = [*(test for joined in reversed(classes) for test in reversed(joined.tests)), *served]
    found = [rules_for(turn, listing, turn.person) for listing in turn.get_all(Listing, test_ids)]
    listings = [listing for listing in found if listing.takeable][:_MOST_OFFERED]
    bilingual = [listing for listing in listings if listing.class_id is None]
    turn.load(key for listing in bilingual for key in Form.keys(listing.version))
    titles = {one.id: load_form(turn, one.version).in_language(turn.language).title for one in bilingual}
    return [button(clipped(titles.get(one.id, one.title), 60), "open", one.id) for one in listings]


def ways_back(turn: Turn) -> list[Button]:
    """To the attempts that were left for another, or stopped. A health check is not pressed on anybody."""
    recent = turn.get_all(Listing, reversed(turn.session.tests[-_MOST_LEFT:]))
    listings = {one.id: one for one in recent if not one.health and rules_for(turn, one, turn.person).open}
    standings = turn.get_all(Standing, (Standing.id_for(test_id, turn.person) for test_id in listings))
    return [
        turn.button("quiz.continue", "resume", last.id, title=clipped(listings[last.test].title, 40))
        for last in turn.get_all(Attempt, (one.attempts[-1] for one in standings if one.attempts))
        if last.finished is None
    ]


def start(turn: Turn) -> None:
    """A newcomer who sends /start instead of their name would else be missing from the class."""
    if turn.asked and turn.asked.name == "member-name" and not join(turn, turn.asked.args[0]).label:
        ask_name(turn, *turn.asked.args)
    else:
        show_menu(turn, turn.say("basics.welcome"))


def show_menu(turn: Turn, lead: Markup | None = None) -> None:
    tests = _offered(turn, turn.get_all(Class, turn.session.classes), turn.site.listed)
    sitting = current_sitting(turn)
    title = clipped(sitting.exam.title, 40) if sitting else ""
    turn.reply(
        paragraphs(lead, turn.say("basics.pick" if tests else "basics.nothing_offered")),
        [
            turn.button("quiz.continue", "resume", sitting.attempt.id, title=title) if sitting else None,
            *tests,
            turn.button("basics.teach", "teach") if instructor_record(turn, turn.person) else None,
        ],
    )


def _show_class(turn: Turn, joined: Class, lead: Markup) -> None:
    tests = _offered(turn, [joined], ())
    turn.reply(paragraphs(lead, turn.say("basics.pick" if tests else "joining.nothing_open")), tests)


@routes.on("link", "c")
def join_class(turn: Turn, class_id: str) -> None:
    joined = turn.need(Class, class_id)
    member = join(turn, class_id)
    listings = turn.get_all(Listing, joined.tests)
    if member.label or (listings and all(listing.anonymous for listing in listings)):
        _show_class(turn, joined, turn.say("joining.joined", name=joined.name))
    else:
        ask_name(turn, class_id)


@routes.on("text", "member-name")
def give_name(turn: Turn, text: str, class_id: str, then_open: str) -> None:
    label = " ".join(unicodedata.normalize("NFKC", text).split())
    if not 0 < len(label) <= _LONGEST_NAME:
        turn.expect("member-name", class_id, then_open)
        turn.reply(turn.say("joining.name_too_long", most=_LONGEST_NAME))
        return
    member = join(turn, class_id)
    correcting, member.label = bool(member.label), label
    turn.put(member)
    turn.start_job("check-member", member=member.id)
    joined = turn.need(Class, class_id)
    welcome = turn.say("joining.named", name=joined.name, label=label)
    if then_open:
        turn.reply(welcome)
        open_test(turn, then_open)
    elif correcting and (sitting := current_sitting(turn)):
        flow.present(turn, sitting, welcome)
    else:
        _show_class(turn, joined, welcome)


@routes.on("command", "name")
def correct_name(turn: Turn, _argument: str) -> None:
    classes = turn.get_all(Class, turn.session.classes)
    if len(classes) == 1:
        ask_name(turn, classes[0].id)
    else:
        buttons = [button(clipped(one.name, 60), "my-name", one.id) for one in classes[-_MOST_OFFERED:]]
        turn.reply(turn.say("joining.which_class" if classes else "joining.no_class"), buttons)


@routes.on("tap", "my-name")
def correct_name_in(turn: Turn, class_id: str) -> None:
    ask_name(turn, class_id)
