"""Pieces that the instructor's screens share."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.conversation.effects import Button
from bot.conversation.turn import Turn
from bot.conversation.voice import button, paragraphs
from config.catalogue import LANGUAGES, plain
from config.limits import TITLE_CHARACTERS
from config.text import fold, parse_number

_PAGE = 20


def back(turn: Turn, verb: str, *args: str | int) -> Button:
    return turn.button("teach.back", verb, *args)


def paged(buttons: Sequence[Button], skip: int, verb: str, *args: str) -> list[Button | Sequence[Button]]:
    """One page of a long list. The route `verb` takes `args` and then the number to skip."""
    earlier = [button("‹", verb, *args, max(0, skip - _PAGE))] if skip else []
    later = [button("›", verb, *args, skip + _PAGE)] if skip + _PAGE < len(buttons) else []
    return [*buttons[skip : skip + _PAGE], earlier + later]


def ask_again(turn: Turn, problem: Markup | str) -> None:
    """Keep waiting for the reply that has just proved unusable."""
    turn.session.awaiting = turn.asked
    turn.reply(paragraphs(problem, turn.say("teach.try_again")))


def typed_title(turn: Turn, text: str) -> str | None:
    title = " ".join(text.split())
    if 0 < len(title) <= TITLE_CHARACTERS:
        return title
    ask_again(turn, turn.say("teach.too_long", most=TITLE_CHARACTERS))
    return None


def typed_count(turn: Turn, text: str, most: int) -> int | None:
    number = parse_number(text)
    if number is not None and number.is_integer() and 1 <= number <= most:
        return int(number)
    ask_again(turn, turn.say("teach.want_count", most=most))
    return None


def confirms_deletion(turn: Turn, text: str) -> bool:
    """Results cannot be brought back, so deleting takes a typed word and not one stray tap."""
    if fold(text) in (fold(plain(language, "teach.delete_word")) for language in LANGUAGES):
        return True
    turn.reply(turn.say("teach.not_deleted"))
    return False
