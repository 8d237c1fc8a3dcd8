"""How an essay prompt and the draft's progress look."""

import unicodedata
from collections.abc import Sequence

from markupsafe import Markup

from bot.conversation.effects import Button
from bot.conversation.respondent.question_screen import time_note
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.turn import Turn
from bot.conversation.voice import Voice, lines, paragraphs
from bot.records.essays import Draft
from config.exam import Prompt


def length_of(text: str, prompt: Prompt) -> int:
    words = unicodedata.normalize("NFC", text).split()
    return len(words) if prompt.unit == "words" else sum(map(len, words))


def _amount(voice: Voice, prompt: Prompt, count: int) -> str:
    return voice.plain(f"writing.{prompt.unit}", count=count)


def limits(voice: Voice, prompt: Prompt) -> Markup | None:
    if prompt.max_length is not None:
        most = _amount(voice, prompt, prompt.max_length)
        key = "writing.between" if prompt.min_length > 1 else "writing.at_most"
        return voice.say(key, least=prompt.min_length, most=most)
    if prompt.min_length > 1:
        return voice.say("writing.at_least", least=_amount(voice, prompt, prompt.min_length))
    return None


def misfit(voice: Voice, prompt: Prompt, text: str) -> Markup | None:
    """Why the text cannot be submitted as it is."""
    length = length_of(text, prompt)
    if length < max(1, prompt.min_length):
        return voice.say("writing.too_short", more=_amount(voice, prompt, max(1, prompt.min_length) - length))
    if prompt.max_length is not None and length > prompt.max_length:
        return voice.say("writing.too_long", over=_amount(voice, prompt, length - prompt.max_length))
    return None


def prompt_text(turn: Turn, sitting: Sitting, prompt: Prompt) -> Markup:
    count = len(sitting.exam.prompts)
    heading = turn.say("writing.heading", number=len(sitting.attempt.essays) + 1, count=count)
    rules = lines(limits(turn.voice, prompt), time_note(turn, sitting))
    return paragraphs(heading, prompt.text, rules, turn.say("writing.how"))


def draft_status(turn: Turn, sitting: Sitting, prompt: Prompt, draft: Draft) -> Markup:
    so_far = turn.say("writing.so_far", length=_amount(turn.voice, prompt, length_of(draft.text, prompt)))
    advice = misfit(turn.voice, prompt, draft.text) or turn.say("writing.ready")
    return paragraphs(lines(so_far, limits(turn.voice, prompt), time_note(turn, sitting)), advice)


def draft_buttons(turn: Turn, sitting: Sitting) -> list[Sequence[Button]]:
    here = (sitting.attempt.id, sitting.attempt.ticket)
    return [
        [turn.button("writing.submit", "submit", *here), turn.button("writing.read", "draft", *here)],
        [turn.button("writing.undo", "unwrite", *here), turn.button("writing.start_over", "rewrite", *here)],
    ]
