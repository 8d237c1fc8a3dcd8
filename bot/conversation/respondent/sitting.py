"""An attempt together with everything needed to go on with it."""

import math
from dataclasses import dataclass

from bot.conversation.assessment import Assessment, assess
from bot.conversation.forms import Form, load_form
from bot.conversation.ledger import Ledger, Stale
from bot.conversation.turn import Turn
from bot.records.attempts import Attempt, Standing
from bot.records.listings import Listing
from config.exam import Exam, Item, Prompt

# A health check asks how one is now, so answers cannot be added to it or changed long after.
_CHECK_LASTS = 7 * 24 * 3600


@dataclass(frozen=True)
class Sitting:
    attempt: Attempt
    listing: Listing
    """With the respondent's own allowances, so never to be stored."""
    form: Form
    exam: Exam
    """The attempt's version, in the respondent's language."""

    @property
    def item(self) -> Item | None:
        return None if self.attempt.asking is None else self.item_named(self.attempt.asking)

    @property
    def prompt(self) -> Prompt | None:
        """The first prompt that has no essay yet."""
        written = len(self.attempt.essays)
        return self.exam.prompts[written] if written < len(self.exam.prompts) else None

    @property
    def time_limit(self) -> int | None:
        """A limit changed during the attempt can only give it more time."""
        promised, present = self.attempt.time_limit, self.listing.time_limit
        return None if promised is None or present is None else max(promised, present)

    def item_named(self, item_id: str) -> Item:
        return self.exam.items[self.form.positions[item_id]]

    def assess(self) -> Assessment:
        return assess(self.form, self.listing, self.attempt)


def has_lapsed(check: Attempt, at: float) -> bool:
    return at - check.started > _CHECK_LASTS


def standing_of(ledger: Ledger, test_id: str, person: str) -> Standing:
    standing_id = Standing.id_for(test_id, person)
    return ledger.get(Standing, standing_id) or Standing(id=standing_id, test=test_id, person=person)


def superseded(ledger: Ledger, attempt: Attempt) -> bool:
    """Whether the person has begun another attempt at the test since."""
    return not attempt.trial and standing_of(ledger, attempt.test, attempt.person).attempts[-1:] != [
        attempt.id
    ]


def rules_for(ledger: Ledger, listing: Listing, person: str) -> Listing:
    """The test's rules as they hold for one person, whose own deadline lets them in even if it is closed."""
    if not listing.has_allowances:
        return listing
    own, rules = standing_of(ledger, listing.id, person), listing.model_copy()
    if own.attempts_allowed and listing.attempts_allowed:
        rules.attempts_allowed = max(own.attempts_allowed, listing.attempts_allowed)
    if own.time_percent and listing.time_limit:
        rules.time_limit = 60 * math.ceil(listing.time_limit * own.time_percent / 6000)
    # Once the class has been given longer, a lapsed deadline must not end their attempt when the test closes.
    if own.deadline and own.deadline < min(ledger.now, listing.deadline or 0):
        return rules
    if own.deadline and not listing.open:
        rules.open, rules.deadline = True, own.deadline
    elif own.deadline and listing.deadline:
        rules.deadline = max(own.deadline, listing.deadline)
    return rules


def sitting_of(turn: Turn, attempt: Attempt) -> Sitting:
    turn.load([Listing.key_of(attempt.test), *Form.keys(attempt.version)])
    form = load_form(turn, attempt.version)
    listing = rules_for(turn, turn.need(Listing, attempt.test), attempt.person)
    return Sitting(attempt, listing, form, form.in_language(turn.language))


def own_sitting(turn: Turn, attempt_id: str) -> Sitting:
    attempt = turn.need(Attempt, attempt_id)
    if attempt.person != turn.person:
        raise Stale
    return sitting_of(turn, attempt)


def current_sitting(turn: Turn) -> Sitting | None:
    attempt = turn.get(Attempt, turn.session.attempt) if turn.session.attempt else None
    if attempt is None or attempt.finished is not None or turn.get(Listing, attempt.test) is None:
        return None
    return sitting_of(turn, attempt)


def sitting_on_screen(turn: Turn, attempt_id: str, ticket: int) -> Sitting:
    """The sitting whose button was tapped, if that button belongs to its present question."""
    sitting = own_sitting(turn, attempt_id)
    # Even after /cancel, an answer to a health check may be one that calls for help.
    live = turn.session.attempt == attempt_id or sitting.exam.health is not None
    if not live or sitting.attempt.ticket != ticket or sitting.attempt.finished is not None:
        raise Stale
    turn.session.attempt = attempt_id
    return sitting
