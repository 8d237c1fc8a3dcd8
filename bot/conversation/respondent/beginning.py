"""Opening a test: to begin it, to come back to it, or to learn why one cannot."""

from markupsafe import Markup

from bot.conversation.erasure import expire_at
from bot.conversation.forms import load_form
from bot.conversation.health.consent import consent_text
from bot.conversation.health.safety import note_check
from bot.conversation.ledger import Ledger, Stale
from bot.conversation.respondent import clock, flow
from bot.conversation.respondent.membership import ask_name, join
from bot.conversation.respondent.sitting import (
    Sitting,
    has_lapsed,
    own_sitting,
    rules_for,
    sitting_of,
    standing_of,
    superseded,
)
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import bold, lines, paragraphs
from bot.records.attempts import Attempt, Standing
from bot.records.essays import Draft
from bot.records.listings import Listing, digest
from config.exam import Exam

routes = Routes()

DAY = 24 * 3600


def _reachable(turn: Turn, test_id: str) -> Listing:
    """A class's test is known only by its secret id. A served one must be on offer now."""
    listing = turn.need(Listing, test_id)
    if listing.class_id is None and listing.id not in turn.site.listed:
        raise Stale
    return rules_for(turn, listing, turn.person)


def last_attempt(ledger: Ledger, standing: Standing) -> Attempt | None:
    return ledger.get(Attempt, standing.attempts[-1]) if standing.attempts else None


def _in_time(ledger: Ledger, listing: Listing, at: float) -> bool:
    closes = clock.closing_time(ledger, listing)
    return closes is None or at <= closes


def interrupted(ledger: Ledger, attempt: Attempt) -> bool:
    """Whether a deadline cut the attempt short, and left something to go on with."""
    if attempt.cut_short != "deadline":
        return False
    return not attempt.essays or len(attempt.essays) < len(load_form(ledger, attempt.version).exam.prompts)


def extended(ledger: Ledger, listing: Listing, attempt: Attempt, at: float) -> bool:
    return listing.takeable and interrupted(ledger, attempt) and _in_time(ledger, listing, at)


def used_up(rules: Listing, standing: Standing) -> bool:
    return rules.attempts_allowed is not None and standing.begun >= rules.attempts_allowed


def resumable(turn: Turn, listing: Listing, attempt: Attempt) -> bool:
    if listing.health and has_lapsed(attempt, turn.now):
        return False
    if attempt.finished is not None:
        return extended(turn, listing, attempt, turn.event.sent_at)
    # Where attempts are unlimited, a cancelled one makes way for a new one, unless that would lose writing.
    disposable = listing.attempts_allowed is None and turn.get(Draft, attempt.id) is None
    return not (attempt.set_aside and disposable)


def _make_current(turn: Turn, sitting: Sitting) -> None:
    turn.session.attempt = sitting.attempt.id
    turn.session.awaiting = None
    if sitting.exam.health:
        note_check(turn, sitting.attempt.version)


def resume(turn: Turn, sitting: Sitting) -> None:
    attempt = sitting.attempt
    reopened = attempt.finished is not None
    attempt.finished = attempt.cut_short = None
    attempt.set_aside = False
    if reopened:
        attempt.asked_at = turn.now
    _make_current(turn, sitting)
    turn.put(attempt)
    if flow.accepting(turn, sitting):
        lead = turn.say("quiz.resumed", title=sitting.exam.title)
        (flow.advance if reopened else flow.present)(turn, sitting, lead)
        if reopened:
            clock.watch(turn, sitting)


