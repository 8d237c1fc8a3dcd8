"""How much of an essay's grade or score its writer may see, and in what words."""

from collections.abc import Iterable
from typing import Literal

from markupsafe import Markup

from bot.conversation.access import managers
from bot.conversation.effects import Button
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, lines
from bot.records.attempts import Attempt
from bot.records.essays import Essay
from bot.records.listings import Listing
from bot.records.scorers import Scorer

Outcome = Literal[
    "received",
    "unreleased",
    "scoring",
    "preparing",
    "stalled",
    "awaits_grade",
    "no_trial_scorer",
    "unscorable",
    "unsure",
    "score",
    "grade",
]


def outcome_of(ledger: Ledger, listing: Listing, essay: Essay) -> Outcome:
    scorer = ledger.get(Scorer, essay.scorer) if essay.scorer else None
    if scorer is None:
        return "received"
    if not essay.released:
        return "unreleased"
    if essay.grade is not None:
        return "grade"
    if essay.score_released:
        return "unsure" if essay.flags else "score"
    if not essay.practice:
        return "awaits_grade"
    if essay.flags:
        return "unscorable"
    if scorer.stalled and (scorer.preparing or scorer.in_use(listing)):
        return "stalled"
    if scorer.in_use(listing):
        return "scoring"
    if scorer.preparing:
        return "preparing"
    return "no_trial_scorer" if essay.trial else "awaits_grade"


def news_of(ledger: Ledger, listing: Listing, essay: Essay) -> str:
    """Changes exactly when the writer should hear from us."""
    outcome = outcome_of(ledger, listing, essay)
    if outcome in ("scoring", "preparing", "unreleased"):
        return ""
    return f"{outcome} {essay.grade} {essay.second_look == 'done'}"


def _name(ledger: Ledger, voice: Voice, essay: Essay) -> str:
    attempt = ledger.get(Attempt, essay.attempt) if essay.attempt else None
    written = attempt.essays if attempt else []
    if len(written) < 2 or essay.id not in written:
        return voice.plain("grading.essay")
    return voice.plain("grading.essay_number", number=written.index(essay.id) + 1)


def reasons(voice: Voice, flags: Iterable[str]) -> str:
    return voice.plain("grading.semicolon").join(voice.plain(f"grading.flag_{flag}") for flag in flags)


def essay_outcome(ledger: Ledger, voice: Voice, listing: Listing, essay: Essay) -> Markup:
    """One line: as much of the grade or score as its writer may see."""
    outcome = outcome_of(ledger, listing, essay)
    scorer = ledger.get(Scorer, essay.scorer) if essay.scorer else None
    low, high = essay.likely or (None, None)
    line = voice.say(
        f"grading.outcome_{outcome}",
        essay=_name(ledger, voice, essay),
        grade=essay.grade,
        score=essay.score,
        low=low,
        high=high,
        most=scorer.prompt.scale[1] if scorer else None,
        reasons=reasons(voice, (flag for flag in essay.flags if flag != "uncertain")),
    )
    if essay.second_look:
        return Markup("{} {}").format(line, voice.say(f"grading.second_look_{essay.second_look}"))
    return line


def caveats(ledger: Ledger, voice: Voice, essays: list[Essay]) -> Markup:
    """What a reader must know of the scores among these essays."""
    scored = [essay for essay in essays if essay.score_released and essay.grade is None]
    scorers = ledger.get_all(Scorer, (essay.scorer for essay in scored if essay.scorer))
    sampled = any(one.prompt.model_written and one.training and one.training.samples for one in scorers)
    return lines(
        voice.say("grading.an_estimate") if scored else None,
        voice.say("grading.from_samples") if sampled else None,
    )


def may_ask_again(ledger: Ledger, listing: Listing, essay: Essay) -> bool:
    judged = outcome_of(ledger, listing, essay) in ("grade", "score", "unsure", "unscorable")
    return judged and not (essay.trial or essay.second_look) and bool(managers(ledger, listing))


def essay_buttons(ledger: Ledger, voice: Voice, listing: Listing, essay: Essay) -> list[Button]:
    """What its writer can do about it, such as ask for a second look."""
    if not may_ask_again(ledger, listing, essay):
        return []
    return [voice.button("grading.ask_again", "second-look", essay.id, essay=_name(ledger, voice, essay))]
