"""Letting a class see its grades and scores."""

from markupsafe import Markup

from bot.conversation.access import own_test
from bot.conversation.grading.desk import Desk, desks
from bot.conversation.grading.progress import agreement_in_brief, prompt_name
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import Voice, bold, lines, paragraphs
from bot.records.listings import digest
from bot.records.scorers import HELD

routes = Routes()


def _ready(turn: Turn, test_id: str, scorer_id: str) -> list[Desk]:
    """The prompts that have something to release: all the test's, or just the one named."""
    found = desks(turn, own_test(turn, turn.person, test_id))
    ready = [one for one in found if scorer_id in ("", one.id) and one.pile.count(*HELD)]
    if not ready:
        raise Stale
    return ready


def _summary(voice: Voice, desk: Desk) -> Markup:
    pile = desk.pile
    scores, waiting = pile.count("score_held"), pile.count("flagged", "unscored")
    copies = sum(pile.stages[essay] == "score_held" for group in pile.copies for essay in group)
    return lines(
        bold(prompt_name(voice, desk)),
        voice.say("grading.to_release", grades=pile.count("grade_held"), scores=scores),
        agreement_in_brief(voice, desk) if scores else None,
        voice.say("grading.to_wait", count=waiting) if waiting else None,
        voice.say("grading.copies_go_out", count=copies) if copies else None,
    )


def _fingerprint(ready: list[Desk]) -> str:
    return digest(repr([(one.pile.having("score_held"), one.pile.having("grade_held")) for one in ready]), 4)


def _ask(turn: Turn, ready: list[Desk], scorer_id: str, lead: Markup | None = None) -> None:
    test_id = ready[0].listing.id
    turn.show(
        paragraphs(lead, *(_summary(turn.voice, desk) for desk in ready), turn.say("grading.release_sure")),
        [
            turn.button("grading.release_now", "release-now", test_id, scorer_id, _fingerprint(ready)),
            turn.button("grading.not_yet", "grading", test_id),
        ],
    )


@routes.on("tap", "release")
def ask_before_releasing(turn: Turn, test_id: str, scorer_id: str) -> None:
    _ask(turn, _ready(turn, test_id, scorer_id), scorer_id)


@routes.on("tap", "release-now")
def release(turn: Turn, test_id: str, scorer_id: str, seen: str) -> None:
    ready = _ready(turn, test_id, scorer_id)
    if seen != _fingerprint(ready):
        _ask(turn, ready, scorer_id, turn.say("grading.changed_since"))
        return
    turn.start_job("release-essays", test=test_id, scorers=" ".join(desk.id for desk in ready))
    turn.show(turn.say("grading.releasing"))
