"""Changing an essay together with its prompt's pile."""

from bot.conversation.effects import CancelTimer, Notify, Timer
from bot.conversation.events import Notice
from bot.conversation.grading.scorers import unlearn
from bot.conversation.ledger import Ledger
from bot.records.essays import Essay, SecondLook, vector_key
from bot.records.scorers import Pile, Scorer

# A grade reaches its student only after this many seconds, so that a slip can be undone unseen.
UNDO_SECONDS = 15


def save(ledger: Ledger, pile: Pile, essay: Essay) -> None:
    """Store the essay and note its stage. The caller puts the pile, once for a whole batch."""
    if not essay.trial:
        pile.note(essay)
    essay.arriving = False
    ledger.put(essay)


def _mark(
    ledger: Ledger, pile: Pile, essay: Essay, grade: int | None, second_look: SecondLook | None
) -> None:
    pile.revision += grade != essay.grade
    pile.shown.pop(essay.id, None)
    essay.before = (essay.grade, essay.second_look)
    essay.grade, essay.second_look = grade, second_look
    essay.ticket += 1
    save(ledger, pile, essay)


def give_grade(ledger: Ledger, pile: Pile, essay: Essay, grade: int) -> None:
    _mark(ledger, pile, essay, grade, "done" if essay.second_look else None)


def undo_grade(ledger: Ledger, pile: Pile, essay: Essay) -> None:
    grade, second_look = essay.before
    # A request made since the grade was given must survive its undoing.
    _mark(ledger, pile, essay, grade, "asked" if essay.second_look == "asked" else second_look)


def _news_id(essay: Essay) -> str:
    return f"essay-news:{essay.id}"


def tell_writer(ledger: Ledger, essay: Essay, *, bulk: bool = False, after: float = 0) -> None:
    """Have the writer told of whatever has changed in this essay's attempt."""
    if not (essay.person and essay.attempt and essay.released):
        return
    args = {"attempt_id": essay.attempt, "pace": "bulk" if bulk else "live"}
    news = Notify(person=essay.person, notice=Notice(name="essay-news", args=args))
    ledger.do(Timer(id=_news_id(essay), at=ledger.now + after, then=news) if after else news)


def erase_essay(ledger: Ledger, essay: Essay) -> None:
    """Delete it with its vector, and retrain every scorer that learnt from it."""
    ledger.delete(essay)
    if essay.scorer is None:
        return
    ledger.remove(vector_key(essay.id))
    ledger.do(CancelTimer(id=_news_id(essay)))
    ledger.load([Scorer.key_of(essay.scorer), Pile.key_of(essay.scorer)])
    scorer, pile = ledger.get(Scorer, essay.scorer), ledger.get(Pile, essay.scorer)
    if pile and not essay.trial:
        pile.forget(essay.id)
        pile.imported -= essay.person is None
        ledger.put(pile)
    # An undone grade may still be in a scorer, so any essay that ever had one counts.
    if scorer and essay.ticket:
        for learner in (scorer, *ledger.get_all(Scorer, scorer.lent)):
            unlearn(ledger, learner)
