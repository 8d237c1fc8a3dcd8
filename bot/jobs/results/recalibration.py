"""Fits a test to its own attempts, and proposes the result to its instructors."""

import asyncio
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from bot.conversation import publishing
from bot.conversation.access import managers
from bot.conversation.effects import Job, Message
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, clipped, lines, message, paragraphs, quoted, tell
from bot.jobs.results.delivery import asker_voice, reply
from bot.jobs.results.gathering import gather_attempts
from bot.jobs.workshop import Workshop
from bot.records.attempts import attempts_index
from bot.records.listings import Listing
from bot.records.results import Recalibration
from bot.reports.cohort import Cohort
from bot.reports.disclosure import LEAST_GROUP
from bot.reports.notes import finding_text
from bot.reports.responses import Responses, first_attempts, responses_of
from config.calibrating.fitting import LEAST_PEOPLE, Calibration, calibrate
from config.modelling import stop_rule

_MOST_FINDINGS = 10


async def recalibrate(job: Job, workshop: Workshop) -> None:
    """With no `job.person` the bot started it by itself, and speaks only if it has news."""
    test_id = job.args["test"]
    if job.person is None and await workshop.count(attempts_index(test_id)) < LEAST_PEOPLE:
        return
    if (cohort := await gather_attempts(workshop, test_id)) is None or not cohort.form.exam.items:
        return
    responses = await asyncio.to_thread(responses_of, cohort, first_attempts(cohort))
    last = await workshop.get(Recalibration, test_id)
    if job.person is None:
        if not _is_due(responses, last):
            return
    elif excuse := _excuse(cohort, len(responses.attempts), last, await asker_voice(job, workshop)):
        await reply(job, workshop, message(excuse))
        return
    fit = await asyncio.to_thread(calibrate, responses.exam, responses.outcomes, responses.chosen)
    # A safety item is not there to tell people apart, and must never be dropped for failing to.
    safety = {item.id for item in responses.exam.items if item.worrying_from is not None}
    fit = replace(fit, findings=[one for one in fit.findings if one.item not in safety])
    await workshop.finish(partial(_conclude, job, cohort, fit))


def _is_due(responses: Responses, last: Recalibration | None) -> bool:
    """When the people that the last fit saw are matched by as many new ones."""
    seen = sum(attempt.started < last.at for attempt in responses.attempts) if last else 0
    return len(responses.attempts) - seen >= max(LEAST_PEOPLE, seen)


def _excuse(cohort: Cohort, people: int, last: Recalibration | None, voice: Voice) -> Markup | None:
    if people < LEAST_PEOPLE:
        key = "results.too_early_unnamed" if cohort.anonymous else "results.too_early"
        return voice.say(key, least=LEAST_PEOPLE, count=people)
    if cohort.anonymous and last and 0 < abs(people - last.people) < LEAST_GROUP:
        return voice.say("results.too_soon_again", least=LEAST_GROUP)
    return None


def _conclude(job: Job, cohort: Cohort, fit: Calibration, ledger: Ledger) -> None:
    if (listing := ledger.get(Listing, cohort.listing.id)) is None:
        return
    if (listing.version, listing.keys) != (cohort.listing.version, cohort.listing.keys):
        # Proposing the test as it was would undo the instructor's change.
        ledger.do(job)
        return
    readers = [person for person in managers(ledger, listing) if job.person in (None, person)]
    if not readers:
        return
    last = ledger.get(Recalibration, listing.id)
    record = Recalibration(id=listing.id, at=cohort.now, people=fit.people, proposed=last and last.proposed)
    replaceable = listing.proposed in (None, record.proposed, job.args.get("replacing"))
    in_the_way = listing.proposed if fit.improves and not replaceable else None
    # The first time is always news: whoever asked too early was promised it.
    if fit.improves or job.person or fit.findings or last is None:
        for person in readers:
            tell(ledger, person, partial(_news, cohort, fit, in_the_way))
    if fit.improves and replaceable:
        version = publishing.store_version(ledger, listing.id, fit.exam, cohort.form.version.media)
        record.proposed = version.id
        for person in readers:
            publishing.propose(ledger, listing, version, to=person)
    ledger.put(record)


def _news(cohort: Cohort, fit: Calibration, in_the_way: str | None, voice: Voice) -> Message:
    language, form = voice.language, cohort.form
    items = form.in_language(language).items
    findings = [
        lines(
            f"⚠ {finding_text(voice, form, one)}", quoted(clipped(items[form.positions[one.item]].text, 120))
        )
        for one in fit.findings[:_MOST_FINDINGS]
    ]
    unshown = len(fit.findings) - len(findings)
    shorter = None
    if (found := fit.evidence.agreement) and fit.improves:
        values = {"questions": fit.evidence.mean_questions, "items": len(items), "agreement": found.observed}
        shorter = voice.say("results.shorter", **values)
    ending = "in_the_way" if in_the_way else "proposing" if fit.improves else "no_better"
    text = paragraphs(
        voice.say("results.studied", title=cohort.title(language), count=fit.people),
        shorter,
        lines(*findings) or voice.say("results.nothing_broken"),
        voice.say("results.more_findings", count=unshown) if unshown else None,
        voice.say(f"results.{ending}"),
        voice.say("results.stays_long") if ending == "proposing" and stop_rule(fit.exam) != "short" else None,
    )
    overrule = (
        voice.button("results.replace_draft", "improve", cohort.listing.id, in_the_way)
        if in_the_way
        else None
    )
    return message(text, [overrule, voice.button("results.to_test", "test", cohort.listing.id)])
