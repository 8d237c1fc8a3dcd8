"""Reusing a scorer: this term's learns from the graded essays of another test with the same prompt.

Nothing is copied, so an essay that is erased or expires there leaves this scorer too.
"""

from bot.conversation.access import instructor, managers
from bot.conversation.grading.desk import Desk, own_desk
from bot.conversation.grading.scorers import relearn, train_job, unlearn
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import clipped
from bot.records.listings import Listing
from bot.records.people import Class
from bot.records.scorers import GRADED, Pile, Scorer

routes = Routes()


def _lenders(turn: Turn, desk: Desk) -> dict[str, tuple[str, int]]:
    """The instructor's other scorers of this very prompt: where each is, and its number of grades."""
    classes = turn.get_all(Class, instructor(turn, turn.person).classes)
    tests = [*(test for one in classes for test in one.tests), *turn.site.listed]
    names = {one.id: one.name for one in classes}
    found = {}
    for pile in turn.get_all(Pile, (Scorer.id_for(test, desk.scorer.prompt) for test in tests)):
        listing = turn.need(Listing, pile.test)
        if pile.id != desk.id and pile.count(*GRADED) and turn.person in managers(turn, listing):
            place = [clipped(names.get(listing.class_id or "", ""), 20), clipped(listing.title, 20)]
            found[pile.id] = (" / ".join(filter(None, place)), pile.count(*GRADED))
    return found


@routes.on("tap", "reuse")
def offer(turn: Turn, scorer_id: str) -> None:
    desk = own_desk(turn, turn.person, scorer_id)
    borrowed, lenders = turn.get_all(Pile, desk.scorer.borrowed), _lenders(turn, desk)
    offers = [
        turn.button("grading.lender", "borrow", desk.id, lender, place=place, count=count)
        for lender, (place, count) in lenders.items()
        if lender not in desk.scorer.borrowed
    ]
    key = "reusing" if borrowed else "reuse_which" if offers else "reuse_none"
    turn.show(
        turn.say(f"grading.{key}", count=sum(pile.count(*GRADED) for pile in borrowed)),
        [
            *offers,
            turn.button("grading.stop_reusing", "unborrow", desk.id) if borrowed else None,
            turn.button("teach.back", "essay-prompt", desk.id),
        ],
    )


@routes.on("tap", "borrow")
def borrow(turn: Turn, scorer_id: str, lender_id: str) -> None:
    desk = own_desk(turn, turn.person, scorer_id)
    if lender_id not in _lenders(turn, desk) or lender_id in desk.scorer.borrowed:
        raise Stale
    scorer, lender = desk.scorer, turn.need(Scorer, lender_id)
    scorer.borrowed.append(lender_id)
    scorer.preparing = scorer.training is None
    lender.lent.append(scorer_id)
    turn.put(scorer)
    turn.put(lender)
    relearn(turn, scorer_id)
    turn.do(train_job(scorer_id, turn.person, then="report"))
    turn.show(turn.say("grading.borrowing"))


@routes.on("tap", "unborrow")
def stop_borrowing(turn: Turn, scorer_id: str) -> None:
    scorer = own_desk(turn, turn.person, scorer_id).scorer
    if not scorer.borrowed:
        raise Stale
    for lender in turn.get_all(Scorer, scorer.borrowed):
        lender.lent.remove(scorer_id)
        turn.put(lender)
    scorer.borrowed, scorer.approved = [], bool(scorer.samples)
    unlearn(turn, scorer)
    turn.show(turn.say("grading.unborrowed"), [turn.button("teach.back", "essay-prompt", scorer_id)])
