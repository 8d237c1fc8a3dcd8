"""A person's say over their own data."""

from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import paragraphs
from bot.records.people import Class, Instructor

routes = Routes()


@routes.on("command", "mydata")
def send_my_data(turn: Turn, _argument: str) -> None:
    turn.start_job("my-data")


@routes.on("command", "forget")
def ask_before_forgetting(turn: Turn, _argument: str) -> None:
    teaching = turn.get(Instructor, turn.person)
    classes = turn.get_all(Class, teaching.classes if teaching else ())
    alone = ", ".join(one.name for one in classes if one.instructors == [turn.person])
    turn.expect("forget")
    turn.reply(
        paragraphs(
            turn.say("privacy.confirm"),
            turn.say("privacy.classes_go", names=alone) if alone else None,
            turn.say("privacy.out_of_reach"),
        ),
        [turn.button("privacy.erase", "forget"), turn.button("privacy.keep", "keep-data")],
    )


@routes.on("tap", "forget")
def forget(turn: Turn) -> None:
    # A button left from another day must not erase what has been done since.
    if turn.asked is None or turn.asked.name != "forget":
        ask_before_forgetting(turn, "")
        return
    turn.session.erasing = True
    turn.start_job("forget")
    turn.show(turn.say("privacy.erasing"))


@routes.on("tap", "keep-data")
def keep(turn: Turn) -> None:
    turn.show(turn.say("privacy.kept"))
