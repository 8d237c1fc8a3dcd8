"""Looking back: earlier results, their pictures, and one's mistakes."""

from markupsafe import Markup

from bot.conversation.effects import Button
from bot.conversation.grading.hooks import essay_buttons, essay_outcome
from bot.conversation.ledger import Stale
from bot.conversation.respondent.result_screen import level_line, result_buttons, result_text, withheld
from bot.conversation.respondent.sitting import Sitting, own_sitting, sitting_of
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import bold, button, clipped, lines, paragraphs, quoted
from bot.records.attempts import Answer, Attempt, Standing
from bot.records.essays import Essay
from bot.records.listings import Listing
from config.marking import outcome

routes = Routes()

_ATTEMPTS_A_PAGE = 10
_MISTAKES_A_PAGE = 5


def _essay_lines(turn: Turn, sitting: Sitting) -> list[Markup]:
    essays = turn.get_all(Essay, sitting.attempt.essays)
    return [essay_outcome(turn, turn.voice, sitting.listing, essay) for essay in essays]


def _summary(turn: Turn, sitting: Sitting) -> Markup:
    attempt = sitting.attempt
    heading = Markup("{} · {}").format(
        bold(sitting.exam.title), turn.voice.day(attempt.started, sitting.listing.time_zone)
    )
    level = level_line(turn, sitting) if attempt.asking is None else None
    unfinished = turn.say("history.unfinished") if attempt.finished is None else None
    return lines(heading, level, *_essay_lines(turn, sitting), unfinished)


def _opener(turn: Turn, sitting: Sitting) -> Button:
    attempt, title = sitting.attempt, clipped(sitting.exam.title, 32)
    if attempt.finished is None:
        return turn.button("quiz.continue", "resume", attempt.id, title=title)
    return button(f"{title} ({attempt.number})", "result", attempt.id)


@routes.on("command", "history")
def history(turn: Turn, _argument: str) -> None:
    history_page(turn, 0)


@routes.on("tap", "history")
def history_page(turn: Turn, skip: int) -> None:
    tests = [listing.id for listing in turn.get_all(Listing, reversed(turn.session.tests))]
    standings = turn.get_all(Standing, (Standing.id_for(test, turn.person) for test in tests))
    attempt_ids = [attempt for standing in standings for attempt in reversed(standing.attempts)]
    end = skip + _ATTEMPTS_A_PAGE
    sittings = [sitting_of(turn, attempt) for attempt in turn.get_all(Attempt, attempt_ids[skip:end])]
    if not sittings:
        turn.reply(turn.say("history.empty"))
        return
    older = turn.button("history.older", "history", end) if end < len(attempt_ids) else None
    turn.reply(
        paragraphs(*(_summary(turn, sitting) for sitting in sittings)),
        [*(_opener(turn, sitting) for sitting in sittings), older],
    )


def _answered(turn: Turn, attempt_id: str) -> Sitting:
    sitting = own_sitting(turn, attempt_id)
    if sitting.attempt.asking is not None:
        raise Stale
    return sitting


@routes.on("tap", "result")
def show_result(turn: Turn, attempt_id: str) -> None:
    sitting = _answered(turn, attempt_id)
    heading = result_text(turn, sitting) if sitting.exam.items else bold(sitting.exam.title)
    buttons = result_buttons(turn, sitting)
    for essay in turn.get_all(Essay, sitting.attempt.essays):
        buttons += essay_buttons(turn, turn.voice, sitting.listing, essay)
    turn.reply(paragraphs(heading, lines(*_essay_lines(turn, sitting))), buttons)


@routes.on("tap", "picture")
def send_picture(turn: Turn, attempt_id: str) -> None:
    sitting = _answered(turn, attempt_id)
    if not sitting.attempt.answers or withheld(sitting, sitting.assess()):
        raise Stale
    turn.start_job("attempt-picture", attempt=attempt_id)


def _mistake(turn: Turn, sitting: Sitting, answer: Answer) -> Markup:
    item = sitting.item_named(answer.item)
    key = sitting.form.keyed_item(sitting.listing, answer.item)
    # The key is in the test's own language; a translation has the same choices in the same order.
    right = [item.choices[key.choices.index(text)] for text in key.correct] if key.choices else key.correct
    given = answer.response.typed or " / ".join(item.choices[choice] for choice in answer.response.chosen)
    return lines(
        bold(item.text),
        turn.say("history.given", answer=given or "—"),
        turn.say("history.right", answer=" / ".join(right)),
        quoted(item.explanation),
    )


@routes.on("tap", "review")
def review_mistakes(turn: Turn, attempt_id: str, skip: int) -> None:
    sitting = _answered(turn, attempt_id)
    if sitting.exam.health or not (sitting.listing.review or sitting.attempt.trial):
        raise Stale
    # Having seen the key, they must not go on with this attempt if its deadline is extended.
    if sitting.attempt.cut_short == "deadline":
        sitting.attempt.cut_short = "time"
        turn.put(sitting.attempt)
    keyed = [(one, sitting.form.keyed_item(sitting.listing, one.item)) for one in sitting.attempt.answers]
    wrong = [one for one, item in keyed if item.kind != "rating" and outcome(item, one.response) == 0]
    end = skip + _MISTAKES_A_PAGE
    more = turn.button("history.more", "review", attempt_id, end) if end < len(wrong) else None
    mistakes = paragraphs(*(_mistake(turn, sitting, answer) for answer in wrong[skip:end]))
    turn.reply(mistakes or turn.say("history.no_mistakes"), [more])
