"""What a person is told before a health check asks them anything."""

from markupsafe import Markup

from bot.conversation.access import managers
from bot.conversation.health.alerts import names_person, stand_ins
from bot.conversation.turn import Turn
from bot.conversation.voice import lines
from bot.records.listings import Listing
from bot.records.people import Session
from config.exam import Exam


def _names(turn: Turn, people: list[str]) -> str:
    return ", ".join(session.name for session in turn.get_all(Session, people) if session.name) or "—"


def _who_sees(turn: Turn, listing: Listing) -> Markup:
    staff = turn.plain("consent.operator")
    if listing.class_id:
        staff = turn.plain("consent.staff", names=_names(turn, managers(turn, listing)))
    return turn.say("consent.sees_anonymous" if listing.anonymous else "consent.sees_named", staff=staff)


def _stand_in(turn: Turn, listing: Listing) -> list[Markup]:
    if not (others := stand_ins(turn, listing)):
        return []
    who = turn.plain("consent.operator") if others[0] in turn.site.operators else _names(turn, others)
    return [turn.say("consent.stand_in", others=who)]


def _alerts(turn: Turn, listing: Listing, exam: Exam) -> list[Markup]:
    if listing.contact is None or all(item.worrying_from is None for item in exam.items):
        return [turn.say("consent.no_alerts")]
    watched = exam.health.watched if exam.health else ""
    unnamed = "consent.unnamed" if listing.anonymous else "consent.unnamed_but_known"
    return [
        turn.say("consent.alerts", contact=_names(turn, [listing.contact])),
        *_stand_in(turn, listing),
        turn.say("consent.named" if names_person(exam, listing.anonymous) else unnamed),
        turn.say("consent.watched", hours=watched) if watched else turn.say("consent.not_watched"),
    ]


def consent_text(turn: Turn, listing: Listing, exam: Exam) -> Markup:
    kept = "consent.kept" if listing.keep_days else "consent.kept_until_erased"
    points = [
        _who_sees(turn, listing),
        turn.say(kept, count=listing.keep_days),
        *_alerts(turn, listing, exam),
        *([turn.say("consent.repeats", count=listing.repeat_days)] if listing.repeat_days else []),
        turn.say("consent.not_encrypted"),
        turn.say("consent.voluntary"),
    ]
    return lines(turn.say("consent.heading"), *(Markup("• ") + point for point in points))
