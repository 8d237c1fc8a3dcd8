"""Checks on a schedule: discreet reminders, and the trend."""

from bot.conversation.effects import CancelTimer, Notify, Send, Timer
from bot.conversation.events import Notice
from bot.conversation.health.safety import note_check
from bot.conversation.ledger import Ledger
from bot.conversation.respondent.sitting import Sitting, current_sitting
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import message, paragraphs
from bot.records.attempts import Standing
from bot.records.listings import Listing

routes = Routes()


def reminder_id(standing: Standing) -> str:
    return f"repeat:{standing.id}"


def schedule(ledger: Ledger, listing: Listing, standing: Standing, after: float) -> None:
    if listing.repeat_days and standing.reminders:
        due = Notify(person=standing.person, notice=Notice(name="repeat-due", args={"test_id": listing.id}))
        ledger.do(Timer(id=reminder_id(standing), at=after + listing.repeat_days * 24 * 3600, then=due))


def check_finished(turn: Turn, sitting: Sitting) -> None:
    attempt = sitting.attempt
    if sitting.exam.health is None or attempt.trial:
        return
    standing = turn.need(Standing, Standing.id_for(attempt.test, attempt.person))
    schedule(turn, sitting.listing, standing, turn.now)
    # A falling line would reassure somebody who has just given a worrying answer. And it names the check,
    # so it is never sent unasked, by a timer.
    if len(standing.attempts) > 1 and not attempt.worrying and not isinstance(turn.event.what, Notice):
        turn.start_job("trend-picture", attempt=attempt.id)


@routes.on("notice", "repeat-due")
def remind(turn: Turn, test_id: str) -> None:
    listing, standing = (
        turn.need(Listing, test_id),
        turn.need(Standing, Standing.id_for(test_id, turn.person)),
    )
    schedule(turn, listing, standing, turn.now)
    in_time = listing.deadline is None or turn.now < listing.deadline
    if listing.repeat_days and standing.reminders and listing.takeable and in_time:
        note_check(turn, listing.version)
        # It may show on a lock screen, so it names neither the check nor the class.
        buttons = [turn.button("health.begin", "open", test_id), turn.button("health.stop", "stop", test_id)]
        turn.do(Send(to=turn.person, message=message(turn.say("health.reminder"), buttons), bulk=True))


def _set_reminders(turn: Turn, test_ids: list[str], wanted: bool) -> None:
    standings = turn.get_all(Standing, (Standing.id_for(test, turn.person) for test in test_ids))
    for standing in standings:
        standing.reminders = wanted
        turn.put(standing)
        if not wanted:
            turn.do(CancelTimer(id=reminder_id(standing)))
        elif listing := turn.get(Listing, standing.test):
            schedule(turn, listing, standing, turn.now)
    if not standings:
        turn.show(turn.say("health.no_reminders"))
    elif wanted:
        turn.show(turn.say("health.reminders_on"))
    else:
        # Somebody in the middle of a check may well mean that by /stop.
        hint = turn.say("health.still_under_way") if current_sitting(turn) else None
        undo = ("remind-again-of", *test_ids) if len(test_ids) == 1 else ("remind-again",)
        turn.show(paragraphs(turn.say("health.reminders_off"), hint), [turn.button("health.restart", *undo)])


@routes.on("tap", "stop")
def stop_one(turn: Turn, test_id: str) -> None:
    _set_reminders(turn, [test_id], False)


@routes.on("command", "stop")
def stop_all(turn: Turn, _argument: str) -> None:
    _set_reminders(turn, turn.session.tests, False)


@routes.on("tap", "remind-again-of")
def restart_one(turn: Turn, test_id: str) -> None:
    _set_reminders(turn, [test_id], True)


@routes.on("tap", "remind-again")
def restart_all(turn: Turn) -> None:
    _set_reminders(turn, turn.session.tests, True)
