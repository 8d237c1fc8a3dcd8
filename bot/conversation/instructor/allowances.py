"""Giving one student another attempt, or time of their own."""

from dataclasses import dataclass

from markupsafe import Markup

from bot.conversation.access import own_test
from bot.conversation.effects import Button, Message
from bot.conversation.instructor.widgets import back
from bot.conversation.ledger import Stale
from bot.conversation.respondent.beginning import interrupted, last_attempt, resumable, used_up
from bot.conversation.respondent.clock import look_again
from bot.conversation.respondent.sitting import rules_for, standing_of
from bot.conversation.results.requests import can_be_taken
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import Voice, bold, button, lines, message, paragraphs, tell
from bot.records.attempts import Standing
from bot.records.listings import Listing
from bot.records.people import Member

routes = Routes()

_HOUR = 3600
_EXTENSIONS = {"hour": _HOUR, "day": 24 * _HOUR, "week": 7 * 24 * _HOUR}
_TIME_PERCENTS = (125, 150, 200)


@dataclass(frozen=True)
class _Case:
    listing: Listing
    member: Member
    standing: Standing


def _case(turn: Turn, test_id: str, person: str) -> _Case:
    listing = own_test(turn, turn.person, test_id)
    # The screen says whether this person has answered.
    if listing.anonymous or listing.health:
        raise Stale
    member = turn.need(Member, Member.id_for(listing.class_id or "", person))
    return _Case(listing, member, standing_of(turn, test_id, person))


def _lacks(turn: Turn, rules: Listing, standing: Standing) -> list[str]:
    """What keeps the student out."""
    last = last_attempt(turn, standing)
    has_attempt = not used_up(rules, standing) or (last and resumable(turn, rules, last))
    if can_be_taken(turn, rules):
        return [] if has_attempt else ["attempt"]
    # More time may be all that somebody whom the deadline cut short needs.
    return ["time"] if has_attempt or (last and interrupted(turn, last)) else ["attempt", "time"]


def _due(voice: Voice, rules: Listing) -> Markup | None:
    return voice.due(rules) if rules.open else voice.say("teach.is_closed")


def _time_limit(voice: Voice, rules: Listing) -> Markup | None:
    return voice.say("quiz.time_limit", count=rules.time_limit // 60) if rules.time_limit else None


def _extensions(turn: Turn, rules: Listing, person: str) -> list[Button]:
    if rules.open and rules.deadline is None:
        return []
    since = max(turn.now, rules.deadline or 0) if rules.open else turn.now
    # Each names its outcome, so that a second tap adds nothing.
    return [
        turn.button(f"rules.another_{name}", "allow-until", rules.id, person, int(since + seconds))
        for name, seconds in _EXTENSIONS.items()
    ]


def _present(turn: Turn, case: _Case, lead: Markup | None = None) -> None:
    standing, here = case.standing, (case.listing.id, case.member.person)
    rules = rules_for(turn, case.listing, standing.person)
    allowed = rules.attempts_allowed or turn.plain("rules.unlimited")
    turn.show(
        paragraphs(
            lines(
                Markup("{} · {}").format(bold(case.member.label), rules.title),
                turn.say("rules.attempts_used", used=standing.begun, allowed=allowed),
                _due(turn.voice, rules),
                _time_limit(turn.voice, rules),
            ),
            lines(*(turn.say(f"rules.lacks_{one}") for one in _lacks(turn, rules, standing))),
            lead,
        ),
        [
            turn.button("rules.another_attempt", "allow-attempts", *here, standing.begun + 1)
            if used_up(rules, standing)
            else None,
            _extensions(turn, rules, standing.person),
            [
                button(f"⏱ ×{percent / 100:g}", "allow-time", *here, percent)
                for percent in (_TIME_PERCENTS if rules.time_limit else ())
            ],
            turn.button("rules.allow_nothing", "allow-nothing", *here)
            if standing.attempts_allowed or standing.deadline or standing.time_percent
            else None,
            back(turn, "pick-student", rules.id, 0),
        ],
    )


def _good_news(rules: Listing, voice: Voice) -> Message:
    return message(
        paragraphs(
            voice.say("quiz.allowed", title=rules.title), lines(_due(voice, rules), _time_limit(voice, rules))
        ),
        [voice.button("results.open", "open", rules.id)],
    )


def _allow(turn: Turn, case: _Case, **own_rules: int | None) -> None:
    listing, standing = case.listing, case.standing.model_copy(update=own_rules)
    lead = None
    if standing != case.standing:
        listing.has_allowances = True
        turn.put(listing)
        turn.put(standing)
        if (last := last_attempt(turn, standing)) and last.finished is None:
            look_again(turn, last, turn.now)
        rules = rules_for(turn, listing, standing.person)
        if any(own_rules.values()) and not _lacks(turn, rules, standing):
            tell(turn, standing.person, lambda voice: _good_news(rules, voice))
            lead = turn.say("rules.allowed")
    _present(turn, _Case(listing, case.member, standing), lead)


@routes.on("tap", "student")
def show_student(turn: Turn, test_id: str, person: str) -> None:
    _present(turn, _case(turn, test_id, person))


@routes.on("tap", "allow-attempts")
def allow_attempts(turn: Turn, test_id: str, person: str, count: int) -> None:
    case = _case(turn, test_id, person)
    if count != case.standing.begun + 1:
        raise Stale
    _allow(turn, case, attempts_allowed=count)


@routes.on("tap", "allow-until")
def allow_until(turn: Turn, test_id: str, person: str, deadline: int) -> None:
    case = _case(turn, test_id, person)
    latest = max(turn.now, case.listing.deadline or 0, case.standing.deadline or 0)
    if not turn.now < deadline <= latest + _EXTENSIONS["week"]:
        raise Stale
    _allow(turn, case, deadline=deadline)


@routes.on("tap", "allow-time")
def allow_time(turn: Turn, test_id: str, person: str, percent: int) -> None:
    if percent not in _TIME_PERCENTS:
        raise Stale
    _allow(turn, _case(turn, test_id, person), time_percent=percent)


@routes.on("tap", "allow-nothing")
def allow_nothing(turn: Turn, test_id: str, person: str) -> None:
    _allow(turn, _case(turn, test_id, person), attempts_allowed=None, deadline=None, time_percent=None)
