"""A test's rules: attempts, time, review, scores, anonymity and keeping."""

import re
from dataclasses import dataclass

from markupsafe import Markup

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
from config.text import narrow

routes = Routes()


@dataclass(frozen=True)
class _Number:
    field: str
    usual: tuple[int, ...]
    most: int
    words: str
    """What may follow the number. Any other unit is refused: 2 hours are not 2 minutes."""
    unit: int = 1


_NUMBERS = {
    "attempts": _Number("attempts_allowed", (1, 2, 3), 1000, "attempts?|times?|回"),
    "minutes": _Number("time_limit", (10, 20, 45), 24 * 60, "min(ute)?s?|分間?", unit=60),
    "keep": _Number("keep_days", (30, 90, 365), 36500, "days?|日間?"),
    "repeat": _Number("repeat_days", (7, 14, 30), 366, "days?|日"),
}
_SWITCHES = ("review", "practice")
_CONFIRMATION_LASTS = 3600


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
    rule = _number(name)
    if count := typed_count(turn, re.sub(rf"({rule.words})$", "", narrow(text).lower()), rule.most):
        set_number(turn, test_id, name, count)


@routes.on("tap", "set-rule")
def set_number(turn: Turn, test_id: str, name: str, count: int) -> None:
    listing, rule = own_test(turn, turn.person, test_id), _number(name)
    if count > rule.most:
        raise Stale
    if name == "keep" and count:
        turn.start_job("apply-rules", test_id=test_id, rule=name, proposed_days=str(count))
    else:
        setattr(listing, rule.field, count * rule.unit or None)
        change_applied(turn, listing, name)


def _keep(turn: Turn, listing: Listing, days: int) -> None:
    listing.keep_days = days
    change_applied(turn, listing, "keep")


@routes.on("notice", "keeping-weighed")
def ask_before_erasing(turn: Turn, test_id: str, days: str, sooner: str, at_once: str) -> None:
    """Of the attempts so far, `sooner` would be erased earlier than now planned, and `at_once` are due."""
    listing = own_test(turn, turn.person, test_id)
    # In an anonymous test, even being asked or not would tell whether somebody has answered.
    if listing.anonymous:
        loss = turn.say("rules.keep_erases_unnamed")
    elif int(sooner):
        loss = turn.say("rules.keep_erases", count=int(at_once)) if int(at_once) else Markup()
    else:
        _keep(turn, listing, int(days))
        return
    agree = turn.button("rules.keep_yes", "keep", test_id, days, int(turn.now), count=int(days))
    turn.reply(
        lines(bold(listing.title), turn.say("rules.keep_sure", count=int(days)), loss),
        [agree, back(turn, "rules", test_id)],
    )


@routes.on("tap", "keep")
def confirm_erasing(turn: Turn, test_id: str, days: int, asked: int) -> None:
    # A button left from another day would erase more than its screen said.
    if not (0 < days <= _NUMBERS["keep"].most and turn.now < asked + _CONFIRMATION_LASTS):
        raise Stale
    _keep(turn, own_test(turn, turn.person, test_id), days)
