"""Alerts, repeated until the contact, or failing them an operator, acknowledges."""

from bot.conversation.effects import CancelTimer, Message, Notify, Send, Timer
from bot.conversation.events import Notice
from bot.conversation.ledger import Ledger, Stale
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.routes import Routes
from bot.conversation.turn import SYSTEM, Turn
from bot.conversation.voice import Voice, lines, message, paragraphs, quoted, voice_of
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


def names_person(exam: Exam, anonymous: bool) -> bool:
    return exam.health is not None and exam.health.alert_names_person and not anonymous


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


def _contact(ledger: Ledger, alert: Alert) -> str | None:
    listing = ledger.get(Listing, alert.test)
    return listing.contact if listing else None


def _recipients(ledger: Ledger, alert: Alert) -> list[str]:
    contact = _contact(ledger, alert)
    operators = ledger.site.operators if alert.escalated else ()
    return list(dict.fromkeys(filter(None, (contact, *operators))))


def _compose(ledger: Ledger, voice: Voice, alert: Alert, to: str) -> Message:
    listing = ledger.get(Listing, alert.test)
    reader = ledger.get(Instructor, to)
    zone = (reader and reader.time_zone) or (listing.time_zone if listing else "UTC")
    who = "alerts.who" if alert.label else "alerts.unnamed" if alert.person else "alerts.erased"
    text = paragraphs(
        lines(
            voice.say("alerts.again" if alert.rounds > 1 else "alerts.heading", title=alert.title),
            voice.say(who, label=alert.label),
            voice.moment(alert.raised, zone),
        ),
        quoted(f"{alert.question}\n→ {alert.answer}"),
        voice.say("alerts.for_operator") if to != _contact(ledger, alert) else None,
    )
    write = voice.button("alerts.write", "alert-write", alert.id) if alert.person else None
    acknowledge = None if alert.acknowledged else voice.button("alerts.acknowledge", "alert-ack", alert.id)
    return message(text, [acknowledge, write])


def _timer_id(alert: Alert) -> str:
    return f"alert:{alert.id}"


def _send_round(ledger: Ledger, alert: Alert) -> None:
    contact = _contact(ledger, alert)
    alert.rounds += 1
    alert.escalated |= contact is None or ledger.now - alert.raised >= _ESCALATE_AFTER
    ledger.put(alert)
    args = {"alert_id": alert.id}
    for to in _recipients(ledger, alert):
        failure = (SYSTEM, Notice(name="alert-undelivered", args=args)) if to == contact else None
        composed = _compose(ledger, voice_of(ledger, to), alert, to)
        ledger.do(Send(to=to, message=composed, undeliverable=failure, about=alert.person))
    gap = _EARLY_GAP if alert.rounds <= _EARLY_ROUNDS else _LATER_GAP
    again = Notify(person=SYSTEM, notice=Notice(name="alert-due", args=args))
    ledger.do(Timer(id=_timer_id(alert), at=ledger.now + gap, then=again))


def disown(ledger: Ledger, alert: Alert) -> None:
    """Its subject is erasing their data. An alert that nobody has seen goes on without them."""
    if alert.acknowledged:
        ledger.delete(alert)
    else:
        alert.person, alert.label = None, ""
        _send_round(ledger, alert)


@routes.on("notice", "alert-due")
def repeat(turn: Turn, alert_id: str) -> None:
    alert = turn.need(Alert, alert_id)
    if not alert.acknowledged:
        _send_round(turn, alert)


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


@routes.on("tap", "alert-ack")
def acknowledge(turn: Turn, alert_id: str) -> None:
    alert = _own_alert(turn, alert_id)
    alert.acknowledged = True
    turn.do(CancelTimer(id=_timer_id(alert)))
    if alert.person and turn.get(Attempt, alert.attempt):
        turn.put(alert)
    else:
        turn.delete(alert)
    # They may be in the middle of writing to the person.
    turn.session.awaiting = turn.asked
    turn.reply(turn.say("alerts.acknowledged"))


@routes.on("tap", "alert-write")
def ask_what_to_write(turn: Turn, alert_id: str) -> None:
    _own_alert(turn, alert_id)
    turn.expect("alert-message", alert_id)
    turn.reply(turn.say("alerts.write_what"))


@routes.on("text", "alert-message")
def pass_message_on(turn: Turn, text: str, alert_id: str) -> None:
    alert, sender = _own_alert(turn, alert_id), turn.session.name
    if alert.person is None:
        raise Stale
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
