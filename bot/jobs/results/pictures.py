"""The instructor's chart and the respondent's own pictures."""

import asyncio
from collections.abc import Callable, Sequence

from markupsafe import Markup

from bot.conversation.effects import Job
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, lines, message
from bot.jobs.files import send_file
from bot.jobs.results.delivery import asker_voice, finish_for_asker, reply
from bot.jobs.results.gathering import forms_of, gather_to_show
from bot.jobs.workshop import Workshop
from bot.records.attempts import Attempt, Standing
from bot.records.listings import Listing
from bot.reports.class_chart import class_chart
from bot.reports.cohort import Marked, mark
from bot.reports.disclosure import LEAST_GROUP
from bot.reports.notes import counting_notes
from bot.reports.personal_charts import attempt_picture, is_withheld, trend_picture

_LOOK_BACK = 40


async def send_class_chart(job: Job, workshop: Workshop) -> None:
    if (cohort := await gather_to_show(workshop, job.args["test"])) is None:
        return
    voice = await asker_voice(job, workshop)
    if (picture := await asyncio.to_thread(class_chart, cohort, voice)) is None:
        excuse = voice.say("results.too_few" if cohort.guarded else "results.no_levels", least=LEAST_GROUP)
        await reply(job, workshop, message(excuse))
        return
    caption = lines(*counting_notes(cohort, voice))
    await finish_for_asker(
        job,
        workshop,
        lambda ledger, to: send_file(ledger, to, "levels.png", picture, caption, test_id=cohort.listing.id),
    )


async def send_attempt_picture(job: Job, workshop: Workshop) -> None:
    await _send_own(job, workshop, attempt_picture)


async def send_trend_picture(job: Job, workshop: Workshop) -> None:
    await _send_own(job, workshop, trend_picture)


async def _send_own(
    job: Job, workshop: Workshop, draw: Callable[[Listing, Sequence[Marked], Voice], bytes | None]
) -> None:
    attempt = await workshop.get(Attempt, job.args["attempt"])
    if (
        attempt is None
        or attempt.person != job.person
        or not (listing := await workshop.get(Listing, attempt.test))
    ):
        return
    attempts = [*await _earlier_attempts(workshop, attempt), attempt]
    if (forms := await forms_of(workshop, [one.version for one in attempts])) is None:
        return
    history = await asyncio.to_thread(lambda: [mark(forms[one.version], listing, one) for one in attempts])
    if not history[-1].has_level or is_withheld(listing, history[-1]):
        return
    voice = await asker_voice(job, workshop)
    picture = await asyncio.to_thread(draw, listing, history, voice)
    caption = voice.say("health.not_a_diagnosis") if history[-1].form.exam.health else Markup()

    def send(ledger: Ledger) -> None:
        # An answer changed since may have been a worrying one.
        latest = ledger.get(Attempt, attempt.id)
        if picture and latest and latest.worrying == attempt.worrying:
            send_file(ledger, attempt.person, "result.png", picture, caption, test_id=listing.id)

    await workshop.finish(send)


async def _earlier_attempts(workshop: Workshop, attempt: Attempt) -> list[Attempt]:
    standing = await workshop.get(Standing, Standing.id_for(attempt.test, attempt.person))
    if standing is None or attempt.id not in standing.attempts:
        return []
    ids = standing.attempts[: standing.attempts.index(attempt.id)][-_LOOK_BACK:]
    values = await workshop.read_all(list(map(Attempt.key_of, ids)))
    return [Attempt.model_validate_json(value) for value in values if value]
