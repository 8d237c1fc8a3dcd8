"""From what a person types to a response, and from a response to an outcome."""

import math
import re
from collections.abc import Callable, Sequence
from string import ascii_lowercase

from config.exam import Item, Response
from config.limits import ANSWER_CHARACTERS
from config.text import fold, narrow, number_readings, parse_number

TRUE_WORDS = frozenset("true t yes y right correct ○ ◯ 〇 ⭕ はい 正 正しい 正解 まる マル 真".split())  # noqa: SIM905
FALSE_WORDS = frozenset(
    "false f no n wrong incorrect × ✕ ✖ ❌ x いいえ 誤 誤り 不正解 間違い ばつ バツ 偽".split()  # noqa: SIM905
)

_LABEL = re.compile(r"\(?([a-z])[.):。]?")
_LABEL_AND_TEXT = re.compile(r"\(?([a-z])[.):] ?(.+)", re.IGNORECASE)
_FRACTION_OR_POWER = re.compile(r"(?<=\d)[¼-¾⅐-⅞⁰¹²³⁴-⁹]")
_FRACTION = re.compile(
    r"(?P<sign>[+-]?)(?:(?P<whole>\d{1,15}) )?(?P<above>\d{1,15}) ?[/⁄] ?(?P<below>[1-9]\d{0,14})"
)
_LETTER = "[a-zà-ɏͰ-ԯ]"  # Latin, Greek and Cyrillic.
_IDLE_SPACE = re.compile(f"(?<!{_LETTER}) | (?!{_LETTER})")
_BETWEEN_CHOICES = re.compile(r"\s*(?:[,;、・&/+\n]|\band\b|と)\s*")


def _spelling(text: str) -> str:
    """A short answer without the full stop that a phone's keyboard adds. "alot" is not "a lot"."""
    folded = _IDLE_SPACE.sub("", narrow(text).casefold())
    return folded.rstrip(".。!") or folded


def _figures(text: str) -> str:
    """Without a closing full stop, and with what a Japanese keyboard gives for the point and the minus."""
    # Narrowing alone would make 11⁄2 of 1½, and 102 of 10².
    apart = _FRACTION_OR_POWER.sub(r" \g<0>", text)
    return narrow(apart).rstrip(".。").replace("。", ".").replace("ー", "-")


def value_of(text: str) -> tuple[float, ...]:
    """What a number may mean as it is written: `50%` is 50. Fractions count, `1 1/2` too."""
    text = _figures(text).removesuffix("%")
    if fraction := _FRACTION.fullmatch(text):
        size = int(fraction["whole"] or 0) + int(fraction["above"]) / int(fraction["below"])
        return (-size if fraction["sign"] == "-" else size,)
    return number_readings(text)


def _meets(typed: str, correct: str, tolerance: float) -> bool:
    """The tolerance is in the key's own unit. Where only one of the two is a percentage, 0.5 may mean 50%."""
    readings = value_of(typed)
    match _figures(typed).endswith("%"), _figures(correct).endswith("%"):
        case False, True:
            readings += tuple(one * 100 for one in readings)
        # A key with a wider tolerance is no share, and 2 ± 2 would take any percentage at all.
        case True, False if tolerance < 0.5:
            readings += tuple(one / 100 for one in readings)
    return any(
        abs(given - key) <= tolerance + 8 * math.ulp(max(abs(key), tolerance))
        for given in readings
        for key in value_of(correct)
    )


def _is_right(item: Item, response: Response) -> bool:
    if item.kind == "oral":
        return response.chosen == (0,)
    if item.kind == "text":
        return _spelling(response.typed or "") in map(_spelling, item.correct)
    if item.kind == "number":
        return any(_meets(response.typed or "", correct, item.tolerance) for correct in item.correct)
    keys = {index for index, choice in enumerate(item.choices) if choice in item.correct}
    if item.kind == "multiple":
        return set(response.chosen) == keys
    return len(response.chosen) == 1 and response.chosen[0] in keys


def outcome(item: Item, response: Response) -> int | None:
    """0 for wrong and 1 for right, or a rating's choice. None if the item was declined."""
    if response.declined:
        return None
    if item.kind == "rating":
        return response.chosen[0] if response.chosen else None
    return int(_is_right(item, response))


