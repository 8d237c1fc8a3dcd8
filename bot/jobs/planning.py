"""Solving a version of a test, away from the chat."""

import asyncio

from bot.conversation.effects import Job
from bot.conversation.instructor.descriptions import overview
from bot.conversation.instructor.proposals import offer
from bot.conversation.ledger import Ledger
from bot.conversation.voice import message, tell
from bot.jobs.workshop import Workshop
from bot.records.base import exam_index
from bot.records.listings import Forecast, Listing, Version, plan_key
from config.modelling import stop_rule
from config.planning import needs_plan, plan_exam
from engine.solution import Solution


def _keep(ledger: Ledger, version: Version, solution: Solution) -> None:
    if needs_plan(version.exam) and ledger.read(plan_key(version.id)) is None:
        ledger.write(plan_key(version.id), solution.plan.to_bytes(), {exam_index(version.test): 0})
    forecast = Forecast(
        id=version.id,
        test=version.test,
        questions=solution.expected_questions,
        error=solution.expected_error,
        missed=solution.missed,
        false_alarms=solution.false_alarms,
    )
    ledger.put(forecast)


def _announce(ledger: Ledger, person: str, listing: Listing, version: Version) -> None:
    if listing.proposed == version.id:
        tell(ledger, person, lambda voice: offer(ledger, voice, listing, version))
    elif listing.version == version.id:
        tell(
            ledger,
            person,
            lambda voice: message(
                overview(ledger, voice, version), [voice.button("teach.to_test", "test", listing.id)]
            ),
        )


async def plan(job: Job, workshop: Workshop) -> None:
    version = await workshop.get(Version, job.args["version"])
    listing = await workshop.get(Listing, version.test) if version else None
    if version is None or listing is None:
        return
    # A version replaced while it waited still serves the attempts begun with it, one step ahead.
    wanted = version.id in (listing.version, listing.proposed) and bool(version.exam.items)
    solution = None
    if wanted and stop_rule(version.exam) != "full" and await workshop.get(Forecast, version.id) is None:
        solution = await asyncio.to_thread(plan_exam, version.exam)

    def conclude(ledger: Ledger) -> None:
        if listing := ledger.get(Listing, version.test):
            if solution:
                _keep(ledger, version, solution)
            if job.person:
                _announce(ledger, job.person, listing, version)

    await workshop.finish(conclude)
