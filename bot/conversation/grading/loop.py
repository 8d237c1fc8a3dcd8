"""The grading loop. It reads only what the last training left, so it never waits for the next."""

from markupsafe import Markup

from bot.conversation.effects import Button, Send
from bot.conversation.events import Tap
from bot.conversation.grading.desk import Desk, own_desk, own_essay
from bot.conversation.grading.essay_screen import essay_rows, essay_text, writer_name
from bot.conversation.grading.essays import UNDO_SECONDS, give_grade, tell_writer, undo_grade
from bot.conversation.grading.overview import prompt_screen
from bot.conversation.grading.queues import BROWSED, QUEUES, next_essay, reserve, skip
from bot.conversation.grading.scorers import train_soon
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes, pick
from bot.conversation.turn import Turn
from bot.conversation.voice import message, paragraphs
from bot.records.essays import Essay
from bot.records.listings import digest
from config.grade_sheet import typed_grade

routes = Routes()


def _open(turn: Turn, essay_id: str, queue: str) -> tuple[Desk, Essay]:
    if queue not in QUEUES:
        raise Stale
    return own_essay(turn, turn.person, essay_id)


def _on_screen(turn: Turn, desk: Desk) -> str | None:
    """The essay whose grade the instructor was last asked for."""
    if turn.asked is None or turn.asked.name != "grade":
        return None
    return next((essay for essay in desk.pile.stages if digest(essay) == turn.asked.args[1]), None)


def _present(
    turn: Turn,
    desk: Desk,
    essay: Essay,
    queue: str,
    lead: Markup | None = None,
    extra: Button | None = None,
    *,
    name: str = "",
    opened: int | None = None,
    in_place: bool = True,
) -> None:
    reserve(desk.pile, essay.id, turn.now)
    turn.put(desk.pile)
    # By a digest, so that the instructor's session keeps nothing of an essay that is erased.
    turn.expect("grade", desk.id, digest(essay.id), queue, essay.ticket)
    text = paragraphs(lead, essay_text(turn.voice, desk, essay, queue, name))
    rows = [*essay_rows(turn.voice, desk, essay, queue, named=bool(name), opened=opened), extra]
    tapped = turn.event.what.message_id if in_place and isinstance(turn.event.what, Tap) else None
    turn.do(Send(to=turn.person, message=message(text, rows), replaces=tapped, about=essay.person))


def _go_on(
    turn: Turn,
    desk: Desk,
    queue: str,
    after: str = "",
    lead: Markup | None = None,
    extra: Button | None = None,
) -> None:
    if essay_id := next_essay(desk.pile, queue, turn.now, after):
        _present(turn, desk, turn.need(Essay, essay_id), queue, lead, extra)
        return
    turn.put(desk.pile)
    text, rows = prompt_screen(turn.voice, desk)
    turn.show(paragraphs(lead, turn.say("grading.no_more"), text), [extra, *rows])


@routes.on("tap", "essays")
def begin(turn: Turn, scorer_id: str, queue: str) -> None:
    if queue not in QUEUES:
        raise Stale
    _go_on(turn, own_desk(turn, turn.person, scorer_id), queue)


@routes.on("tap", "essay")
def show_essay(turn: Turn, essay_id: str, queue: str) -> None:
    _present(turn, *_open(turn, essay_id, queue), queue)


@routes.on("tap", "essay-aside")
def show_aside(turn: Turn, essay_id: str) -> None:
    """In a message of its own, to compare with the essay on screen."""
    desk, essay = own_essay(turn, turn.person, essay_id)
    queue = "copies" if desk.pile.copies_of(essay_id) else "graded"
    _present(turn, desk, essay, queue, in_place=False)


@routes.on("tap", "essay-range")
def show_range(turn: Turn, essay_id: str, queue: str, number: int) -> None:
    _present(turn, *_open(turn, essay_id, queue), queue, opened=number)


@routes.on("tap", "essay-who")
def show_writer(turn: Turn, essay_id: str, queue: str) -> None:
    desk, essay = _open(turn, essay_id, queue)
    if not (name := writer_name(turn, desk, essay)):
        raise Stale
    _present(turn, desk, essay, queue, name=name)


@routes.on("tap", "essay-why")
def explain(turn: Turn, essay_id: str) -> None:
    own_essay(turn, turn.person, essay_id)
    turn.session.awaiting = turn.asked
    turn.start_job("explain-score", essay=essay_id)


@routes.on("tap", "essay-skip")
def skip_essay(turn: Turn, essay_id: str, queue: str) -> None:
    desk, essay = _open(turn, essay_id, queue)
    if queue not in BROWSED:
        skip(desk.pile, essay.id)
    _go_on(turn, desk, queue, essay.id)


@routes.on("tap", "essay-stop")
def stop(turn: Turn, essay_id: str) -> None:
    desk, essay = own_essay(turn, turn.person, essay_id)
    desk.pile.shown.pop(essay.id, None)
    turn.put(desk.pile)
    turn.show(*prompt_screen(turn.voice, desk))


def _grade(turn: Turn, desk: Desk, essay: Essay, queue: str, ticket: int, grade: int) -> None:
    if ticket != essay.ticket and essay.grade is not None:
        _present(turn, desk, essay, queue, turn.say("grading.graded_meanwhile", grade=essay.grade))
        return
    give_grade(turn, desk.pile, essay, grade)
    tell_writer(turn, essay, after=UNDO_SECONDS)
    train_soon(turn, desk.id)
    undo = turn.button("grading.undo", "ungrade", essay.id, queue, essay.ticket, grade=grade)
    _go_on(turn, desk, queue, essay.id, turn.say("grading.saved", grade=grade), undo)


@routes.on("tap", "grade")
def tap_grade(turn: Turn, essay_id: str, queue: str, ticket: int, place: int) -> None:
    desk, essay = _open(turn, essay_id, queue)
    grade = pick(desk.scorer.grades, place)
    if ticket != essay.ticket and grade == essay.grade and _on_screen(turn, desk) != essay_id:
        # A double tap: the next essay is already on screen, and must stay there.
        turn.session.awaiting = turn.asked
        turn.toast("grading.graded_already", grade=grade)
    else:
        _grade(turn, desk, essay, queue, ticket, grade)


@routes.on("text", "grade")
def type_grade(turn: Turn, text: str, scorer_id: str, _essay: str, queue: str, ticket: int) -> None:
    desk = own_desk(turn, turn.person, scorer_id)
    essay = turn.need(Essay, _on_screen(turn, desk) or "")
    number, grades = typed_grade(text), desk.scorer.grades
    if number is not None and number == int(number) and int(number) in grades:
        _grade(turn, desk, essay, queue, ticket, int(number))
    else:
        turn.session.awaiting = turn.asked
        turn.reply(turn.say("grading.not_a_grade", low=grades[0], high=grades[-1]))


@routes.on("tap", "ungrade")
def undo(turn: Turn, essay_id: str, queue: str, ticket: int) -> None:
    desk, essay = _open(turn, essay_id, queue)
    if ticket != essay.ticket or not ticket:
        raise Stale
    # The essay that leaves the screen is free again, to come next.
    desk.pile.shown.pop(_on_screen(turn, desk) or "", None)
    undo_grade(turn, desk.pile, essay)
    tell_writer(turn, essay, after=UNDO_SECONDS)
    train_soon(turn, desk.id)
    _present(turn, desk, essay, queue, turn.say("grading.undone"))