def points(item: Item, outcome: int) -> int:
    """What an outcome adds to the total."""
    return item.points[outcome] if item.kind == "rating" else outcome


def choices_named(text: str, choices: Sequence[str]) -> list[int]:
    """The choices with this text, compared as strictly as is needed to tell them apart."""
    comparisons: tuple[Callable[[str], str], ...] = (str.strip, narrow, fold, _spelling)
    for same in comparisons:
        wanted = same(text)
        if found := [index for index, choice in enumerate(choices) if same(choice) == wanted]:
            return found
    value = parse_number(text)
    return [
        index for index, choice in enumerate(choices) if value is not None and parse_number(choice) == value
    ]


def truth_of(text: str) -> bool | None:
    word = _spelling(text).removesuffix("\ufe0f")
    return True if word in TRUE_WORDS else False if word in FALSE_WORDS else None


def _lettered(letter: str, order: Sequence[int]) -> int | None:
    position = ascii_lowercase.index(letter)
    return order[position] if position < len(order) else None


def _one_choice(item: Item, typed: str, order: Sequence[int]) -> int | None:
    named = choices_named(typed, item.choices)
    label = _LABEL.fullmatch(fold(typed))
    if label and (lettered := _lettered(label[1], order)) is not None:
        # "B" may be a letter and another choice's text; "B)" is only ever a letter.
        return lettered if named in ([], [lettered]) or label[0] != label[1] else None
    if named:
        return named[0] if len(named) == 1 else None
    if both := _LABEL_AND_TEXT.fullmatch(narrow(typed)):
        letter = _LABEL.fullmatch(both[1].lower())
        lettered = _lettered(letter[1], order) if letter else None
        return lettered if lettered in choices_named(both[2], item.choices) else None
    return None


def _several_choices(item: Item, typed: str, order: Sequence[int]) -> tuple[int, ...] | None:
    if (one := _one_choice(item, typed, order)) is not None:
        return (one,)
    text = narrow(typed.replace("\n", ","))
    # "CA" and "ac" are letters run together, where "bad" is a word.
    letters = list(text) if text.isupper() or sorted(text) == list(text) else []
    for parts in (_BETWEEN_CHOICES.split(text), re.split(r"[\s,]+", text), letters):
        found = [_one_choice(item, part, order) for part in parts if part]
        chosen = {index for index in found if index is not None}
        if chosen and len(chosen) == len(found):
            return tuple(sorted(chosen))
    return None


def _rating(item: Item, typed: str) -> int | None:
    """A bare number may be a position or points, so it counts only if a label itself begins with it."""
    named = choices_named(typed, item.choices)
    if not named and fold(typed).isdecimal():
        start = re.compile(re.escape(fold(typed)) + r" ?[=:.)] ?\D|" + re.escape(fold(typed)) + r" - \D")
        named = [index for index, choice in enumerate(item.choices) if start.match(narrow(choice))]
    return named[0] if len(named) == 1 else None


def _truth(item: Item, typed: str) -> int | None:
    truth = truth_of(typed)
    named = [index for index, choice in enumerate(item.choices) if truth_of(choice) is truth]
    return named[0] if truth is not None and len(named) == 1 else None


def understand(item: Item, typed: str, shown_order: Sequence[int] = ()) -> Response | None:
    """The response that a typed message gives; None if it is no answer, or could be two.

    `shown_order[0]` is the position in `item.choices` of the choice shown as A.
    """
    typed = typed.strip()
    if not fold(typed) or len(typed) > max([ANSWER_CHARACTERS, *map(len, item.choices)]):
        return None
    order = shown_order or range(len(item.choices))
    if item.kind == "text":
        return Response(typed=typed)
    if item.kind == "number":
        return Response(typed=typed) if value_of(typed) else None
    if item.kind == "multiple":
        chosen = _several_choices(item, typed, order)
        return Response(chosen=chosen) if chosen else None
    index = _rating(item, typed) if item.kind == "rating" else _one_choice(item, typed, order)
    if index is None and item.kind in ("truefalse", "oral"):
        index = _truth(item, typed)
    return None if index is None else Response(chosen=(index,))
