"""The one step behind every channel: an event and a context in, effects out."""

from bot.conversation import basics, erasure, privacy
from bot.conversation.access import instructor_record
from bot.conversation.context import Context
from bot.conversation.effects import Effect, Send
from bot.conversation.events import Command, Edited, Event, Happening, Notice, Tap, Text, Unsupported, Upload
from bot.conversation.grading import features as grading
from bot.conversation.health import alerts, repeats
from bot.conversation.health.safety import help_text, recent_help
from bot.conversation.instructor import features as instructor
from bot.conversation.instructor.uploads import offer_to_import
from bot.conversation.ledger import Stale
from bot.conversation.long_replies import REPLY_ENDED, whole_reply
from bot.conversation.publishing import served_id
from bot.conversation.respondent import answering, beginning, flow, history, menu, writing
from bot.conversation.respondent.sitting import current_sitting
from bot.conversation.results import features as results
from bot.conversation.routes import Route, Routes, Trigger
from bot.conversation.turn import Turn
from bot.conversation.voice import message, paragraphs
from bot.records.people import Session
from config.catalogue import LANGUAGES, plain
from config.errors import InputError
from config.text import fold

_ROUTES = Routes(
    *(one.routes for one in (basics, privacy, erasure, alerts, repeats)),
    *(one.routes for one in (menu, beginning, answering, writing, history)),
    *instructor.FEATURES,
    *grading.FEATURES,
    *results.FEATURES,
)

_IN_MENU = ("start", "history", "cancel", "language", "mydata", "forget", "help")
COMMANDS = {
    language: {name: plain(language, f"basics.command_{name}") for name in _IN_MENU} for language in LANGUAGES
}


def likely_keys(event: Event) -> list[str]:
    return [Session.key_of(event.person)]


def step(event: Event, context: Context) -> list[Effect]:
    turn = Turn(event, context)
    if event.what == REPLY_ENDED and turn.held:
        return step(event.model_copy(update={"what": Text(text="")}), context)
    try:
        _route(turn)
    except Stale:
        turn = Turn(event, context)
        _refuse(turn)
    except InputError as error:
        # Nothing of the failed step is kept, so whatever was being waited for still is.
        turn = Turn(event, context)
        turn.reply(paragraphs(error.describe(turn.language), turn.say("teach.try_again")))
    return turn.effects()


def _needed(trigger: Trigger, name: str) -> Route:
    if (route := _ROUTES.find(trigger, name)) is None:
        raise Stale
    return route


def _wide_command(what: Happening) -> Command | None:
    """A Japanese keyboard types ／ｃａｎｃｅｌ, which must not become an answer or a class's name."""
    if not (isinstance(what, Text) and what.text.startswith("／")):
        return None
    name = fold(what.text)[1:]
    return Command(name=name) if name == "start" or _ROUTES.find("command", name) else None


def _route(turn: Turn) -> None:
    what = _wide_command(turn.event.what) or turn.event.what
    if turn.event.group:
        _decline_group(turn, turn.event.group)
    elif isinstance(what, Notice):
        if not turn.session.erasing or what.name == "job-failed":
            _needed("notice", what.name).handler(turn, **what.args)
    elif turn.session.erasing:
        turn.reply(turn.say("privacy.erasing"))
    elif isinstance(what, Command):
        _command(turn, what)
    elif isinstance(what, Tap):
        verb, *args = what.data.split(":")
        turn.session.awaiting = None
        _needed("tap", verb).run(turn, args=args)
    elif not _awaited(turn, what):
        _unprompted(turn, what)


def _refuse(turn: Turn) -> None:
    match turn.event.what:
        case Tap():
            turn.toast("basics.stale_button")
        case Command(name="start"):
            menu.show_menu(turn, turn.say("basics.stale_link"))
        case Notice():
            pass
        case _:
            turn.session.awaiting = None
            turn.reply(turn.say("basics.gone"))


def _decline_group(turn: Turn, group: str) -> None:
    if isinstance(turn.event.what, Command):
        turn.do(Send(to=group, message=message(turn.say("basics.private_only", bot=turn.site.username))))


def _command(turn: Turn, command: Command) -> None:
    route = _ROUTES.find("command", command.name)
    if route is None and command.name != "start":
        turn.reply(turn.say("basics.unknown_command"))
        return
    if command.name not in ("cancel", "help"):
        turn.session.awaiting = None
    if route:
        route.run(turn, command.argument)
    elif not command.argument:
        menu.start(turn)
    elif served_id(command.argument) in turn.site.listed:
        beginning.open_test(turn, served_id(command.argument))
    else:
        kind, _, code = command.argument.partition("_")
        _needed("link", kind).run(turn, code)


def _awaited(turn: Turn, what: Text | Edited | Upload | Unsupported) -> bool:
    """Hand the message to whoever asked for one. False when nobody did."""
    if turn.asked is None:
        return False
    takes_text, takes_file = (_ROUTES.find(kind, turn.asked.name) for kind in ("text", "file"))
    if isinstance(what, Text) and takes_text:
        if (text := whole_reply(turn, what.text)) is not None:
            turn.session.awaiting = None
            takes_text.run(turn, text, args=turn.asked.args)
    elif isinstance(what, Upload) and takes_file:
        turn.session.awaiting = None
        takes_file.run(turn, what, args=turn.asked.args)
    elif takes_text or takes_file:
        turn.reply(turn.say("basics.want_text" if takes_text else "basics.want_file"))
    else:
        turn.session.awaiting = None
        return False
    return True


def _idle(turn: Turn, what: Text | Edited | Upload | Unsupported) -> None:
    if isinstance(what, Edited):
        turn.reply(paragraphs(recent_help(turn), turn.say("basics.edit_too_late")))
        return
    left = menu.ways_back(turn)
    idle = turn.say("basics.unfinished" if left else "basics.idle")
    teaching = turn.say("basics.help_teach") if instructor_record(turn, turn.person) else None
    turn.reply(paragraphs(recent_help(turn), idle, teaching), left)


def _unprompted(turn: Turn, what: Text | Edited | Upload | Unsupported) -> None:
    sitting = current_sitting(turn)
    # Instructors leave trial runs unfinished.
    if isinstance(what, Upload) and (not sitting or sitting.attempt.trial) and offer_to_import(turn, what):
        return
    if sitting is None:
        _idle(turn, what)
        return
    item, prompt = sitting.item, sitting.prompt
    if isinstance(what, Text) and item:
        answering.type_answer(turn, sitting, item, what.text)
    elif isinstance(what, Text) and prompt:
        writing.add_part(turn, sitting, prompt, what)
    elif not (
        isinstance(what, Edited) and prompt and not item and writing.edit_part(turn, sitting, prompt, what)
    ):
        hint = turn.say("basics.edit_ignored" if isinstance(what, Edited) else "basics.text_only")
        flow.present(
            turn, sitting, paragraphs(hint, help_text(turn, sitting.exam) if sitting.exam.health else None)
        )
