"""How a question looks."""

from collections.abc import Sequence
from math import ceil
from random import Random
from string import ascii_uppercase

from markupsafe import Markup

from bot.conversation.effects import Attachment, Button
from bot.conversation.respondent.clock import time_left
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.turn import Turn
from bot.conversation.voice import bold, button, in_rows, lines, paragraphs, quoted
from bot.records.attempts import Attempt
from config.exam import Item

# Phones clip a button's label at about this many characters.
_LONGEST_LABEL = 32


def shown_order(attempt: Attempt, item: Item) -> list[int]:
    """The item's choices as this attempt sees them, the same each time it is shown."""
    order = list(range(len(item.choices)))
    if item.shuffle and item.kind in ("single", "multiple"):
        Random(f"{attempt.seed}:{item.id}").shuffle(order)
    return order


def lettered(item: Item) -> bool:
    return item.kind in ("single", "multiple") or any(len(text) > _LONGEST_LABEL for text in item.choices)


def time_note(turn: Turn, sitting: Sitting) -> Markup | None:
    left = time_left(turn, sitting, turn.now)
    return None if left is None else turn.say("quiz.time_left", count=max(1, ceil(left / 60)))


def _progress(turn: Turn, sitting: Sitting) -> Markup:
    fewest, most = sitting.form.length(sitting.attempt)
    number = len(sitting.attempt.answers) + 1
    key = "quiz.progress" if fewest == most else "quiz.progress_adaptive"
    return Markup(" · ").join(
        filter(None, (turn.say(key, number=number, most=most), time_note(turn, sitting)))
    )


def question_text(turn: Turn, sitting: Sitting, item: Item) -> Markup:
    order = shown_order(sitting.attempt, item)
    choices = [
        Markup("<b>{}.</b> {}").format(letter, item.choices[choice])
        for letter, choice in zip(ascii_uppercase, order, strict=False)
    ]
    how = f"quiz.how_{item.kind}" if item.kind in ("multiple", "text", "number") else None
    return paragraphs(
        _progress(turn, sitting),
        sitting.exam.instructions if sitting.exam.health else None,
        quoted(item.passage),
        bold(item.text) if len(item.text) < 200 else item.text,
        lines(*choices) if lettered(item) else None,
        turn.say(how) if how else None,
    )


def question_buttons(turn: Turn, sitting: Sitting, item: Item) -> list[Sequence[Button]]:
    attempt = sitting.attempt
    here = (attempt.id, attempt.ticket)
    choices = []
    # A button names its place on screen, which says nothing of the key.
    for place, choice in enumerate(shown_order(attempt, item)):
        label = ascii_uppercase[place] if lettered(item) else item.choices[choice]
        choices.append(button(f"✓ {label}" if choice in attempt.picked else label, "a", *here, place))
    rows = in_rows(choices, 1 if item.kind == "rating" and not lettered(item) else 5)
    if item.kind == "multiple":
        rows.append([turn.button("quiz.done", "done", *here)])
    elif item.kind in ("text", "number"):
        rows.append([turn.button("quiz.dont_know", "pass", *here)])
    if sitting.exam.health or item.kind == "rating":
        back = [turn.button("health.back", "back", *here)] if sitting.exam.health and attempt.answers else []
        rows.append([*back, turn.button("health.decline", "decline", *here)])
    return rows


def question_media(sitting: Sitting, item: Item) -> list[Attachment]:
    blobs = sitting.form.version.media
    named = [Attachment(media="photo", name=item.picture), Attachment(media="audio", name=item.audio)]
    # The author's file name could give the answer away, so only its ending is shown.
    return [
        Attachment(media=one.media, name=f"question.{one.name.rpartition('.')[2]}", blob=blobs[one.name])
        if one.name in blobs
        else Attachment(media=one.media, remote=one.name)
        for one in named
        if one.name in blobs or one.name.startswith(("https://", "http://"))
    ]
