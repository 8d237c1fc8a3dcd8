"""What can be wrong with a test, whatever file it came from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from config import limits
from config.errors import Fault, fault
from config.exam import Exam, Item, Prompt, Translatable
from config.marking import value_of
from config.measurement_faults import measurement_faults
from config.readers.draft import excerpt
from config.text import narrow

_LONGEST = {
    "id": limits.ID_CHARACTERS,
    "title": limits.TITLE_CHARACTERS,
    "name": limits.TITLE_CHARACTERS,
    "topic": limits.TITLE_CHARACTERS,
    "text": limits.QUESTION_CHARACTERS,
    "passage": limits.PASSAGE_CHARACTERS,
    "reference": limits.ESSAY_CHARACTERS,
}
_HAS_CHOICES = ("single", "multiple", "truefalse", "rating", "oral")


def _repeated(texts: Iterable[str]) -> str | None:
    return next((text for text, count in Counter(texts).items() if count > 1), None)


def _text_faults(part: Translatable) -> Iterator[Fault]:
    for language, wording in part.translations.items():
        for name, text in wording:
            if text and name not in type(part).model_fields:
                yield fault("readers.unknown_key", key=f"{language}.{name}")
    for version in (part, *part.translations.values()):
        for name, text in vars(version).items():
            if isinstance(text, str) and len(text) > (limit := _LONGEST.get(name, limits.NOTE_CHARACTERS)):
                yield fault("readers.too_long", text=excerpt(text), length=len(text), limit=limit)


def _choice_faults(item: Item) -> Iterator[Fault]:
    if len(item.choices) < 2:
        yield fault("readers.too_few_choices")
    elif len(item.choices) > (most := 2 if item.kind in ("truefalse", "oral") else limits.CHOICES):
        yield fault("readers.too_many_choices", limit=most)
    elif not all(map(narrow, item.choices)):
        yield fault("readers.blank_choice")
    elif (twice := _repeated(choice.strip() for choice in item.choices)) is not None:
        yield fault("readers.choice_twice", choice=excerpt(twice))
    elif (length := len(item.text) + sum(map(len, item.choices))) > limits.QUESTION_CHARACTERS:
        yield fault(
            "readers.too_long", text=excerpt(item.text), length=length, limit=limits.QUESTION_CHARACTERS
        )


def _rating_faults(item: Item) -> Iterator[Fault]:
    if len(item.points) != len(item.choices):
        yield fault("readers.points_count", choices=len(item.choices), points=len(item.points))
    elif any(abs(points) > limits.POINTS for points in item.points):
        yield fault("readers.points_range", limit=limits.POINTS)
    elif item.correct:
        yield fault("readers.rating_with_key")
    elif item.worrying_from is not None and not min(item.points) < item.worrying_from <= max(item.points):
        yield fault(
            "readers.worrying_range",
            value=item.worrying_from,
            least=min(item.points) + 1,
            most=max(item.points),
        )


def _key_faults(item: Item) -> Iterator[Fault]:
    if item.points or item.worrying_from is not None:
        yield fault("readers.only_for_ratings")
    elif not item.correct or not all(map(narrow, item.correct)):
        yield fault("readers.no_answer")
    elif len(item.correct) > limits.SPELLINGS:
        yield fault("readers.too_many_spellings", limit=limits.SPELLINGS)
    for answer in item.correct:
        if item.choices and answer not in item.choices:
            choices = excerpt(" | ".join(item.choices))
            yield fault("readers.key_not_a_choice", answer=excerpt(answer), choices=choices)
        elif item.kind == "number" and not value_of(answer):
            yield fault("readers.key_not_a_number", answer=excerpt(answer))
        elif not item.choices and len(answer) > limits.ANSWER_CHARACTERS:
            yield fault("readers.answer_too_long", limit=limits.ANSWER_CHARACTERS)


def _item_faults(item: Item) -> Iterator[Fault]:
    for language, wording in item.translations.items():
        if wording.choices and len(wording.choices) != len(item.choices):
            yield fault("readers.translation_choices", language=language, choices=len(item.choices))
        elif wording.choices:
            yield from _choice_faults(item.model_copy(update={"choices": wording.choices}))
    if item.kind in _HAS_CHOICES:
        yield from _choice_faults(item)
    elif item.choices:
        yield fault("readers.choices_unwanted")
    yield from _rating_faults(item) if item.kind == "rating" else _key_faults(item)


def _prompt_faults(prompt: Prompt) -> Iterator[Fault]:
    lowest, highest = prompt.scale
    most = limits.ESSAY_CHARACTERS if prompt.max_length is None else prompt.max_length
    if not 0 <= prompt.min_length <= most <= limits.ESSAY_CHARACTERS or not most:
        yield fault("readers.essay_lengths", limit=limits.ESSAY_CHARACTERS)
    if not 0 <= lowest < highest <= limits.POINTS:
        yield fault("readers.essay_scale", limit=limits.POINTS)
    for number, sample in enumerate(prompt.samples, 1):
        if not lowest <= sample.grade <= highest or not 0 < len(sample.text) <= limits.ESSAY_CHARACTERS:
            yield fault(
                "readers.bad_sample",
                number=number,
                lowest=lowest,
                highest=highest,
                limit=limits.ESSAY_CHARACTERS,
            )


def part_fault(part: Item | Prompt) -> Fault | None:
    """The first thing that is wrong with an item or a prompt. Later ones often follow from it."""
    if not narrow(part.text):
        return fault("readers.no_text")
    if re.search(r"[\x00-\x1f]", part.id):
        return fault("readers.bad_id", id=excerpt(part.id))
    own = _item_faults(part) if isinstance(part, Item) else _prompt_faults(part)
    return next(_text_faults(part), None) or next(own, None)


def whole_faults(exam: Exam) -> list[Fault]:
    """What is wrong with a test whose items and prompts are each sound."""
    if not exam.items and not exam.prompts:
        return [fault("readers.nothing_usable")]
    for key, count, limit in (
        ("too_many_items", len(exam.items), limits.ITEMS),
        ("too_many_prompts", len(exam.prompts), limits.PROMPTS),
        ("too_many_levels", len(exam.levels), limits.LEVELS),
    ):
        if count > limit:
            return [fault(f"readers.{key}", limit=limit)]
    found = [one for part in (exam, *exam.levels, exam.health) if part for one in _text_faults(part)]
    for language in (exam.language, *exam.translations):
        names = [level.in_language(language).name.strip() for level in exam.levels]
        if len(names) == 1 or not all(names) or _repeated(names) is not None:
            found.append(fault("readers.level_names"))
            break
    if exam.health is None and any(item.worrying_from is not None for item in exam.items):
        found.append(fault("readers.safety_without_health"))
    return found or measurement_faults(exam)


def exam_faults(exam: Exam) -> list[Fault]:
    """Everything wrong with a test, such as one that has been edited in the chat."""
    parts: list[Item | Prompt] = [*exam.items, *exam.prompts]
    found = [one.model_copy(update={"source": part.id}) for part in parts if (one := part_fault(part))]
    return found or whole_faults(exam)
