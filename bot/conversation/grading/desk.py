"""A prompt's essays and scorer, opened only for an instructor of its test."""

from dataclasses import dataclass
from math import inf

from bot.conversation.access import own_test
from bot.conversation.forms import load_form
from bot.conversation.ledger import Ledger, Stale
from bot.records.essays import Essay
from bot.records.listings import Listing
from bot.records.scorers import Pile, Scorer, Scorers


@dataclass(frozen=True)
class Desk:
    listing: Listing
    scorer: Scorer
    pile: Pile
    number: int | None
    """The prompt's place in the test, from 1. None if the test has since been given other prompts."""

    @property
    def id(self) -> str:
        return self.scorer.id


def _current(ledger: Ledger, listing: Listing) -> list[str]:
    return [Scorer.id_for(listing.id, one) for one in load_form(ledger, listing.version).exam.prompts]


def desk_of(ledger: Ledger, listing: Listing, scorer_id: str) -> Desk:
    current = _current(ledger, listing)
    number = current.index(scorer_id) + 1 if scorer_id in current else None
    pile = ledger.need(Pile, scorer_id)
    if not listing.open or ledger.now > (listing.deadline or inf):
        pile.unveil()
    return Desk(listing, ledger.need(Scorer, scorer_id), pile, number)


def desks(ledger: Ledger, listing: Listing) -> list[Desk]:
    """The test's prompts, then the earlier ones that have essays."""
    listed = ledger.get(Scorers, listing.id) or Scorers(id=listing.id)
    ledger.load(kind.key_of(one) for one in listed.scorers for kind in (Scorer, Pile))
    found = [desk_of(ledger, listing, one) for one in listed.scorers]
    current = sorted((desk for desk in found if desk.number), key=lambda desk: desk.number or 0)
    return current + [desk for desk in found if not desk.number and (desk.pile.stages or desk.pile.veiled)]


def own_desk(ledger: Ledger, person: str, scorer_id: str) -> Desk:
    ledger.load([Scorer.key_of(scorer_id), Pile.key_of(scorer_id)])
    return desk_of(ledger, own_test(ledger, person, ledger.need(Scorer, scorer_id).test), scorer_id)


def own_essay(ledger: Ledger, person: str, essay_id: str) -> tuple[Desk, Essay]:
    essay = ledger.need(Essay, essay_id)
    desk = own_desk(ledger, person, essay.scorer or "")
    if essay.id not in desk.pile.stages:
        raise Stale
    return desk, essay
