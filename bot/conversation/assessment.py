"""What an attempt's answers say. It is worked out afresh each time, so a corrected key shows everywhere."""

from dataclasses import dataclass

from bot.conversation.forms import Form
from bot.records.attempts import Attempt
from bot.records.listings import Listing
from config.marking import points
from engine.posterior import best_level, certain_level, posterior


@dataclass(frozen=True, slots=True)
class Assessment:
    level: int = 0
    """Meaningless while `answered` is 0."""
    posterior: tuple[float, ...] = (1.0,)
    certain: bool = False
    """No answer to the remaining items could change the level."""
    answered: int = 0
    declined: int = 0
    total: int = 0
    """The points earned so far."""
    most: int = 0
    """The most points that the full form gives."""
    complete: bool = False
    """Every item has been marked, so `total` is the form's own."""

    @property
    def confidence(self) -> float:
        return self.posterior[self.level]


def assess(form: Form, listing: Listing, attempt: Attempt) -> Assessment:
    items = form.exam.items
    if not items:
        return Assessment()
    model, outcomes = form.corrected_model(listing), form.outcomes(listing, attempt)
    declined = sum(one is None for one in outcomes.values())
    answered = len(outcomes) - declined
    if attempt.cut_short and model.asks_everything and not form.exam.health:
        # As on paper, a question not reached earns nothing; else stalling after the easy ones would pay.
        outcomes = {n: 0 for n, item in enumerate(items) if item.kind != "rating"} | outcomes
    marked = {position: one for position, one in outcomes.items() if one is not None}
    probabilities = posterior(model, outcomes)
    return Assessment(
        level=best_level(model, probabilities),
        posterior=tuple(probabilities.tolist()),
        certain=certain_level(model, outcomes) is not None,
        answered=answered,
        declined=declined,
        total=sum(points(items[position], one) for position, one in marked.items()),
        most=round(model.points.max(axis=1).sum()),
        complete=len(marked) == len(items),
    )
