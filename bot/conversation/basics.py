"""The commands that work everywhere."""

from bot.conversation.access import instructor_record
from bot.conversation.health.safety import recent_help
from bot.conversation.ledger import Stale
from bot.conversation.respondent import flow
from bot.conversation.respondent.sitting import current_sitting
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import button, paragraphs
from config.catalogue import LANGUAGES, plain

routes = Routes()


@routes.on("command", "help")
def show_help(turn: Turn, _argument: str) -> None:
    teaching = turn.say("basics.help_teach") if instructor_record(turn, turn.person) else None
    turn.reply(paragraphs(turn.say("basics.help"), teaching, recent_help(turn)))


@routes.on("command", "cancel")
def cancel(turn: Turn, _argument: str) -> None:
    if turn.session.awaiting:
        turn.session.awaiting = None
        turn.reply(turn.say("basics.cancelled"))
    elif sitting := current_sitting(turn):
        sitting.attempt.set_aside = True
        turn.put(sitting.attempt)
        turn.session.attempt = None
        clock = turn.say("basics.clock_runs") if sitting.time_limit else None
        resume = turn.button("basics.resume", "resume", sitting.attempt.id)
        turn.reply(paragraphs(turn.say("basics.stopped"), clock), [resume])
    else:
        turn.reply(turn.say("basics.nothing_to_cancel"))


@routes.on("command", "id")
def show_id(turn: Turn, _argument: str) -> None:
    turn.reply(turn.say("basics.your_id", id=turn.person))


@routes.on("command", "language")
def choose_language(turn: Turn, argument: str) -> None:
    if argument.lower() in LANGUAGES:
        set_language(turn, argument.lower())
    else:
        options = [button(plain(language, "basics.own_name"), "language", language) for language in LANGUAGES]
        turn.reply(turn.say("basics.which_language"), [options])


@routes.on("tap", "language")
def set_language(turn: Turn, tag: str) -> None:
    if tag not in LANGUAGES:
        raise Stale
    turn.session.language, turn.session.language_chosen = LANGUAGES[LANGUAGES.index(tag)], True
    turn.show(turn.say("basics.language_set"))
    if sitting := current_sitting(turn):
        flow.present(turn, sitting)


@routes.on("notice", "job-failed")
def job_failed(turn: Turn, job: str) -> None:
    if job == "forget":
        turn.session.erasing = False
    turn.reply(turn.say("basics.forget_failed" if job == "forget" else "basics.job_failed"))


@routes.on("notice", "step-failed")
def step_failed(turn: Turn) -> None:
    turn.reply(turn.say("basics.step_failed"))


@routes.on("notice", "set-aside")
def tell_operator(turn: Turn, what: str) -> None:
    turn.reply(turn.say("basics.set_aside", what=what))
