"""The buttons of the results screens. Each reads many records, so each starts a job."""

from typing import Literal, get_args

from bot.conversation.access import own_test
from bot.conversation.events import Tap
from bot.conversation.ledger import Ledger, Stale
from bot.conversation.respondent.clock import closing_time
from bot.conversation.routes import Routes, pick
from bot.conversation.turn import Turn
from bot.records.listings import Listing
from bot.records.results import Counting, Overview

routes = Routes()

Roll = Literal["finished", "unfinished", "absent", "flagged"]
ROLLS: tuple[Roll, ...] = get_args(Roll)
COUNTINGS: tuple[Counting, ...] = get_args(Counting)
REMINDER_GAP = 3600


def overview_of(ledger: Ledger, test_id: str) -> Overview:
    return ledger.get(Overview, test_id) or Overview(id=test_id)


def can_be_taken(ledger: Ledger, listing: Listing) -> bool:
    closes = closing_time(ledger, listing)
    offered = listing.class_id is not None or listing.id in ledger.site.listed
    return offered and listing.takeable and (closes is None or ledger.now < closes)


def _show(turn: Turn, test_id: str, roll: str = "", page: int = 0) -> None:
    tapped = turn.event.what.message_id if isinstance(turn.event.what, Tap) else None
    turn.start_job("results-screen", test=test_id, replaces=str(tapped or ""), roll=roll, page=str(page))


@routes.on("tap", "results")
def show_summary(turn: Turn, test_id: str) -> None:
    own_test(turn, turn.person, test_id)
    _show(turn, test_id)


@routes.on("tap", "who")
def show_roll(turn: Turn, test_id: str, roll: int, page: int) -> None:
    own_test(turn, turn.person, test_id)
    _show(turn, test_id, pick(ROLLS, roll), page)


@routes.on("tap", "pick-student")
def pick_student(turn: Turn, test_id: str, group: int) -> None:
    own_test(turn, turn.person, test_id)
    _show(turn, test_id, "pick", group)


@routes.on("tap", "counts")
def choose_counting(turn: Turn, test_id: str, counting: int) -> None:
    own_test(turn, turn.person, test_id)
    overview = overview_of(turn, test_id)
    overview.counting = pick(COUNTINGS, counting)
    turn.put(overview)
    _show(turn, test_id)


@routes.on("tap", "remind")
def remind(turn: Turn, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    overview = overview_of(turn, test_id)
    if not can_be_taken(turn, listing):
        turn.reply(turn.say("results.remind_closed"))
    elif overview.reminded is not None and turn.now < overview.reminded + REMINDER_GAP:
        moment = turn.voice.moment(overview.reminded, listing.time_zone)
        turn.toast("results.reminded_already", moment=moment)
    else:
        overview.reminded = turn.now
        turn.put(overview)
        turn.start_job("results-reminder", test=test_id)


@routes.on("tap", "chart")
def send_chart(turn: Turn, test_id: str) -> None:
    own_test(turn, turn.person, test_id)
    turn.start_job("results-chart", test=test_id)


@routes.on("tap", "export")
def send_export(turn: Turn, test_id: str, suffix: str) -> None:
    own_test(turn, turn.person, test_id)
    if suffix not in ("xlsx", "csv"):
        raise Stale
    turn.start_job("results-export", test=test_id, suffix=suffix)
    turn.toast("results.preparing")


@routes.on("tap", "report")
def send_report(turn: Turn, test_id: str) -> None:
    own_test(turn, turn.person, test_id)
    turn.start_job("results-report", test=test_id)
    turn.toast("results.preparing")


@routes.on("tap", "improve")
def recalibrate(turn: Turn, test_id: str, replacing: str) -> None:
    """`replacing` is the waiting proposal that the instructor has agreed to give up, if any."""
    own_test(turn, turn.person, test_id)
    turn.start_job("recalibrate", long=True, test=test_id, replacing=replacing)
    turn.toast("results.studying")
