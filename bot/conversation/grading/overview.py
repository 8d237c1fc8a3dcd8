"""The instructor's screens for a test's essays, and for one prompt's."""

from markupsafe import Markup

from bot.conversation.access import own_test
from bot.conversation.effects import Button
from bot.conversation.grading.desk import Desk, desks, own_desk
from bot.conversation.grading.progress import (
    agreement_in_brief,
    agreement_in_full,
    offer_to_score,
    prompt_name,
    tally,
)
from bot.conversation.grading.queues import QUEUES
from bot.conversation.grading.scorers import score_job, train_job, train_soon
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import Rows, Voice, bold, button, clipped, in_rows, lines, paragraphs, quoted
from bot.records.scorers import HELD

routes = Routes()


def _offer_to_release(voice: Voice, found: list[Desk], scorer_id: str = "") -> Button | None:
    held = sum(desk.pile.count(*HELD) for desk in found)
    return (
        voice.button("grading.release", "release", found[0].listing.id, scorer_id, count=held)
        if held
        else None
    )


def prompt_screen(voice: Voice, desk: Desk) -> tuple[Markup, Rows]:
    prompt = desk.scorer.prompt
    text = paragraphs(
        lines(
            Markup("{} · {}").format(bold(desk.listing.title), prompt_name(voice, desk)),
            quoted(clipped(prompt.text, 600)),
            voice.say("grading.reference", text=clipped(prompt.reference, 600)) if prompt.reference else None,
        ),
        tally(voice, desk),
        agreement_in_full(voice, desk),
    )
    queues = {
        name: voice.button(f"grading.queue_{name}", "essays", desk.id, name, count=count)
        for name, essays in QUEUES.items()
        if (count := len(essays(desk.pile)))
    }
    return text, [
        queues.pop("next", None),
        *in_rows(list(queues.values()), 2),
        offer_to_score(voice, desk),
        _offer_to_release(voice, [desk], desk.id),
        [
            voice.button("grading.sheets", "essay-sheets", desk.id),
            voice.button("grading.reuse", "reuse", desk.id),
        ],
        [
            voice.button("grading.refresh", "essay-prompt", desk.id),
            voice.button("teach.back", "grading", desk.listing.id),
        ],
    ]


def _catch_up(turn: Turn, desk: Desk) -> None:
    """Have the worker do whatever it has not yet done, or was once stopped from doing."""
    if not desk.pile.surveyed or desk.pile.learnt != desk.pile.revision:
        train_soon(turn, desk.id)
    turn.do(score_job(desk.id))


@routes.on("tap", "essay-prompt")
def show_prompt(turn: Turn, scorer_id: str) -> None:
    desk = own_desk(turn, turn.person, scorer_id)
    _catch_up(turn, desk)
    turn.show(*prompt_screen(turn.voice, desk))


@routes.on("tap", "grading")
def show_test(turn: Turn, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    found, back = desks(turn, listing), turn.button("teach.back", "test", test_id)
    if not found:
        turn.show(turn.say("grading.health_unscored" if listing.health else "grading.no_prompts"), [back])
        return
    voice, summaries, openers = turn.voice, [], []
    for desk in found:
        _catch_up(turn, desk)
        name, wording = prompt_name(voice, desk), " ".join(desk.scorer.prompt.text.split())
        heading = Markup("{} {}").format(bold(name), clipped(wording, 80))
        summaries.append(lines(heading, tally(voice, desk), agreement_in_brief(voice, desk)))
        openers.append(button(clipped(f"{name}: {wording}", 40), "essay-prompt", desk.id))
    rule = turn.say("grading.rule_practice" if listing.practice else "grading.rule_class")
    turn.show(
        paragraphs(lines(bold(listing.title), rule), *summaries),
        [
            *openers,
            _offer_to_release(voice, found),
            turn.button("grading.sheets", "essay-sheets", found[0].id),
            back,
        ],
    )


@routes.on("tap", "score-rest")
def score_the_rest(turn: Turn, scorer_id: str) -> None:
    desk = own_desk(turn, turn.person, scorer_id)
    training = desk.scorer.training
    if training and training.agreement and not training.agreement.fair:
        anyway = turn.button("grading.score_anyway", "score-anyway", desk.id)
        more = turn.button("grading.grade_more", "essays", desk.id, "next")
        warning = paragraphs(agreement_in_brief(turn.voice, desk), turn.say("grading.too_weak"))
        turn.show(warning, [more, anyway])
    else:
        score_anyway(turn, scorer_id)


@routes.on("tap", "score-anyway")
def score_anyway(turn: Turn, scorer_id: str) -> None:
    scorer = own_desk(turn, turn.person, scorer_id).scorer
    if scorer.training is None and not scorer.preparing:
        raise Stale
    turn.do(train_job(scorer_id, turn.person, then="score"))
    turn.show(turn.say("grading.scoring_rest"))
