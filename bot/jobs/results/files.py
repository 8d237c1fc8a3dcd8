"""The export and the class report, sent as files."""

import asyncio
from collections.abc import Callable

from markupsafe import Markup

from bot.conversation.effects import Job
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, lines, message
from bot.jobs.files import send_file
from bot.jobs.results.delivery import asker_voice, file_stem, finish_for_asker, reply
from bot.jobs.results.gathering import gather_to_show, sessions_of
from bot.jobs.workshop import Workshop
from bot.records.attempts import attempts_index
from bot.reports.class_report import class_report
from bot.reports.cohort import Cohort
from bot.reports.disclosure import LEAST_GROUP
from bot.reports.export import export_files
from bot.reports.notes import counting_notes

_LARGEST_DOCUMENT = 50_000_000  # Telegram's limit.
# One class's file takes a moment and must not wait behind a solve; a larger one must not hold up scoring.
_MOST_FOR_QUICK = 400


async def send_export(job: Job, workshop: Workshop) -> None:
    await _send(
        job, workshop, lambda cohort, voice: export_files(cohort, voice, job.args["suffix"]), "export"
    )


async def send_report(job: Job, workshop: Workshop) -> None:
    await _send(job, workshop, lambda cohort, voice: {".html": class_report(cohort, voice)}, "report")


async def _send(
    job: Job, workshop: Workshop, make: Callable[[Cohort, Voice], dict[str, bytes]], kind: str
) -> None:
    if job.lane == "quick" and await workshop.count(attempts_index(job.args["test"])) > _MOST_FOR_QUICK:
        await workshop.finish(lambda ledger: ledger.do(job.model_copy(update={"lane": "long"})))
        return
    voice = await asker_voice(job, workshop)
    while True:
        if (cohort := await gather_to_show(workshop, job.args["test"], exporting=kind == "export")) is None:
            return
        if cohort.pooled and not cohort.disclosed:
            await reply(job, workshop, message(voice.say("results.too_few", least=LEAST_GROUP)))
            return
        files = await asyncio.to_thread(make, cohort, voice)
        # Somebody may have asked to be forgotten while the file was being made.
        sessions = await sessions_of(workshop, cohort.people)
        if sum(not session.erasing for session in sessions) == len(cohort.people):
            break
    if max(map(len, files.values())) > _LARGEST_DOCUMENT:
        await reply(
            job, workshop, message(voice.say("results.too_large", command=kind, test=cohort.listing.id))
        )
        return

    test_id, title = cohort.listing.id, cohort.title(voice.language)
    stem = f"{file_stem(title)}-{voice.plain(f'results.file_{kind}')}"
    notes = counting_notes(cohort, voice) if cohort.pooled or not cohort.health else []
    caption = lines(voice.say(f"results.caption_{kind}", title=title), *notes)

    def send_all(ledger: Ledger, to: str) -> None:
        for place, (ending, content) in enumerate(files.items()):
            send_file(
                ledger,
                to,
                stem + ending,
                content,
                Markup() if place else caption,
                test_id=test_id,
                about=cohort.people,
            )

    await finish_for_asker(job, workshop, send_all)
