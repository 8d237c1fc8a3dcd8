"""Putting a long paste back together, which Telegram's clients cut into several messages."""

from bot.conversation.effects import Job, Timer
from bot.conversation.turn import Turn
from bot.records.people import Paste

# The parts come milliseconds apart, and nothing marks the last.
_QUIET_SECONDS = 2
_MOST_CHARACTERS = 500_000


def collect_paste(turn: Turn, text: str, job: str, **args: str) -> None:
    """Start `job` once no more parts come. Until the job has read it, the paste stays on record."""
    turn.session.awaiting = turn.asked
    paste = turn.get(Paste, turn.person)
    if paste is None or paste.purpose != [job, *args.values()]:
        paste = Paste(id=turn.person, purpose=[job, *args.values()])
    if sum(map(len, paste.parts)) + len(text) > _MOST_CHARACTERS:
        turn.reply(turn.say("teach.too_long", most=_MOST_CHARACTERS))
        return
    paste.parts.append(text)
    turn.put(paste)
    read = Job(name=job, args=args, person=turn.person)
    turn.do(Timer(id=paste.key, at=turn.now + _QUIET_SECONDS, then=read))