def introduction(turn: Turn, listing: Listing, exam: Exam) -> Markup:
    rules = lines(
        turn.voice.due(listing),
        turn.say("quiz.time_limit", count=listing.time_limit // 60) if listing.time_limit else None,
        turn.say("quiz.attempts", count=listing.attempts_allowed) if listing.attempts_allowed else None,
        turn.say("quiz.anonymous") if listing.anonymous and not exam.health else None,
        turn.say("quiz.kept", count=listing.keep_days) if listing.keep_days and not exam.health else None,
    )
    consent = consent_text(turn, listing, exam) if exam.health else None
    return paragraphs(lines(bold(exam.title), exam.description), rules, consent)


def begin(
    turn: Turn, listing: Listing, version_id: str, standing: Standing | None, lead: Markup | None
) -> None:
    """Start an attempt. With no standing it is an instructor's trial run."""
    attempt = Attempt(
        id=turn.new_id(),
        person=turn.person,
        test=listing.id,
        version=version_id,
        number=standing.begun + 1 if standing else 0,
        seed=turn.random.getrandbits(48),
        started=turn.event.sent_at,
        anonymous=listing.anonymous,
        time_limit=listing.time_limit,
        full_form=bool(standing and standing.begun and listing.repeat_days),
        alerts_promised=bool(standing and listing.contact),
    )
    if standing:
        standing.begun += 1
        standing.attempts.append(attempt.id)
        turn.put(standing)
        turn.session.tests = [*(test for test in turn.session.tests if test != listing.id), listing.id]
    if keep_days := (listing.keep_days if standing else 1):
        expire_at(turn, attempt, turn.now + keep_days * DAY)
    sitting = sitting_of(turn, attempt)
    _make_current(turn, sitting)
    flow.advance(turn, sitting, lead)
    clock.watch(turn, sitting)


def _refusal(turn: Turn, listing: Listing, standing: Standing) -> Markup | None:
    if not listing.takeable:
        return turn.say("quiz.closed", title=listing.title)
    if used_up(listing, standing):
        return turn.say("quiz.no_attempts_left", title=listing.title)
    if listing.deadline is not None and not _in_time(turn, listing, turn.event.sent_at):
        moment = turn.voice.moment(listing.deadline, listing.time_zone)
        return turn.say("quiz.past_deadline", title=listing.title, moment=moment)
    return None


def open_test(turn: Turn, test_id: str, agreed: str = "") -> None:
    """`agreed` is the digest of the terms that the person has just accepted."""
    listing = _reachable(turn, test_id)
    standing = standing_of(turn, listing.id, turn.person)
    last = last_attempt(turn, standing)
    if last and resumable(turn, listing, last):
        resume(turn, sitting_of(turn, last))
        return
    member = join(turn, listing.class_id) if listing.class_id else None
    if refusal := _refusal(turn, listing, standing):
        turn.reply(refusal)
        return
    if member and not member.label and not listing.anonymous:
        ask_name(turn, member.class_id, then_open=listing.id)
        return
    exam = load_form(turn, listing.version).in_language(turn.language)
    terms = introduction(turn, listing, exam)
    if not (exam.health or listing.time_limit):
        begin(turn, listing, listing.version, standing, terms)
        return
    if agreed == digest(terms):
        if exam.health:
            turn.show(paragraphs(terms, turn.say("health.agreed")))
        begin(turn, listing, listing.version, standing, None)
        return
    turn.session.attempt = None
    if exam.health:
        note_check(turn, listing.version)
    accept = turn.button("health.agree" if exam.health else "quiz.begin", "agree", listing.id, digest(terms))
    turn.reply(terms, [accept, turn.button("quiz.not_now", "not-now")])


@routes.on("link", "t")
@routes.on("tap", "open")
def open_by_id(turn: Turn, test_id: str) -> None:
    turn.keep_screen()
    open_test(turn, test_id)


@routes.on("tap", "agree")
def agree(turn: Turn, test_id: str, terms: str) -> None:
    open_test(turn, test_id, terms)


@routes.on("tap", "not-now")
def not_now(turn: Turn) -> None:
    turn.show(turn.say("quiz.declined"))


@routes.on("tap", "resume")
def resume_by_id(turn: Turn, attempt_id: str) -> None:
    sitting = own_sitting(turn, attempt_id)
    if sitting.attempt.finished is not None:
        raise Stale
    lapsed = sitting.listing.health and has_lapsed(sitting.attempt, turn.now)
    # A later attempt may have shown them the key.
    if lapsed or superseded(turn, sitting.attempt):
        open_test(turn, sitting.listing.id)
    else:
        resume(turn, sitting)
