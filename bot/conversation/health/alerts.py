"""Alerts, repeated until the contact, or failing them a stand-in, acknowledges."""

from markupsafe import Markup

from bot.conversation.access import managers
from bot.conversation.effects import Button, CancelTimer, Message, Notify, Send, Timer
from bot.conversation.events import Notice, Tap
from bot.conversation.forms import load_form
from bot.conversation.ledger import Ledger, Stale
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.routes import Routes
from bot.conversation.turn import SYSTEM, Turn
from bot.conversation.voice import Voice, lines, message, paragraphs, quoted, tell, voice_of
from bot.records.alerts import Alert
from bot.records.attempts import Attempt
from bot.records.listings import Listing
from bot.records.people import Instructor, Member, Session
from config.exam import Exam, Item

routes = Routes()

_EARLY_ROUNDS = 4
_EARLY_GAP = 15 * 60
_LATER_GAP = 3600
_ESCALATE_AFTER = 24 * 3600
_ADMIT_FAILURE_AFTER = 5 * 60
_TIME_TO_WRITE = 24 * 3600
# Takes the place of a name that has been erased.
_ERASED = "?"


def names_person(exam: Exam, anonymous: bool) -> bool:
    return exam.health is not None and exam.health.alert_names_person and not anonymous


def help_in(voice: Voice, exam: Exam | None) -> Markup:
    return quoted((exam and exam.health and exam.health.help) or voice.plain("health.general_help"))


def stand_ins(ledger: Ledger, listing: Listing | None) -> list[str]:
    """Who else is alerted when the contact fails: the other operators, or else the class's instructors."""
    if listing is None:
        return list(ledger.site.operators)
    operators = [person for person in ledger.site.operators if person != listing.contact]
    return operators or [person for person in managers(ledger, listing) if person != listing.contact]


def _label(turn: Turn, listing: Listing) -> str:
    member = turn.get(Member, Member.id_for(listing.class_id, turn.person)) if listing.class_id else None
    return " / ".join(filter(None, (member.label if member else "", turn.session.name))) or turn.person


def raise_alert(turn: Turn, sitting: Sitting, item: Item, choice: int) -> None:
    attempt, position = sitting.attempt, sitting.form.positions[item.id]
    alert_id = f"{attempt.id}-{position}-{choice}"
    if alert_id in attempt.alerts:
        return
    attempt.alerts.append(alert_id)
    original = sitting.form.exam.items[position]
    alert = Alert(
        id=alert_id,
        test=attempt.test,
        attempt=attempt.id,
        title=sitting.listing.title,
        raised=turn.event.sent_at,
        person=turn.person,
        label=_label(turn, sitting.listing) if names_person(sitting.exam, attempt.anonymous) else "",
        question=original.text,
        answer=original.choices[choice],
    )
    _send_round(turn, alert)
    _set_timer(turn, "alert-unreached", alert, _ADMIT_FAILURE_AFTER)


def _contact(ledger: Ledger, alert: Alert) -> str | None:
    listing = ledger.get(Listing, alert.test)
    return listing.contact if listing else None


def _recipients(ledger: Ledger, alert: Alert) -> list[str]:
    others = stand_ins(ledger, ledger.get(Listing, alert.test)) if alert.escalated else ()
    return list(filter(None, (_contact(ledger, alert), *others)))


def _particulars(ledger: Ledger, voice: Voice, alert: Alert, to: str, heading: str) -> Markup:
    listing = ledger.get(Listing, alert.test)
    reader = ledger.get(Instructor, to)
    zone = (reader and reader.time_zone) or (listing.time_zone if listing else "UTC")
    who = "unnamed" if not alert.label else "who" if alert.person else "erased"
    return paragraphs(
        lines(
            voice.say(f"alerts.{heading}", title=alert.title),
            voice.say(f"alerts.{who}", label=alert.label),
            voice.moment(alert.raised, zone),
        ),
        quoted(f"{alert.question}\n→ {alert.answer}"),
    )


def _write_button(voice: Voice, alert: Alert) -> Button | None:
    known_to_be_gone = alert.label and alert.person is None
    return None if known_to_be_gone else voice.button("alerts.write", "alert-write", alert.id)


def _compose(ledger: Ledger, alert: Alert, to: str) -> Message:
    voice = voice_of(ledger, to)
    why = "alerts.for_operator" if to in ledger.site.operators else "alerts.for_colleague"
    particulars = _particulars(ledger, voice, alert, to, "again" if alert.rounds > 1 else "heading")
    text = paragraphs(particulars, voice.say(why) if to != _contact(ledger, alert) else None)
    acknowledge = voice.button("alerts.acknowledge", "alert-ack", alert.id)
    return message(text, [acknowledge, _write_button(voice, alert)])


def _notice(name: str, alert: Alert) -> Notice:
    return Notice(name=name, args={"alert_id": alert.id})


def _timer_id(notice: str, alert_id: str) -> str:
    return f"alert:{alert_id}" if notice == "alert-due" else f"{notice}:{alert_id}"


def _set_timer(ledger: Ledger, notice: str, alert: Alert, after: float) -> None:
    then = Notify(person=SYSTEM, notice=_notice(notice, alert))
    ledger.do(Timer(id=_timer_id(notice, alert.id), at=ledger.now + after, then=then))


