"""One-time links: to become an instructor, a co-instructor, or a health check's contact."""

from bot.conversation.access import instructor_record, link, managers, own_class, own_test
from bot.conversation.effects import Notify, Timer
from bot.conversation.events import Notice
from bot.conversation.instructor.classes import show_class
from bot.conversation.instructor.home import home
from bot.conversation.ledger import Stale
from bot.conversation.removal import remove_contact
from bot.conversation.routes import Routes
from bot.conversation.turn import SYSTEM, Turn
from bot.conversation.voice import message, tell
from bot.records.listings import Listing
from bot.records.people import Class, Instructor, Invitation

routes = Routes()

_VALID_DAYS = 7


def _invite(turn: Turn, *, class_id: str | None = None, test: str | None = None) -> Invitation:
    invitation = Invitation(id=turn.new_id(24), by=turn.person, class_id=class_id, test=test)
    turn.put(invitation)
    lapse = Notify(person=SYSTEM, notice=Notice(name="invitation-lapsed", args={"code": invitation.id}))
    turn.do(Timer(id=invitation.key, at=turn.now + _VALID_DAYS * 24 * 3600, then=lapse))
    return invitation


def _hand_out(turn: Turn, key: str, invitation: Invitation) -> None:
    turn.reply(turn.say(key, link=link(turn, f"i_{invitation.id}"), days=_VALID_DAYS))


def _as_operator(turn: Turn) -> None:
    if turn.person not in turn.site.operators:
        raise Stale


@routes.on("tap", "staff")
def list_staff(turn: Turn) -> None:
    _as_operator(turn)
    turn.start_job("list-instructors")


@routes.on("tap", "invite")
def invite_instructor(turn: Turn) -> None:
    _as_operator(turn)
    _hand_out(turn, "teach.invitation", _invite(turn))


@routes.on("tap", "dismiss")
def dismiss(turn: Turn, person: str) -> None:
    """Their classes are kept, and are theirs again if they are invited back."""
    _as_operator(turn)
    dismissed = turn.need(Instructor, person)
    dismissed.invited = False
    turn.put(dismissed)
    for taught in turn.get_all(Class, dismissed.classes):
        for listing in turn.get_all(Listing, taught.tests):
            if listing.contact == person:
                remove_contact(turn, listing)
    turn.reply(turn.say("teach.dismissed"))


@routes.on("tap", "invite-co")
def invite_co_instructor(turn: Turn, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    key = "teach.co_invitation" if turn.person in turn.site.operators else "teach.co_invitation_existing"
    _hand_out(turn, key, _invite(turn, class_id=class_id))


@routes.on("tap", "invite-contact")
def invite_contact(turn: Turn, test_id: str) -> None:
    own_test(turn, turn.person, test_id)
    _hand_out(turn, "teach.contact_invitation", _invite(turn, test=test_id))


@routes.on("tap", "contact-me")
def volunteer_as_contact(turn: Turn, test_id: str) -> None:
    _send_trial_alert(turn, own_test(turn, turn.person, test_id), _invite(turn, test=test_id))


def _send_trial_alert(turn: Turn, listing: Listing, invitation: Invitation) -> None:
    acknowledge = turn.button("alerts.trial_acknowledge", "trial-ack", invitation.id)
    turn.reply(turn.say("alerts.trial", title=listing.title), [acknowledge])


@routes.on("tap", "trial-ack")
def acknowledge_trial_alert(turn: Turn, code: str) -> None:
    invitation = turn.need(Invitation, code)
    listing = own_test(turn, invitation.by, invitation.test or "")
    listing.contact, listing.wants_contact = turn.person, True
    turn.put(listing)
    turn.delete(invitation)
    staff = managers(turn, listing)
    onward = turn.button("teach.to_test", "test", listing.id) if turn.person in staff else None
    turn.show(turn.say("alerts.now_contact", title=listing.title), [onward])
    for person in staff:
        if person != turn.person:
            tell(
                turn,
                person,
                lambda voice: message(
                    voice.say("alerts.contact_confirmed", name=turn.session.name, title=listing.title),
                    [voice.button("teach.to_test", "test", listing.id)],
                ),
            )


@routes.on("link", "i")
def accept(turn: Turn, code: str) -> None:
    invitation = turn.need(Invitation, code)
    if invitation.test:
        _send_trial_alert(turn, own_test(turn, invitation.by, invitation.test), invitation)
        return
    if invitation.by == turn.person:
        turn.reply(turn.say("teach.own_invitation"))
        return
    joined = own_class(turn, invitation.by, invitation.class_id) if invitation.class_id else None
    record = instructor_record(turn, turn.person)
    if record is None:
        # Only an operator's link makes somebody an instructor.
        if invitation.by not in turn.site.operators:
            turn.reply(turn.say("teach.not_instructor", id=turn.person))
            return
        record = turn.get(Instructor, turn.person) or Instructor(id=turn.person)
        record.invited = True
    turn.delete(invitation)
    if joined and turn.person not in joined.instructors:
        joined.instructors.append(turn.person)
        record.classes.append(joined.id)
        turn.put(joined)
    turn.put(record)
    tell(turn, invitation.by, lambda voice: message(voice.say("teach.accepted", name=turn.session.name)))
    if joined:
        show_class(turn, joined.id)
    else:
        home(turn)


@routes.on("notice", "invitation-lapsed")
def lapse(turn: Turn, code: str) -> None:
    turn.delete(turn.need(Invitation, code))
