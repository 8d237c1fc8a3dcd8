"""Putting a long reply back together, which Telegram's clients cut into several messages."""

from bot.conversation.effects import CancelTimer, Notify, Timer
from bot.conversation.events import Notice
from bot.conversation.turn import Turn

# The parts come milliseconds apart, and nothing marks the last.
QUIET_SECONDS = 2
MOST_CHARACTERS = 500_000
REPLY_ENDED = Notice(name="reply-ended")

# Clients cut anywhere past half of the 4,096 that a message holds, so a shorter message is a last part.
_SHORTEST_CUT = 1900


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
    # Clients cut at a blank line where they can, and drop it.
    return "\n\n".join(filter(None, parts))
