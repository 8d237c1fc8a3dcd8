"""Taking an answer, tapped or typed."""

from bot.conversation.effects import Notify, Timer
from bot.conversation.events import Notice
from bot.conversation.health.safety import help_text, react_to
from bot.conversation.ledger import Stale
from bot.conversation.respondent import clock, flow
from bot.conversation.respondent.question_screen import lettered, question_buttons, question_text, shown_order
from bot.conversation.respondent.sitting import (
    Sitting,
    has_lapsed,
    own_sitting,
    sitting_of,
    sitting_on_screen,
    superseded,
)
from bot.conversation.routes import Routes, pick
from bot.conversation.turn import Turn
from bot.conversation.voice import paragraphs
from bot.records.attempts import Answer, Attempt
from config.exam import Item, Response
from config.marking import understand

routes = Routes()

_TELEGRAM_KEEPS_MESSAGES = 24 * 3600
# Telegram dates are whole seconds, on another machine's clock.
_CLOCK_SLACK = 3
_FULL_FORM_WAITS = 24 * 3600


def _on_screen(turn: Turn, attempt_id: str, ticket: int) -> tuple[Sitting, Item]:
    sitting = sitting_on_screen(turn, attempt_id, ticket)
    if sitting.item is None:
        raise Stale
    return sitting, sitting.item


def _offer_afresh(turn: Turn, attempt: Attempt) -> None:
    turn.reply(turn.say("health.too_old"), [turn.button("quiz.again", "open", attempt.test)])


def _record(turn: Turn, sitting: Sitting, item: Item, response: Response) -> None:
    # Help and the alert come first: they are owed even to an answer that is too late to count.
    react_to(turn, sitting, item, response)
    if sitting.exam.health and has_lapsed(sitting.attempt, turn.event.sent_at):
        turn.session.attempt = None
        _offer_afresh(turn, sitting.attempt)
    elif flow.accepting(turn, sitting):
        clock.stop_clock(turn, sitting, turn.event.sent_at)
        sitting.attempt.answers.append(Answer(item=item.id, response=response, at=turn.event.sent_at))
        flow.advance(turn, sitting)


@routes.on("tap", "a")
def choose(turn: Turn, attempt_id: str, ticket: int, place: int) -> None:
    sitting, item = _on_screen(turn, attempt_id, ticket)
    choice = pick(shown_order(sitting.attempt, item), place)
    if item.kind != "multiple":
        _record(turn, sitting, item, Response(chosen=(choice,)))
    elif flow.accepting(turn, sitting):
        sitting.attempt.picked = sorted({*sitting.attempt.picked} ^ {choice})
        turn.put(sitting.attempt)
        turn.show(question_text(turn, sitting, item), question_buttons(turn, sitting, item))


@routes.on("tap", "done")
def finish_choosing(turn: Turn, attempt_id: str, ticket: int) -> None:
    sitting, item = _on_screen(turn, attempt_id, ticket)
    if sitting.attempt.picked:
        _record(turn, sitting, item, Response(chosen=tuple(sitting.attempt.picked)))
    else:
        turn.toast("quiz.pick_first")


@routes.on("tap", "pass")
def give_up_question(turn: Turn, attempt_id: str, ticket: int) -> None:
    sitting, item = _on_screen(turn, attempt_id, ticket)
    if item.kind not in ("text", "number"):
        raise Stale
    _record(turn, sitting, item, Response(typed=""))


@routes.on("tap", "decline")
def decline(turn: Turn, attempt_id: str, ticket: int) -> None:
    sitting, item = _on_screen(turn, attempt_id, ticket)
    if not (sitting.exam.health or item.kind == "rating"):
        raise Stale
    _record(turn, sitting, item, Response())