def _send_round(ledger: Ledger, alert: Alert) -> None:
    contact = _contact(ledger, alert)
    alert.rounds += 1
    alert.escalated |= contact is None or ledger.now - alert.raised >= _ESCALATE_AFTER
    ledger.put(alert)
    for to in _recipients(ledger, alert):
        ledger.do(
            Send(
                to=to,
                message=_compose(ledger, alert, to),
                delivered=(SYSTEM, _notice("alert-delivered", alert)),
                undeliverable=(SYSTEM, _notice("alert-undelivered", alert)) if to == contact else None,
                about=alert.person if alert.label else None,
            )
        )
    _set_timer(ledger, "alert-due", alert, _EARLY_GAP if alert.rounds <= _EARLY_ROUNDS else _LATER_GAP)


def disown(ledger: Ledger, alert: Alert) -> None:
    """Its subject is erasing their data. An alert that nobody has seen goes on without them."""
    alert.person = None
    if alert.acknowledged:
        ledger.delete(alert)
    elif alert.label:
        alert.label = _ERASED
        _send_round(ledger, alert)
    else:
        # It must look as before: the name that has just left the class would show whose it was.
        ledger.put(alert)


@routes.on("notice", "alert-due")
def repeat(turn: Turn, alert_id: str) -> None:
    alert = turn.need(Alert, alert_id)
    if not alert.acknowledged:
        _send_round(turn, alert)
    elif turn.get(Attempt, alert.attempt) is None:
        turn.delete(alert)


@routes.on("notice", "alert-delivered")
def note_delivery(turn: Turn, alert_id: str) -> None:
    turn.do(CancelTimer(id=_timer_id("alert-unreached", alert_id)))


@routes.on("notice", "alert-unreached")
def admit_failure(turn: Turn, alert_id: str) -> None:
    """They were told that somebody is being alerted, and must not wait for a call that is not coming."""
    alert = turn.need(Alert, alert_id)
    if alert.acknowledged or alert.person is None:
        return
    listing = turn.get(Listing, alert.test)

    def admission(voice: Voice) -> Message:
        exam = load_form(turn, listing.version).in_language(voice.language) if listing else None
        return message(paragraphs(voice.say("alerts.unreached"), help_in(voice, exam)))

    tell(turn, alert.person, admission)


@routes.on("notice", "alert-undelivered")
def escalate(turn: Turn, alert_id: str) -> None:
    alert = turn.need(Alert, alert_id)
    if not (alert.acknowledged or alert.escalated):
        alert.escalated = True
        _send_round(turn, alert)


def _own_alert(turn: Turn, alert_id: str) -> Alert:
    alert = turn.need(Alert, alert_id)
    if turn.person not in _recipients(turn, alert):
        raise Stale
    return alert


def _show_settled(turn: Turn, alert: Alert, to: str) -> None:
    """In place of the alert that was tapped, so that one among several is not mistaken for another."""
    voice, own, tap = voice_of(turn, to), to == turn.person, turn.event.what
    who = None if own else voice.say("alerts.taken_over", name=turn.session.name or turn.person)
    text = paragraphs(_particulars(turn, voice, alert, to, "settled"), who)
    shown = message(text, [_write_button(voice, alert) if alert.person else None])
    replaces = tap.message_id if own and isinstance(tap, Tap) else None
    turn.do(Send(to=to, message=shown, replaces=replaces, about=alert.person))


@routes.on("tap", "alert-ack")
def acknowledge(turn: Turn, alert_id: str) -> None:
    alert = _own_alert(turn, alert_id)
    readers = [turn.person] if alert.acknowledged else _recipients(turn, alert)
    alert.acknowledged = True
    for to in readers:
        _show_settled(turn, alert, to)
    if alert.person:
        turn.put(alert)
        # If the answers have expired it goes too, but not before there has been time to write to them.
        _set_timer(turn, "alert-due", alert, _TIME_TO_WRITE)
    else:
        turn.delete(alert)
        turn.do(CancelTimer(id=_timer_id("alert-due", alert.id)))
    # They may be in the middle of writing to the person.
    turn.session.awaiting = turn.asked


@routes.on("tap", "alert-write")
def ask_what_to_write(turn: Turn, alert_id: str) -> None:
    alert = _own_alert(turn, alert_id)
    turn.expect("alert-message", alert_id)
    particulars = _particulars(turn, turn.voice, alert, turn.person, "writing")
    text = paragraphs(particulars, turn.say("alerts.write_what"))
    turn.do(Send(to=turn.person, message=message(text), about=alert.person))


@routes.on("text", "alert-message")
def pass_message_on(turn: Turn, text: str, alert_id: str) -> None:
    alert, sender = _own_alert(turn, alert_id), turn.session.name
    if alert.person is None:
        report_undelivered(turn)
        return
    reader = turn.need(Session, alert.person)
    # They may well reply, however long ago the check was, and must then get its help text.
    if listing := turn.get(Listing, alert.test):
        reader.last_check = (listing.version, turn.now)
        turn.put(reader)
    voice = Voice(reader.language)
    heading = voice.say("alerts.message_from", name=sender)
    passed = message(paragraphs(heading, quoted(text), voice.say("alerts.no_reply")))
    failure = (turn.person, Notice(name="alert-message-undelivered"))
    turn.do(Send(to=alert.person, message=passed, undeliverable=failure))
    turn.reply(turn.say("alerts.passed_on"))


@routes.on("notice", "alert-message-undelivered")
def report_undelivered(turn: Turn) -> None:
    turn.reply(turn.say("alerts.not_delivered"))
