"""Reads a test's cohort from the store."""

import asyncio
from functools import cache, partial

from pydantic_core import from_json

from bot.conversation.ledger import Ledger
from bot.jobs.workshop import Workshop
from bot.records.attempts import Answer, Attempt, Standing, attempts_index
from bot.records.essays import Essay, essays_index
from bot.records.listings import Listing, Version
from bot.records.people import Class, Member, Roster, Session, members_index
from bot.records.results import Disclosure, Overview
from bot.reports.cohort import BulkForm, Cohort
from bot.reports.disclosure import disclose
from config.exam import Response


def _parsed(values: list[bytes | None]) -> list[Attempt]:
    """Like answers become one object, without its time: a large class would else fill the memory."""

    @cache
    def answer(item: str, typed: str | None, *chosen: int) -> Answer:
        return Answer(item=item, response=Response(chosen=chosen, typed=typed), at=0)

    attempts = []
    for fields in map(from_json, filter(None, values)):
        fields["answers"] = [
            answer(one["item"], (given := one["response"])["typed"], *given["chosen"])
            for one in fields["answers"]
        ]
        attempts.append(Attempt.model_validate(fields))
    return attempts


async def forms_of(workshop: Workshop, versions: list[str]) -> dict[str, BulkForm] | None:
    """None if the test is being deleted."""
    found = [await workshop.get(Version, version) for version in dict.fromkeys(versions)]
    forms = {version.id: BulkForm(version) for version in found if version}
    return forms if len(forms) == len(found) else None


async def gather_attempts(workshop: Workshop, test_id: str) -> Cohort | None:
    """The answers alone. None if the test is gone."""
    if (listing := await workshop.get(Listing, test_id)) is None:
        return None
    now = workshop.clock()
    values = await workshop.read_all(await workshop.keys(attempts_index(test_id)))
    attempts = await asyncio.to_thread(_parsed, values)
    earlier = [attempt.version for attempt in attempts if attempt.version != listing.version]
    forms = await forms_of(workshop, [*earlier, listing.version])
    return Cohort(listing, forms, attempts, now) if forms else None


async def gather(workshop: Workshop, test_id: str) -> Cohort | None:
    """The answers with their essays and people, but nothing disclosed."""
    if (cohort := await gather_attempts(workshop, test_id)) is None:
        return None
    cohort.essays = {essay.id: essay for essay in await workshop.records(Essay, essays_index(test_id))}
    if (overview := await workshop.get(Overview, test_id)) and not cohort.health:
        cohort.counting = overview.counting
    if (class_id := cohort.listing.class_id) and (group := await workshop.get(Class, class_id)):
        roster = await workshop.get(Roster, class_id)
        cohort.class_name, cohort.roster = group.name, roster.entries if roster else []
        cohort.members = await workshop.records(Member, members_index(class_id))

    attempted = {attempt.person for attempt in cohort.attempts}
    joined = {member.person for member in cohort.members}
    keys = [Standing.key_of(Standing.id_for(test_id, person)) for person in joined - attempted]
    standings = map(Standing.model_validate_json, filter(None, await workshop.read_all(keys)))
    cohort.standings = {standing.person: standing for standing in standings}
    sessions = await sessions_of(workshop, attempted | joined)
    cohort.people = {session.id for session in sessions if not session.erasing}
    if not cohort.anonymous:
        cohort.names = {session.id: session.name for session in sessions}
    if leaving := {session.id for session in sessions if session.erasing}:
        cohort.attempts = [attempt for attempt in cohort.attempts if attempt.person not in leaving]
        cohort.members = [member for member in cohort.members if member.person not in leaving]
    return cohort


async def sessions_of(workshop: Workshop, people: set[str]) -> list[Session]:
    values = await workshop.read_all([Session.key_of(person) for person in people])
    return [Session.model_validate_json(value) for value in values if value]


async def gather_to_show(workshop: Workshop, test_id: str, *, exporting: bool = False) -> Cohort | None:
    """Like `gather`; and of a guarded test, what can be disclosed now is, for good.

    A named health check's export has every row, so it discloses nothing.
    """
    while True:
        # Read before the attempts, so that one missing from them has been erased and is not merely newer.
        before = await workshop.get(Disclosure, test_id)
        cohort = await gather(workshop, test_id)
        if cohort is None or not (cohort.anonymous if exporting else cohort.guarded):
            return cohort
        cohort.pooled = True
        after = await asyncio.to_thread(disclose, cohort, before or Disclosure(id=test_id))
        if await workshop.transact(partial(_store_disclosure, before, after)):
            return cohort


def _store_disclosure(before: Disclosure | None, after: Disclosure, ledger: Ledger) -> bool:
    if ledger.get(Listing, after.id) is None or ledger.get(Disclosure, after.id) != before:
        return False
    if after != before:
        ledger.put(after)
    return True