def type_answer(turn: Turn, sitting: Sitting, item: Item, text: str) -> None:
    response = understand(item, text, shown_order(sitting.attempt, item))
    if response is None and item.kind == "rating" and lettered(item):
        response = understand(item.model_copy(update={"kind": "single"}), text)
    # People repeat themselves to a silent bot; the repeat must not answer a question they never saw.
    too_early = _CLOCK_SLACK < sitting.attempt.asked_at - turn.event.sent_at < _TELEGRAM_KEEPS_MESSAGES
    if response is not None and not too_early:
        _record(turn, sitting, item, response)
    elif sitting.exam.health:
        flow.present(turn, sitting, paragraphs(turn.say("health.free_text"), help_text(turn, sitting.exam)))
    elif flow.accepting(turn, sitting):
        hint = "quiz.not_a_number" if item.kind == "number" else "quiz.not_an_answer"
        flow.present(turn, sitting, turn.say("quiz.sent_too_early" if too_early else hint))


def _reopen_check(turn: Turn, attempt_id: str, ticket: int) -> Sitting | None:
    sitting = own_sitting(turn, attempt_id)
    attempt = sitting.attempt
    if not sitting.exam.health or attempt.ticket != ticket or attempt.essays:
        raise Stale
    if superseded(turn, attempt) or has_lapsed(attempt, turn.now):
        _offer_afresh(turn, attempt)
        return None
    attempt.finished = attempt.cut_short = None
    turn.session.attempt = attempt.id
    return sitting


@routes.on("tap", "back")
def take_back(turn: Turn, attempt_id: str, ticket: int) -> None:
    if sitting := _reopen_check(turn, attempt_id, ticket):
        if not sitting.attempt.answers:
            raise Stale
        flow.ask(turn, sitting, sitting.attempt.answers.pop().item)


@routes.on("tap", "full")
def go_on_to_full_form(turn: Turn, attempt_id: str, ticket: int) -> None:
    if sitting := _reopen_check(turn, attempt_id, ticket):
        sitting.attempt.full_form = True
        flow.advance(turn, sitting)
        lapse = Notify(person=turn.person, notice=Notice(name="full-lapsed", args={"attempt_id": attempt_id}))
        turn.do(Timer(id=f"full:{attempt_id}", at=turn.now + _FULL_FORM_WAITS, then=lapse))


def _unfinished(turn: Turn, attempt_id: str) -> Sitting:
    attempt = turn.need(Attempt, attempt_id)
    if attempt.finished is not None:
        raise Stale
    return sitting_of(turn, attempt)


@routes.on("notice", "full-lapsed")
def give_result_back(turn: Turn, attempt_id: str) -> None:
    """Somebody who went on to the full form and left it still has the result that they had reached."""
    sitting = _unfinished(turn, attempt_id)
    answered = {answer.item for answer in sitting.attempt.answers}
    safety_items = {item.id for item in sitting.exam.items if item.worrying_from is not None}
    if sitting.prompt is None and safety_items <= answered:
        flow.finish(turn, sitting)


@routes.on("notice", "question-delivered")
def question_delivered(turn: Turn, attempt_id: str, ticket: str, since: str) -> None:
    sitting = _unfinished(turn, attempt_id)
    if sitting.attempt.ticket == int(ticket):
        clock.start_clock(turn, sitting, float(since), turn.event.sent_at)
        turn.put(sitting.attempt)
    clock.watch(turn, sitting)


@routes.on("notice", "clock")
def look_at_clock(turn: Turn, attempt_id: str, due: str) -> None:
    sitting = _unfinished(turn, attempt_id)
    if superseded(turn, sitting.attempt):
        # "Time is up" would be taken to mean the attempt that they are in now.
        return
    if turn.now - float(due) > clock.GRACE:
        # We are behind, so their answer may still be on its way to us.
        clock.look_again(turn, sitting.attempt, turn.now + clock.GRACE)
    elif why := clock.overdue(turn, sitting, turn.now - clock.GRACE + 1):
        flow.cut_short(turn, sitting, why)
    else:
        clock.watch(turn, sitting)
