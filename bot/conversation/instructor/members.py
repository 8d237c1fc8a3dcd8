"""Removing somebody from a class, such as a stranger with the link or a second account."""

from bot.conversation.access import instructor, own_class
from bot.conversation.erasure import erase
from bot.conversation.instructor.widgets import back
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import lines, message, paragraphs, tell
from bot.records.attempts import Attempt, Standing
from bot.records.listings import Listing, digest
from bot.records.people import Class, Member, Session

routes = Routes()


def _case(turn: Turn, class_id: str, person: str) -> tuple[Class, Member, list[Standing]]:
    taught = own_class(turn, turn.person, class_id)
    member = turn.need(Member, Member.id_for(class_id, person))
    # Somebody with no name came for an anonymous test, and is on no list.
    if not member.label:
        raise Stale
    # Anonymous answers stay: whatever vanished from the results would be known as theirs.
    named = [listing.id for listing in turn.get_all(Listing, taught.tests) if not listing.anonymous]
    return taught, member, turn.get_all(Standing, (Standing.id_for(test, person) for test in named))


def _attempts(standings: list[Standing]) -> list[str]:
    return [attempt for standing in standings for attempt in standing.attempts]


def _fingerprint(member: Member, standings: list[Standing]) -> str:
    return digest(repr((member.joined, _attempts(standings))), 4)


@routes.on("tap", "pick-member")
def pick_member(turn: Turn, class_id: str, opened: int) -> None:
    own_class(turn, turn.person, class_id)
    turn.start_job("pick-member", class_id=class_id, opened=str(opened))


@routes.on("tap", "member")
def ask_before_removing(turn: Turn, class_id: str, person: str) -> None:
    taught, member, standings = _case(turn, class_id, person)
    account = turn.get(Session, person)
    joined = turn.voice.moment(member.joined, instructor(turn, turn.person).time_zone or "UTC")
    who = lines(
        turn.say("teach.member", label=member.label, account=account.name if account else "—"),
        turn.say("teach.member_since", moment=joined, count=len(_attempts(standings))),
    )
    remove = turn.button("teach.expel_now", "expel", class_id, person, _fingerprint(member, standings))
    turn.show(
        paragraphs(who, turn.say("teach.expel_sure", name=taught.name)),
        [remove, back(turn, "pick-member", class_id, 0)],
    )


@routes.on("tap", "expel")
def remove(turn: Turn, class_id: str, person: str, seen: str) -> None:
    taught, member, standings = _case(turn, class_id, person)
    # A button left from another day must not erase more than its screen said.
    if seen != _fingerprint(member, standings):
        ask_before_removing(turn, class_id, person)
        return
    attempts = map(Attempt.key_of, _attempts(standings))
    erase(turn, [*attempts, *(standing.key for standing in standings), member.key])
    if session := turn.get(Session, person):
        left = {standing.test for standing in standings}
        session.classes = [other for other in session.classes if other != class_id]
        session.tests = [test for test in session.tests if test not in left]
        turn.put(session)
    tell(turn, person, lambda voice: message(voice.say("joining.removed", name=taught.name)))
    turn.show(turn.say("teach.expelled", label=member.label), [back(turn, "students", class_id)])
