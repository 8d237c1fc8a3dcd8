"""Belonging to a class, under a name or number given once."""

from bot.conversation.turn import Turn
from bot.records.people import Class, Member


def join(turn: Turn, class_id: str) -> Member:
    turn.need(Class, class_id)
    member_id = Member.id_for(class_id, turn.person)
    member = turn.get(Member, member_id)
    if member is None:
        member = Member(id=member_id, class_id=class_id, person=turn.person, joined=turn.now)
        turn.put(member)
    if class_id not in turn.session.classes:
        turn.session.classes.append(class_id)
    return member


def ask_name(turn: Turn, class_id: str, then_open: str = "") -> None:
    turn.expect("member-name", class_id, then_open)
    turn.reply(turn.say("joining.ask_name", name=turn.need(Class, class_id).name))
