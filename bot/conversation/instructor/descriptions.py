"""A test in words, for its instructor."""

from string import ascii_uppercase
from typing import Literal

from markupsafe import Markup

from bot.conversation.ledger import Ledger
from bot.conversation.respondent.clock import closing_time
from bot.conversation.respondent.essay_screen import limits
from bot.conversation.voice import Voice, bold, clipped, lines, paragraphs, quoted
from bot.records.listings import Forecast, Listing, Version
from bot.records.people import Session
from config.exam import Exam, Item, Prompt
from config.modelling import levels_of, stop_rule, unmeasured_items

_PREVIEWED = 3


def has_safety_item(exam: Exam) -> bool:
    return any(item.worrying_from is not None for item in exam.items)


def state_of(ledger: Ledger, listing: Listing) -> Literal["open", "overdue", "closed"]:
    if not listing.takeable:
        return "closed"
    closes = closing_time(ledger, listing)
    return "overdue" if closes is not None and ledger.now > closes else "open"


def contents(voice: Voice, exam: Exam) -> Markup:
    counts = (
        voice.say("describe.questions", count=len(exam.items)) if exam.items else None,
        voice.say("describe.prompts", count=len(exam.prompts)) if exam.prompts else None,
        voice.say("describe.health") if exam.health else None,
    )
    return Markup(" · ").join(filter(None, counts))


def level_list(voice: Voice, exam: Exam) -> Markup | None:
    names = [
        level.name
        if level.from_total is None
        else voice.plain("describe.band", name=level.name, start=level.from_total)
        for level in levels_of(exam)
    ]
    return voice.say("describe.levels", levels=" · ".join(names)) if names else None


def length_and_error(ledger: Ledger, voice: Voice, version: Version) -> Markup | None:
    exam = version.exam
    if not exam.items:
        return None
    rule = stop_rule(exam)
    forecast = None if rule == "full" else ledger.get(Forecast, version.id)
    if forecast is None:
        return voice.say(f"describe.length_{rule}")
    figures = {"questions": forecast.questions, "items": len(exam.items)}
    errors = {"error": forecast.error, "missed": forecast.missed, "false_alarms": forecast.false_alarms}
    kind = "certain" if rule == "certain" else "health" if exam.health else "quiz"
    return lines(
        voice.say(f"describe.length_{rule}"),
        voice.say(f"describe.forecast_{kind}", **figures, **errors),
        voice.say("describe.guesswork") if unmeasured_items(exam) else None,
    )


def key_text(item: Item) -> str:
    return " / ".join(item.correct) + (f" ± {item.tolerance:g}" if item.tolerance else "")


def keyed_question(voice: Voice, item: Item, number: int) -> Markup:
    if item.kind == "rating":
        key = [f"{choice} ({points})" for choice, points in zip(item.choices, item.points, strict=True)]
    elif item.choices:
        key = [
            f"{'✅' if choice in item.correct else '▫️'} {letter}. {clipped(choice, 200)}"
            for letter, choice in zip(ascii_uppercase, item.choices, strict=False)
        ]
    else:
        key = [f"✅ {key_text(item)}"]
    return lines(
        bold(f"{number}. {clipped(item.text, 400)}"),
        *key,
        voice.say("describe.safety_item", points=item.worrying_from)
        if item.worrying_from is not None
        else None,
    )


def prompt_terms(voice: Voice, prompt: Prompt) -> Markup:
    key = "describe.scale_and_reference" if prompt.reference else "describe.scale"
    return lines(limits(voice, prompt), voice.say(key, low=prompt.scale[0], high=prompt.scale[1]))


def sample(voice: Voice, exam: Exam) -> Markup:
    """The first few questions and prompts, and every safety item."""
    questions = [
        keyed_question(voice, item, number)
        for number, item in enumerate(exam.items, 1)
        if number <= _PREVIEWED or item.worrying_from is not None
    ]
    prompts = [
        lines(quoted(clipped(prompt.text, 400)), (limits if exam.health else prompt_terms)(voice, prompt))
        for prompt in exam.prompts[:_PREVIEWED]
    ]
    unguarded = voice.say("describe.no_safety_item") if exam.health and not has_safety_item(exam) else None
    return paragraphs(*questions, *prompts, unguarded)


def overview(ledger: Ledger, voice: Voice, version: Version) -> Markup:
    exam = version.exam
    return lines(
        bold(exam.title),
        contents(voice, exam),
        level_list(voice, exam),
        length_and_error(ledger, voice, version),
    )


def _contact(ledger: Ledger, voice: Voice, listing: Listing) -> Markup:
    contact = ledger.get(Session, listing.contact) if listing.contact else None
    if contact:
        return voice.say("describe.contact", name=contact.name or contact.id)
    return voice.say("describe.contact_wanted" if listing.wants_contact else "describe.no_contact")


def rule_list(ledger: Ledger, voice: Voice, listing: Listing, exam: Exam) -> Markup:
    allowed = listing.attempts_allowed
    return lines(
        voice.due(listing),
        voice.say("describe.time_limit", count=listing.time_limit // 60) if listing.time_limit else None,
        voice.say("describe.attempts", count=allowed) if allowed else voice.say("describe.any_attempts"),
        voice.say("describe.anonymous") if listing.anonymous else None,
        voice.say("describe.kept", count=listing.keep_days) if listing.keep_days else None,
        voice.say("describe.repeats", count=listing.repeat_days) if listing.repeat_days else None,
        _contact(ledger, voice, listing) if has_safety_item(exam) else None,
    )
