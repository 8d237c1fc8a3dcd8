"""Typing an essay assignment: a title, then each prompt with its length and reference answer."""

import re

from markupsafe import Markup

from bot.conversation.access import own_class, own_test
from bot.conversation.effects import Send
from bot.conversation.forms import load_form
from bot.conversation.instructor.authoring import create_test, preview, revised
from bot.conversation.instructor.descriptions import prompt_terms
from bot.conversation.instructor.widgets import ask_again, back, typed_title
from bot.conversation.ledger import Stale
from bot.conversation.publishing import propose
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import lines, paragraphs
from bot.records.people import Sketch
from config.exam import Exam, Prompt
from config.limits import ESSAY_CHARACTERS, PROMPTS, QUESTION_CHARACTERS
from config.text import fold, is_japanese, narrow

routes = Routes()

_RANGE = re.compile(
    r"(?:(?P<low>\d{1,6}) ?(?:文?字|語)? ?(?:[-–~ー]|to|から|以上、?) ?)?(?P<high>\d{1,6})"
    r" ?(?P<unit>words?|語|char\w*|文?字|点)?(?:以内|以下|まで)?"
)
_AT_LEAST = re.compile(
    r"(?:at least |min\w* )?(?P<low>\d{1,6})\+? ?(?P<unit>words?|語|char\w*|文?字)?(?:以上| or more)?"
)
# Typed in place of the button. As a reference answer, it would mislead the scorer.
_NOTHING = ("no", "none", "skip", "any", "n/a", "-", "なし", "無し", "ない", "特になし", "ありません")
_WIDEST_SCALE = 100


def _typed_range(text: str) -> re.Match[str] | None:
    return _RANGE.fullmatch(narrow(text).lower().replace(",", ""))


def _says_nothing(text: str) -> bool:
    return fold(text).rstrip(".。") in _NOTHING


def _typed_length(text: str) -> tuple[int, int | None, str | None] | None:
    """The least, the most, and the unit as typed."""
    if _says_nothing(text):
        return 1, None, None
    if typed := _typed_range(text):
        return max(1, int(typed["low"] or 1)), int(typed["high"]), typed["unit"]
    # A bare number was taken as the most, so whatever matches here says "at least" in some way.
    typed = _AT_LEAST.fullmatch(narrow(text).lower().replace(",", ""))
    return (max(1, int(typed["low"])), None, typed["unit"]) if typed else None


def _sketch(turn: Turn, prompts: int | None = None) -> Sketch:
    """`prompts` is how many it had when a button was made, so that an old button changes nothing."""
    sketch = turn.need(Sketch, turn.person)
    if prompts is not None and (prompts != len(sketch.prompts) or not prompts):
        raise Stale
    return sketch


def _change_last(turn: Turn, sketch: Sketch, **changes: object) -> None:
    sketch.prompts[-1] = sketch.prompts[-1].model_copy(update=changes)
    turn.put(sketch)


def _for_copying(turn: Turn, exam: Exam) -> Markup:
    """Mending one word must not mean typing every prompt from memory."""

    def copyable(text: str) -> Markup:
        return Markup("<code>{}</code>").format(text) if text else Markup()

    prompts = [
        lines(copyable(one.text), prompt_terms(turn.voice, one), copyable(one.reference))
        for one in exam.prompts
    ]
    return paragraphs(turn.say("assign.as_it_is"), copyable(exam.title), *prompts)


@routes.on("tap", "add-essay")
def ask_title(turn: Turn, class_id: str, replaces: str) -> None:
    own_class(turn, turn.person, class_id)
    if replaces:
        turn.show(_for_copying(turn, load_form(turn, own_test(turn, turn.person, replaces).version).exam))
    turn.expect("sketch-title", class_id, replaces)
    way_back = back(turn, "edit", replaces) if replaces else back(turn, "class", class_id)
    turn.show(turn.say("assign.ask_title"), [way_back])


@routes.on("text", "sketch-title")
def take_title(turn: Turn, text: str, class_id: str, replaces: str) -> None:
    if title := typed_title(turn, text):
        turn.put(Sketch(id=turn.person, class_id=class_id, replaces=replaces, title=title))
        ask_prompt(turn)


@routes.on("tap", "sketch-prompt")
def ask_prompt(turn: Turn) -> None:
    count = len(_sketch(turn).prompts)
    if count >= PROMPTS:
        raise Stale
    turn.expect("sketch-prompt")
    turn.show(turn.say("assign.ask_prompt", number=count + 1))


