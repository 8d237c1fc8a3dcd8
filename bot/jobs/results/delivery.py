"""Answering the instructor who asked, if the test is still theirs when the answer is ready."""

import re
from collections.abc import Callable

from bot.conversation.access import managers
from bot.conversation.effects import Job, Message, Send
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, voice_of
from bot.jobs.workshop import Workshop
from bot.records.listings import Listing


async def asker_voice(job: Job, workshop: Workshop) -> Voice:
    return await workshop.transact(lambda ledger: voice_of(ledger, job.person or ""))


async def finish_for_asker(job: Job, workshop: Workshop, act: Callable[[Ledger, str], None]) -> None:
    def if_still_theirs(ledger: Ledger) -> None:
        listing = ledger.get(Listing, job.args["test"])
        if listing and job.person and job.person in managers(ledger, listing):
            act(ledger, job.person)

    await workshop.finish(if_still_theirs)


async def reply(job: Job, workshop: Workshop, answer: Message, replaces: int | None = None) -> None:
    await finish_for_asker(
        job, workshop, lambda ledger, to: ledger.do(Send(to=to, message=answer, replaces=replaces))
    )


def file_stem(title: str) -> str:
    """The title, without what Windows forbids in a file's name."""
    return re.sub(r'[\\/:*?"<>|\s\x00-\x1f]+', "-", title)[:50].strip("-.") or "mitate"
