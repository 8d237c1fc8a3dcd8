"""Keeping pasted questions or names on record for the job that reads them."""

from bot.conversation.effects import Job, Timer
from bot.conversation.long_replies import MOST_CHARACTERS, QUIET_SECONDS
from bot.conversation.turn import Turn
from bot.records.people import Paste


def collect_paste(turn: Turn, text: str, job: str, **args: str) -> None:
    """Start `job` once no more parts come. Until the job has read it, the paste stays on record."""
    turn.session.awaiting = turn.asked
    paste = turn.get(Paste, turn.person)
    if paste is None or paste.purpose != [job, *args.values()]:
        paste = Paste(id=turn.person, purpose=[job, *args.values()])
    if sum(map(len, paste.parts)) + len(text) > MOST_CHARACTERS:
        turn.reply(turn.say("teach.too_long", most=MOST_CHARACTERS))
        return
    paste.parts.append(text)
    turn.put(paste)
    read = Job(name=job, args=args, person=turn.person)
    turn.do(Timer(id=paste.key, at=turn.now + QUIET_SECONDS, then=read))