@routes.on("text", "sketch-prompt")
def take_prompt(turn: Turn, text: str) -> None:
    sketch = _sketch(turn)
    if len(text) > QUESTION_CHARACTERS:
        ask_again(turn, turn.say("teach.too_long", most=QUESTION_CHARACTERS))
        return
    count = len(sketch.prompts) + 1
    prompt = Prompt(id=f"essay{count}", text=text, unit="characters" if is_japanese(text) else "words")
    if sketch.prompts:
        prompt = prompt.model_copy(update={"scale": sketch.prompts[-1].scale})
    sketch.prompts.append(prompt)
    turn.put(sketch)
    turn.expect("sketch-length")
    turn.reply(turn.say(f"assign.ask_{prompt.unit}"), [turn.button("assign.no_limits", "sketch-any", count)])


@routes.on("text", "sketch-length")
def take_length(turn: Turn, text: str) -> None:
    sketch = _sketch(turn)
    least, most, typed_unit = _typed_length(text) or (1, 0, None)
    if not least <= (least if most is None else most) <= ESSAY_CHARACTERS:
        ask_again(turn, turn.say("assign.bad_length", most=ESSAY_CHARACTERS))
        return
    unit = sketch.prompts[-1].unit
    if typed_unit:
        unit = "words" if typed_unit.startswith(("word", "語")) else "characters"
    _change_last(turn, sketch, min_length=least, max_length=most, unit=unit)
    ask_reference(turn, len(sketch.prompts))


@routes.on("tap", "sketch-any")
def ask_reference(turn: Turn, prompts: int) -> None:
    _sketch(turn, prompts)
    turn.expect("sketch-reference")
    turn.show(turn.say("assign.ask_reference"), [turn.button("assign.no_reference", "sketch-next", prompts)])


@routes.on("text", "sketch-reference")
def take_reference(turn: Turn, text: str) -> None:
    sketch = _sketch(turn)
    if len(text) > ESSAY_CHARACTERS:
        ask_again(turn, turn.say("teach.too_long", most=ESSAY_CHARACTERS))
        return
    _change_last(turn, sketch, reference="" if _says_nothing(text) else text)
    ask_what_next(turn, len(sketch.prompts))


@routes.on("tap", "sketch-next")
def ask_what_next(turn: Turn, prompts: int) -> None:
    sketch = _sketch(turn, prompts)
    low, high = sketch.prompts[-1].scale
    turn.show(
        lines(
            turn.say("assign.so_far", title=sketch.title, count=prompts),
            turn.say("assign.scale", low=low, high=high),
        ),
        [
            turn.button("assign.another", "sketch-prompt") if prompts < PROMPTS else None,
            turn.button("assign.change_scale", "sketch-scale", prompts),
            turn.button("assign.finish", "sketch-done", prompts),
        ],
    )


@routes.on("tap", "sketch-scale")
def ask_scale(turn: Turn, prompts: int) -> None:
    _sketch(turn, prompts)
    turn.expect("sketch-scale")
    turn.show(turn.say("assign.ask_scale", most=_WIDEST_SCALE), [back(turn, "sketch-next", prompts)])


@routes.on("text", "sketch-scale")
def take_scale(turn: Turn, text: str) -> None:
    sketch, typed = _sketch(turn), _typed_range(text)
    if typed is None or typed["low"] is None or not int(typed["low"]) < int(typed["high"]) <= _WIDEST_SCALE:
        ask_again(turn, turn.say("assign.ask_scale", most=_WIDEST_SCALE))
        return
    _change_last(turn, sketch, scale=(int(typed["low"]), int(typed["high"])))
    ask_what_next(turn, len(sketch.prompts))


@routes.on("tap", "sketch-done")
def finish(turn: Turn, prompts: int) -> None:
    sketch = _sketch(turn, prompts)
    turn.delete(sketch)
    if sketch.replaces:
        listing = own_test(turn, turn.person, sketch.replaces)
        propose(
            turn, listing, revised(turn, listing, title=sketch.title, prompts=sketch.prompts), turn.person
        )
        return
    exam = Exam(title=sketch.title, language=turn.language, prompts=tuple(sketch.prompts))
    listing = create_test(turn, turn.person, sketch.class_id, exam, {})
    turn.do(Send(to=turn.person, message=preview(turn, turn.voice, listing)))
