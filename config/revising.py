"""Changing a test without losing what has been learnt or set since it was written."""

from collections import defaultdict

from config.errors import InputError
from config.exam import Exam, Item, Translatable
from config.levels import total_range
from config.measurement import Length
from config.modelling import unmeasured_items
from config.readers import exam_faults


def changed(exam: Exam, **changes: object) -> Exam:
    """The test with some of its parts replaced. InputError if they do not fit together."""
    result = Exam.model_validate(dict(exam) | changes)
    if faults := exam_faults(result):
        raise InputError(*faults)
    return result


def reworded(part: Translatable, name: str, text: str) -> dict[str, object]:
    """The changes that give a part a new text in every language, so that nobody is shown the old one."""
    blanked = {language: one.model_copy(update={name: ""}) for language, one in part.translations.items()}
    return {name: text, "translations": blanked}


def with_item(exam: Exam, position: int, **changes: object) -> tuple[Item, ...]:
    item = exam.items[position].model_copy(update=changes)
    return (*exam.items[:position], item, *exam.items[position + 1 :])


def _with_attachments(old: Exam, new: Exam, stored: set[str]) -> tuple[Item, ...]:
    """Pictures and audio added in the chat stay with their questions, though no file mentions them."""
    # Listening questions are often worded alike, so those are matched in order.
    earlier: defaultdict[object, list[Item]] = defaultdict(list)
    for item in reversed(old.items):
        earlier[item.text, item.choices].append(item)

    def restored(item: Item) -> Item:
        before = alike.pop() if (alike := earlier[item.text, item.choices]) else item
        if item.picture or item.audio or not {before.picture, before.audio} & stored:
            return item
        return item.model_copy(update={"id": before.id, "picture": before.picture, "audio": before.audio})

    return tuple(map(restored, new.items))


def succeeding(old: Exam, new: Exam, stored_media: set[str]) -> Exam:
    """A replacement keeps whatever it is silent about and still fits. A reworded item loses its data."""
    inherited: dict[str, object] = {"title": old.title, "items": _with_attachments(old, new, stored_media)}
    if old.health and new.health:
        texts = {name: getattr(new.health, name) or getattr(old.health, name) for name in ("help", "watched")}
        naming = old.health.alert_names_person and new.health.alert_names_person
        inherited["health"] = new.health.model_copy(update=texts | {"alert_names_person": naming})
    if not new.levels and total_range(old) == total_range(new):
        inherited["levels"] = old.levels
    if new.parameters is None and old.parameters and old.parameters.fit and old.parameters.fit.wordings:
        fitted = new.model_copy(update={"parameters": old.parameters})
        if len(unmeasured_items(fitted)) < len(new.items):
            inherited["parameters"] = old.parameters
    if new.length == Length():
        inherited["length"] = old.length
    for name, value in inherited.items():
        candidate = new.model_copy(update={name: value})
        if not exam_faults(candidate):
            new = candidate
    return new
