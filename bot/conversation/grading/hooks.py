"""Where the rest of the conversation calls on grading."""

from markupsafe import Markup

from bot.conversation.forms import load_form
from bot.conversation.grading.essays import erase_essay
from bot.conversation.grading.outcome import essay_buttons, essay_outcome, news_of, outcome_of
from bot.conversation.grading.scorers import score_job, set_up, train_soon
from bot.conversation.ledger import Ledger
from bot.conversation.turn import Turn
from bot.records.attempts import Attempt
from bot.records.essays import Essay
from bot.records.listings import Listing, Version
from bot.records.scorers import Scorer

__all__ = ["erase_essay", "essay_buttons", "essay_outcome", "essay_submitted", "version_adopted"]


def version_adopted(ledger: Ledger, listing: Listing, version: Version) -> None:
    """Train the scorers that the prompts' samples allow. Called again at every start-up."""
    for prompt in () if version.exam.health else version.exam.prompts:
        scorer = set_up(ledger, version, prompt)
        # A job that was set aside on an earlier run gets another chance. With nothing to do it loads nothing.
        if scorer.preparing:
            train_soon(ledger, scorer.id)
        elif scorer.in_use(listing):
            ledger.do(score_job(scorer.id))


def essay_submitted(turn: Turn, listing: Listing, essay: Essay) -> Markup:
    """Start scoring the essay, which is already stored. Returns what to tell its writer."""
    version = load_form(turn, turn.need(Attempt, essay.attempt or "").version).version
    if not version.exam.health:
        prompt = next(prompt for prompt in version.exam.prompts if prompt.id == essay.prompt)
        # Only a trial run of a version that is not yet published can find no scorer.
        scorer = turn.get(Scorer, Scorer.id_for(listing.id, prompt)) or set_up(turn, version, prompt)
        essay.scorer, essay.arriving = scorer.id, True
        essay.practice = essay.released = listing.practice or essay.trial
        essay.told = news_of(turn, listing, essay)
        turn.put(essay)
        turn.do(score_job(scorer.id))
    return turn.say(f"grading.submitted_{outcome_of(turn, listing, essay)}")
