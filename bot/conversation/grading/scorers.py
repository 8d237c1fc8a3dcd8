"""Setting up a prompt's scorer, and asking the worker to train or use it."""

from bot.conversation.effects import Job, Timer
from bot.conversation.ledger import Ledger
from bot.records.listings import Version, digest
from bot.records.scorers import Pile, Scorer, Scorers, model_key
from config.exam import Prompt


def train_job(scorer_id: str, person: str | None = None, then: str = "") -> Job:
    """`then` is what `person` waits for: "report" or "score"."""
    return Job(name="train-scorer", args={"scorer": scorer_id, "then": then}, person=person, lane="long")


def train_soon(ledger: Ledger, scorer_id: str, after: float = 0) -> None:
    """By a timer, which each request moves, so that many requests make one job."""
    ledger.do(Timer(id=f"train:{scorer_id}", at=ledger.now + after, then=train_job(scorer_id)))


def score_job(scorer_id: str) -> Job:
    return Job(name="score-essays", args={"scorer": scorer_id})


def score_soon(ledger: Ledger, scorer_id: str, after: float = 0) -> None:
    ledger.do(Timer(id=f"score:{scorer_id}", at=ledger.now + after, then=score_job(scorer_id)))


def relearn(ledger: Ledger, scorer_id: str) -> None:
    """What the scorer should learn from has changed."""
    pile = ledger.need(Pile, scorer_id)
    pile.revision += 1
    ledger.put(pile)
    train_soon(ledger, scorer_id)


def unlearn(ledger: Ledger, scorer: Scorer) -> None:
    """Delete what the scorer has learnt, at once, and have it learn again from what is left."""
    if scorer.training:
        ledger.remove(model_key(scorer.training.id))
        scorer.training, scorer.preparing = None, True
    scorer.erasures += 1
    ledger.put(scorer)
    if ledger.get(Pile, scorer.id):
        relearn(ledger, scorer.id)


def set_up(ledger: Ledger, version: Version, prompt: Prompt) -> Scorer:
    """Give the prompt a scorer, or bring the one that it has up to this version."""
    scorer_id, bare = Scorer.id_for(version.test, prompt), prompt.model_copy(update={"samples": ()})
    ledger.load([Scorer.key_of(scorer_id), Pile.key_of(scorer_id), Scorers.key_of(version.test)])
    scorer = ledger.get(Scorer, scorer_id)
    if scorer is None:
        scorer = Scorer(id=scorer_id, test=version.test, prompt=bare, version=version.id)
        listed = ledger.get(Scorers, version.test) or Scorers(id=version.test)
        listed.scorers.append(scorer_id)
        ledger.put(listed)
        ledger.put(Pile(id=scorer_id, test=version.test))
    scorer.prompt, scorer.version, scorer.samples = bare, version.id, len(prompt.samples)
    given = (prompt.reference, [(sample.text, sample.grade) for sample in prompt.samples])
    material = digest(repr(given)) if any(given) else ""
    if material != scorer.material:
        scorer.material = material
        scorer.approved |= bool(prompt.samples)
        scorer.preparing |= bool(prompt.samples) and scorer.training is None
        relearn(ledger, scorer_id)
    ledger.put(scorer)
    return scorer
