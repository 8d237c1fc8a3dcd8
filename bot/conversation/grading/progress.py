"""How far a prompt's grading has come and how well its scorer agrees, in a teacher's words."""

from markupsafe import Markup

from bot.conversation.effects import Button
from bot.conversation.grading.desk import Desk
from bot.conversation.voice import Voice, lines
from bot.records.essays import Stage
from bot.records.scorers import ANONYMOUS_GROUP, GRADED, HELD, Agreement, Pile

_COUNTED: dict[str, tuple[Stage, ...]] = {
    "graded": GRADED,
    "scored": ("scored", "score_held"),
    "flagged": ("flagged",),
    "unscored": ("unscored",),
    "second_look": ("second_look",),
}


def prompt_name(voice: Voice, desk: Desk) -> str:
    return voice.plain("grading.prompt" if desk.number else "grading.earlier_prompt", number=desk.number)


def tally(voice: Voice, desk: Desk) -> Markup:
    veiled = voice.say("grading.veiled", count=ANONYMOUS_GROUP) if desk.listing.anonymous else None
    held = desk.pile.count(*HELD)
    return lines(
        _counts(voice, desk.pile), voice.say("grading.count_held", count=held) if held else None, veiled
    )


def _counts(voice: Voice, pile: Pile) -> str:
    if not pile.stages:
        return voice.plain("grading.no_essays")
    counts = {name: pile.count(*stages) for name, stages in _COUNTED.items()}
    parts = [voice.plain(f"grading.count_{name}", count=count) for name, count in counts.items() if count]
    return voice.plain(
        "grading.tally", count=len(pile.stages), parts=voice.plain("grading.comma").join(parts)
    )


def _verdict(agreement: Agreement) -> str:
    return "good" if agreement.good else "fair" if agreement.fair else "poor"


def _untrained(voice: Voice, desk: Desk) -> Markup:
    scorer, graded = desk.scorer, desk.pile.count(*GRADED)
    if scorer.stalled:
        return voice.say("grading.scorer_stalled")
    if scorer.preparing:
        return voice.say("grading.scorer_preparing")
    if scorer.needed > graded:
        return voice.say("grading.scorer_needs", count=scorer.needed - graded)
    if graded and desk.pile.learnt != desk.pile.revision:
        return voice.say("grading.scorer_learning")
    return voice.say("grading.scorer_needs_variety" if graded else "grading.scorer_none")


def agreement_in_brief(voice: Voice, desk: Desk) -> Markup:
    training = desk.scorer.training
    if training is None:
        return _untrained(voice, desk)
    if training.agreement is None:
        return voice.say("grading.scorer_sampled", count=training.samples)
    found = training.agreement
    verdict = voice.plain(f"grading.verdict_{_verdict(found)}")
    return voice.say("grading.agreement", verdict=verdict, count=training.grades, **found.model_dump())


def agreement_in_full(voice: Voice, desk: Desk) -> Markup:
    training = desk.scorer.training
    found = training.agreement if training else None
    behind = training is not None and desk.pile.learnt != desk.pile.revision
    return lines(
        agreement_in_brief(voice, desk),
        voice.say("grading.agreement_means", **found.model_dump()) if found else None,
        voice.say(f"grading.advice_{_verdict(found)}") if found else None,
        voice.say("grading.scorer_stalled") if training and desk.scorer.stalled else None,
        voice.say("grading.scorer_learning") if behind and not desk.scorer.stalled else None,
    )


def offer_to_score(voice: Voice, desk: Desk) -> Button | None:
    if desk.scorer.training is None or not desk.scorer.training.informative:
        return None
    if unscored := desk.pile.count("unscored"):
        return voice.button("grading.score_rest", "score-rest", desk.id, count=unscored)
    if desk.pile.count("score_held", "flagged") or (desk.pile.imported and desk.pile.count("scored")):
        return voice.button("grading.score_again", "score-rest", desk.id)
    return None if desk.scorer.in_use(desk.listing) else voice.button("grading.use", "score-rest", desk.id)
