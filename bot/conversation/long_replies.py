"""Putting a long reply back together, which Telegram's clients cut into several messages."""

import re
from functools import reduce

from bot.conversation.effects import CancelTimer, Notify, Timer
from bot.conversation.events import Notice
from bot.conversation.turn import Turn

# The parts come milliseconds apart, and nothing marks the last.
QUIET_SECONDS = 2
MOST_CHARACTERS = 500_000
REPLY_ENDED = Notice(name="reply-ended")

# Clients cut anywhere past half of the 4,096 that a message holds, so a shorter message is a last part.
_SHORTEST_CUT = 1900
_ESCAPED = re.compile(r"\\.")


def _rejoined(head: str, tail: str) -> str:
    """Clients cut at a blank line where they can, and drop it. But one would end a GIFT question."""
    if not head:
        return tail
    last = _ESCAPED.sub("", head.rpartition("\n\n")[2])
    in_question = last.rfind("{") > last.rfind("}") or (tail.startswith("{") and "}" not in last)
    return head + ("\n" if in_question else "\n\n") + tail


def whole_reply(turn: Turn, text: str) -> str | None:
    """None while more may come. If none does, the notice REPLY_ENDED follows."""
    parts, timer_id = [*turn.held, text], f"reply:{turn.person}"
    if len(text) >= _SHORTEST_CUT and sum(map(len, parts)) <= MOST_CHARACTERS:
        turn.session.held = parts
        ended = Notify(person=turn.person, notice=REPLY_ENDED)
        turn.do(Timer(id=timer_id, at=turn.now + QUIET_SECONDS, then=ended))
        return None
    if turn.held:
        turn.do(CancelTimer(id=timer_id))
    return reduce(_rejoined, filter(None, parts), "")
