"""What the essay jobs share."""

from collections.abc import Callable, Iterable

from markupsafe import Markup

from bot.conversation.access import managers
from bot.conversation.effects import Message
from bot.conversation.grading.desk import Desk, desk_of
from bot.conversation.grading.essays import tell_writer
from bot.conversation.grading.outcome import news_of
from bot.conversation.grading.overview import prompt_screen
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, message, paragraphs, tell
from bot.jobs.workshop import Workshop
from bot.records.essays import Essay
from bot.records.listings import Listing
from bot.records.scorers import Pile, Scorer


def find_desk(ledger: Ledger, scorer_id: str) -> Desk | None:
    """None once the test is deleted, after which a job must write nothing."""
    ledger.load([Scorer.key_of(scorer_id), Pile.key_of(scorer_id)])
    scorer = ledger.get(Scorer, scorer_id)
    listing = ledger.get(Listing, scorer.test) if scorer and ledger.get(Pile, scorer_id) else None
    return desk_of(ledger, listing, scorer_id) if listing else None


def managed_desk(ledger: Ledger, person: str | None, scorer_id: str) -> Desk | None:
    """None also if the person has stopped teaching the class since they asked."""
    desk = find_desk(ledger, scorer_id)
    return desk if desk and person in managers(ledger, desk.listing) else None


async def read_desk(workshop: Workshop, scorer_id: str) -> Desk | None:
    return await workshop.transact(lambda ledger: find_desk(ledger, scorer_id))


async def read_essays(workshop: Workshop, essay_ids: Iterable[str]) -> list[Essay]:
    values = await workshop.read_all([Essay.key_of(essay_id) for essay_id in essay_ids])
    return [Essay.model_validate_json(value) for value in values if value]


def ids_in(keys: Iterable[str]) -> list[str]:
    return [key.removeprefix(Essay.key_of("")) for key in keys]


def announce(ledger: Ledger, listing: Listing, essay: Essay, *, bulk: bool) -> None:
    if news_of(ledger, listing, essay) not in ("", essay.told):
        tell_writer(ledger, essay, bulk=bulk)


def report(ledger: Ledger, person: str | None, scorer_id: str, lead: Callable[[Voice], Markup]) -> None:
    """Show an instructor where the prompt now stands."""
    if person and (desk := managed_desk(ledger, person, scorer_id)):

        def compose(voice: Voice) -> Message:
            text, rows = prompt_screen(voice, desk)
            return message(paragraphs(lead(voice), text), rows)

        tell(ledger, person, compose)
