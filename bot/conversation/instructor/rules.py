"""A test's rules: attempts, time, review, scores, anonymity and keeping."""

from dataclasses import dataclass

from bot.conversation.access import own_test
from bot.conversation.effects import Button, Job
from bot.conversation.forms import load_form
from bot.conversation.instructor.descriptions import has_safety_item, rule_list
from bot.conversation.instructor.widgets import back, typed_count
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import bold, button, in_rows, lines
from bot.records.listings import Listing

routes = Routes()


@dataclass(frozen=True)
class _Number:
    field: str
    usual: tuple[int, ...]
    most: int
    unit: int = 1


_NUMBERS = {
    "attempts": _Number("attempts_allowed", (1, 2, 3), 1000),
    "minutes": _Number("time_limit", (10, 20, 45), 24 * 60, unit=60),
    "keep": _Number("keep_days", (30, 90, 365), 36500),
    "repeat": _Number("repeat_days", (7, 14, 30), 366),
}
_SWITCHES = ("review", "practice")


def change_applied(turn: Turn, listing: Listing, rule: str) -> None:
    """Save a changed rule, and have it reach the attempts that have already begun."""
    turn.put(listing)
    turn.do(Job(name="apply-rules", args={"test_id": listing.id, "rule": rule}, lane="long"))
    show_rules(turn, listing.id)


def _switch(turn: Turn, listing: Listing, name: str) -> Button:
    is_on = getattr(listing, name)
    return button(
        f"{'☑' if is_on else '☐'} {turn.plain(f'rules.{name}')}", "switch", listing.id, name, int(not is_on)
    )


@routes.on("tap", "rules")
def show_rules(turn: Turn, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    exam = load_form(turn, listing.version).exam
    numbers = ("repeat", "keep") if exam.health else ("minutes", "attempts", "keep")
    amounts = [turn.button(f"rules.{name}", "rule", test_id, name) for name in numbers]
    turn.show(
        lines(bold(listing.title), rule_list(turn, turn.voice, listing, exam)),
        [
            *in_rows([turn.button("rules.deadline", "deadline", test_id), *amounts], 2),
            _switch(turn, listing, "review") if exam.items and not exam.health else None,
            _switch(turn, listing, "practice") if exam.prompts and not exam.health else None,
            turn.button("rules.contact", "contact", test_id) if has_safety_item(exam) else None,
            turn.button("rules.help", "health-text", test_id, "help") if exam.health else None,
            None if listing.anonymous else turn.button("rules.anonymous", "anonymous", test_id, 0),
            back(turn, "test", test_id),
        ],
    )


@routes.on("tap", "switch")
def flip(turn: Turn, test_id: str, name: str, wanted: int) -> None:
    listing = own_test(turn, turn.person, test_id)
    if name not in _SWITCHES:
        raise Stale
    setattr(listing, name, bool(wanted))
    turn.put(listing)
    show_rules(turn, test_id)


@routes.on("tap", "anonymous")
def make_anonymous(turn: Turn, test_id: str, confirmed: int) -> None:
    """There is no way back, since respondents answer on that promise."""
    listing = own_test(turn, turn.person, test_id)
    if confirmed:
        listing.anonymous = True
        turn.put(listing)
        show_rules(turn, test_id)
    else:
        confirm = turn.button("rules.anonymous_yes", "anonymous", test_id, 1)
        turn.show(turn.say("rules.ask_anonymous"), [confirm, back(turn, "rules", test_id)])


def _number(name: str) -> _Number:
    if name not in _NUMBERS:
        raise Stale
    return _NUMBERS[name]


@routes.on("tap", "rule")
def ask_number(turn: Turn, test_id: str, name: str) -> None:
    own_test(turn, turn.person, test_id)
    usual = [button(str(count), "set-rule", test_id, name, count) for count in _number(name).usual]
    turn.expect("rule", test_id, name)
    none = turn.button(f"rules.no_{name}", "set-rule", test_id, name, 0)
    turn.show(turn.say(f"rules.ask_{name}"), [usual, none, back(turn, "rules", test_id)])


@routes.on("text", "rule")
def type_number(turn: Turn, text: str, test_id: str, name: str) -> None:
    if count := typed_count(turn, text, _number(name).most):
        set_number(turn, test_id, name, count)


@routes.on("tap", "set-rule")
def set_number(turn: Turn, test_id: str, name: str, count: int) -> None:
    listing, rule = own_test(turn, turn.person, test_id), _number(name)
    if count > rule.most:
        raise Stale
    setattr(listing, rule.field, count * rule.unit or None)
    change_applied(turn, listing, name)
