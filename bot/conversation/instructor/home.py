"""The instructor's first screen."""

from bot.conversation.access import instructor, instructor_record
from bot.conversation.instructor.widgets import back, paged
from bot.conversation.ledger import Stale
from bot.conversation.respondent.sitting import current_sitting
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import button, clipped
from bot.records.listings import Listing
from bot.records.people import Class

routes = Routes()


@routes.on("command", "teach")
def teach(turn: Turn, _argument: str) -> None:
    if instructor_record(turn, turn.person):
        if (sitting := current_sitting(turn)) and sitting.attempt.trial:
            turn.session.attempt = None
        home(turn)
    else:
        turn.reply(turn.say("teach.not_instructor", id=turn.person))


@routes.on("tap", "teach")
def home(turn: Turn) -> None:
    class_list(turn, 0)


@routes.on("tap", "classes")
def class_list(turn: Turn, skip: int) -> None:
    classes = turn.get_all(Class, reversed(instructor(turn, turn.person).classes))
    operator = turn.person in turn.site.operators
    turn.show(
        turn.say("teach.home" if classes else "teach.home_empty"),
        [
            *paged([button(clipped(one.name, 60), "class", one.id) for one in classes], skip, "classes"),
            [turn.button("teach.new_class", "new-class"), turn.button("teach.time_zone", "zone", "")],
            turn.button("teach.served", "served", 0) if operator and turn.site.listed else None,
            turn.button("teach.staff", "staff") if operator else None,
        ],
    )


@routes.on("tap", "served")
def served_tests(turn: Turn, skip: int) -> None:
    if turn.person not in turn.site.operators:
        raise Stale
    tests = [
        button(clipped(one.title, 60), "test", one.id) for one in turn.get_all(Listing, turn.site.listed)
    ]
    turn.show(turn.say("teach.served_list"), [*paged(tests, skip, "served"), back(turn, "teach")])
