"""Answers as `mitate plan` reads and shows them."""

from config.errors import InputError, fault
from config.exam import Exam, Item
from config.levels import outcome_points
from config.readers.reading import shown_id
from config.text import fold, narrow

_IDS_SHOWN = 8


def outcome_names(item: Item) -> tuple[str, ...]:
    return item.choices if item.kind == "rating" else ("wrong", "right")


def parse_answers(exam: Exam, text: str) -> dict[int, int | None]:
    """`e5=1,e8=0`: each answer is its points or its name, or nothing if the item was declined."""
    ids = [item.id for item in exam.items]
    # Made-up ids are also known by their places, as in the bot's export.
    indices = {fold(shown_id(name, index + 1)): index for index, name in enumerate(ids)}
    indices |= {fold(name): index for index, name in enumerate(ids)}
    answers: dict[int, int | None] = {}
    for entry in filter(None, map(str.strip, narrow(text).split(","))):
        name, equals, answer = map(str.strip, entry.rpartition("="))
        if not equals:
            raise InputError(fault("planning.after_shape", entry=entry))
        index = ids.index(name) if name in ids else indices.get(fold(name))
        if index is None:
            shown = ", ".join(ids[:_IDS_SHOWN] + ["…"] * (len(ids) > _IDS_SHOWN))
            raise InputError(fault("planning.after_item", item=name, ids=shown))
        if index in answers:
            raise InputError(fault("planning.after_twice", item=name))
        answers[index] = _outcome(exam.items[index], answer) if answer else None
    return answers


def _outcome(item: Item, answer: str) -> int:
    points, names = [str(worth) for worth in outcome_points(item)], outcome_names(item)
    for spellings in (points, names):
        matches = [outcome for outcome, spelling in enumerate(spellings) if fold(spelling) == fold(answer)]
        if len(matches) == 1:
            return matches[0]
    outcomes = ", ".join(f"{worth} ({name})" for worth, name in zip(points, names, strict=True))
    raise InputError(fault("planning.after_answer", item=item.id, answer=answer, outcomes=outcomes))
