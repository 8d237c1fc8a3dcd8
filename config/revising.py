"""Changing a test without losing what has been learnt or set since it was written."""

from config.errors import InputError
from config.exam import Exam, Item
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


def with_item(exam: Exam, position: int, **changes: object) -> tuple[Item, ...]:
    item = exam.items[position].model_copy(update=changes)
    return (*exam.items[:position], item, *exam.items[position + 1 :])


def _with_attachments(old: Exam, new: Exam, stored: set[str]) -> tuple[Item, ...]:
    """Pictures and audio added in the chat stay with their questions, though no file mentions them."""
    attached = {(item.text, item.choices): item for item in old.items if {item.picture, item.audio} & stored}
    return tuple(
        item.model_copy(update={"id": before.id, "picture": before.picture, "audio": before.audio})
        if (before := attached.get((item.text, item.choices))) and not (item.picture or item.audio)
        else item
        for item in new.items
    )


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
