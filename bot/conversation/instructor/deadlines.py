"""Deadlines, typed in the instructor's own time zone."""

import re
from datetime import datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.conversation.access import instructor, own_test
from bot.conversation.instructor.home import home
from bot.conversation.instructor.rules import change_applied
from bot.conversation.instructor.widgets import ask_again, back
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes, pick
from bot.conversation.turn import Turn
from bot.conversation.voice import button, in_rows
from bot.records.listings import Listing
from bot.records.people import Class
from config.text import fold, narrow

routes = Routes()

_USUAL_ZONES = (
    "Asia/Tokyo",
    "Europe/London",
    "Europe/Berlin",
    "America/New_York",
    "America/Los_Angeles",
    "UTC",
)
_END_OF_DAY = time(23, 59, 59)
_DAYS_AHEAD = {"today": 0, "tomorrow": 1, "next_week": 7}
# Year first only: 01/02 is January to some and February to others.
_MOMENT = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})日?(?: ?\(\w{1,3}\))?"
    r"(?:[ t,の]*(?:at )?(午前|午後)?(?<!\d)(\d{1,2})(?:[:時]|(?= ?[ap]m))"
    r"(\d{1,2}(?=分)|\d{2}|半)?分? ?([ap]m)?)?(?:まで)?"
)
_WITHOUT_YEAR = re.compile(r"\d{1,2}月")


@cache
def _zones_by_name() -> dict[str, str]:
    zones = sorted(available_timezones() - {"localtime"})
    cities = {fold(zone.rpartition("/")[2].replace("_", "")): zone for zone in zones if "/" in zone}
    whole = {fold(zone.replace("_", "")): zone for zone in zones}
    # The Etc zones count hours the other way round.
    offsets = {
        f"{name}{hours:+}": f"Etc/GMT{-hours:+}" for name in ("utc", "gmt") for hours in range(-12, 15)
    }
    return cities | whole | offsets | dict.fromkeys(("日本", "東京", "jst"), "Asia/Tokyo")


def parse_moment(text: str, zone: str) -> float | None:
    found = _MOMENT.fullmatch(narrow(text).lower())
    if found is None:
        return None
    year, month, day, japanese_half, hour, minute, half = found.groups()
    minutes = 30 if minute == "半" else int(minute or 0)
    try:
        midnight = datetime(int(year), int(month), int(day), tzinfo=ZoneInfo(zone))
    except ValueError:
        return None
    if hour is None:
        return datetime.combine(midnight, _END_OF_DAY, midnight.tzinfo).timestamp()
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    if japanese_half and hours == 12:
        # 午前12時 and 午後12時 are each noon to some and midnight to others.
        return None
    hours += 12 * (japanese_half == "午後" and hours < 12)
    since_midnight = timedelta(hours=hours, minutes=minutes)
    if minutes > 59 or since_midnight > timedelta(days=1) or midnight.year > 9000:
        return None
    return (midnight + since_midnight).timestamp()


@routes.on("tap", "zone")
def ask_zone(turn: Turn, then_test: str) -> None:
    zone = instructor(turn, turn.person).time_zone
    turn.expect("zone", then_test)
    usual = [button(name, "set-zone", then_test, position) for position, name in enumerate(_USUAL_ZONES)]
    way_back = back(turn, "rules", then_test) if then_test else back(turn, "teach")
    turn.show(turn.say("rules.ask_zone", zone=zone or "—"), [*in_rows(usual, 2), way_back])


@routes.on("tap", "set-zone")
def choose_zone(turn: Turn, then_test: str, position: int) -> None:
    type_zone(turn, pick(_USUAL_ZONES, position), then_test)


@routes.on("text", "zone")
def type_zone(turn: Turn, text: str, then_test: str) -> None:
    record = instructor(turn, turn.person)
    zone = _zones_by_name().get(fold(text.replace("_", "")))
    if zone is None:
        ask_again(turn, turn.say("rules.bad_zone"))
        return
    # Their tests' exports and screens follow, apart from those that a colleague keeps in another zone.
    tests = (test for taught in turn.get_all(Class, record.classes) for test in taught.tests)
    for listing in turn.get_all(Listing, tests):
        if listing.time_zone == (record.time_zone or "UTC"):
            listing.time_zone = zone
            turn.put(listing)
    record.time_zone = zone
    turn.put(record)
    if then_test:
        ask_deadline(turn, then_test)
    else:
        turn.show(turn.say("rules.zone_set", moment=turn.voice.moment(turn.now, zone)))
        home(turn)


@routes.on("tap", "deadline")
def ask_deadline(turn: Turn, test_id: str) -> None:
    own_test(turn, turn.person, test_id)
    zone = instructor(turn, turn.person).time_zone
    if zone is None:
        ask_zone(turn, test_id)
        return
    turn.expect("deadline", test_id)
    soon = [turn.button(f"rules.{name}", "due-in", test_id, days) for name, days in _DAYS_AHEAD.items()]
    example = turn.voice.day(turn.now + 7 * 24 * 3600, zone)
    turn.show(
        turn.say("rules.ask_deadline", now=turn.voice.moment(turn.now, zone), example=example),
        [*soon, turn.button("rules.no_deadline", "no-deadline", test_id), back(turn, "rules", test_id)],
    )


def _zone(turn: Turn) -> str:
    return instructor(turn, turn.person).time_zone or "UTC"


def _set_deadline(turn: Turn, test_id: str, deadline: float | None) -> None:
    listing = own_test(turn, turn.person, test_id)
    listing.deadline, listing.time_zone = deadline, _zone(turn)
    change_applied(turn, listing, "deadline")


@routes.on("tap", "no-deadline")
def remove_deadline(turn: Turn, test_id: str) -> None:
    _set_deadline(turn, test_id, None)


@routes.on("tap", "due-in")
def due_in(turn: Turn, test_id: str, days: int) -> None:
    if days not in _DAYS_AHEAD.values():
        raise Stale
    zone = ZoneInfo(_zone(turn))
    day = datetime.fromtimestamp(turn.now, zone).date() + timedelta(days=days)
    _set_deadline(turn, test_id, datetime.combine(day, _END_OF_DAY, zone).timestamp())


@routes.on("text", "deadline")
def type_deadline(turn: Turn, text: str, test_id: str) -> None:
    if _WITHOUT_YEAR.match(narrow(text)):
        text = f"{datetime.fromtimestamp(turn.now, ZoneInfo(_zone(turn))).year}年{text}"
    deadline = parse_moment(text, _zone(turn))
    if deadline is None:
        ask_again(turn, turn.say("rules.bad_deadline", example=turn.voice.day(turn.now, _zone(turn))))
    elif deadline <= turn.now:
        ask_again(turn, turn.say("rules.past_deadline", moment=turn.voice.moment(deadline, _zone(turn))))
    else:
        _set_deadline(turn, test_id, deadline)
