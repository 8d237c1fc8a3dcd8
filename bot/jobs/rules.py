"""Carrying a changed rule or key to the attempts that already exist."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

from bot.conversation.effects import Job, Message, Notify
from bot.conversation.erasure import expire_at
from bot.conversation.events import Notice
from bot.conversation.forms import load_form
from bot.conversation.health.repeats import schedule
from bot.conversation.ledger import Ledger
from bot.conversation.respondent.beginning import extended
from bot.conversation.respondent.clock import look_again
from bot.conversation.respondent.sitting import rules_for
from bot.conversation.voice import Voice, message, paragraphs, tell
from bot.jobs.batches import batches
from bot.jobs.workshop import Workshop
from bot.records.attempts import Attempt, Standing, attempts_index
from bot.records.listings import Listing, digest
from bot.records.people import Session


async def _batches(workshop: Workshop, test_id: str) -> Iterator[Sequence[str]]:
    return batches([key.partition(":")[2] for key in await workshop.keys(attempts_index(test_id))])


def _earlier_expiry(attempt: Attempt, days: int | None) -> float | None:
    """A shorter time applies to everyone; a longer one would break a promise already made."""
    expires = attempt.started + days * 24 * 3600 if days else inf
    return expires if expires < (attempt.expires or inf) else None


def _extension(rules: Listing, voice: Voice) -> Message:
    text = paragraphs(voice.say("quiz.extended", title=rules.title), voice.due(rules))
    return message(text, [voice.button("results.open", "open", rules.id)])


def _tell_of_extension(ledger: Ledger, listing: Listing, attempts: Sequence[Attempt]) -> None:
    """Those whom the deadline cut short believe that it is over, and no reminder goes to them."""
    cut = {one.id: one for one in attempts if one.cut_short == "deadline"}
    ledger.load(Session.key_of(one.person) for one in cut.values())
    for standing in ledger.get_all(Standing, {Standing.id_for(one.test, one.person) for one in cut.values()}):
        last = cut.get(standing.attempts[-1])
        rules = rules_for(ledger, listing, standing.person)
        if last and extended(ledger, rules, last, ledger.now):
            tell(ledger, standing.person, partial(_extension, rules), bulk=True)


def _apply(test_id: str, rule: str, attempt_ids: Sequence[str], ledger: Ledger) -> None:
    listing = ledger.need(Listing, test_id)
    attempts = ledger.get_all(Attempt, attempt_ids)
    for attempt in attempts:
        if rule == "keep" and (expires := _earlier_expiry(attempt, listing.keep_days)):
            expire_at(ledger, attempt, expires)
            ledger.put(attempt)
        if attempt.finished is None and (listing.deadline or listing.time_limit):
            look_again(ledger, attempt, ledger.now)
    if rule == "deadline":
        _tell_of_extension(ledger, listing, attempts)
    # Scheduling afresh reminds at once everybody who is overdue, which no other rule should do.
    if rule == "repeat" and listing.repeat_days:
        finished = {attempt.id: attempt.finished for attempt in attempts if attempt.finished is not None}
        for standing in ledger.get_all(Standing, {Standing.id_for(test_id, one.person) for one in attempts}):
            if standing.attempts and standing.attempts[-1] in finished:
                schedule(ledger, listing, standing, finished[standing.attempts[-1]])


async def _weigh_keeping(job: Job, workshop: Workshop, days: str) -> None:
    """Find what keeping answers for so many days would erase, and change nothing."""
    test_id, person = job.args["test_id"], job.person
    assert person is not None
    sooner: list[float] = []
    for batch in batches(await workshop.keys(attempts_index(test_id))):
        attempts = map(Attempt.model_validate_json, filter(None, await workshop.read_all(list(batch))))
        sooner += filter(None, (_earlier_expiry(attempt, int(days)) for attempt in attempts))
    at_once = sum(expires <= workshop.clock() for expires in sooner)
    args = {"test_id": test_id, "days": days, "sooner": str(len(sooner)), "at_once": str(at_once)}
    weighed = Notify(person=person, notice=Notice(name="keeping-weighed", args=args))
    await workshop.finish(lambda ledger: ledger.do(weighed))


async def apply_rules(job: Job, workshop: Workshop) -> None:
    if days := job.args.get("proposed_days"):
        await _weigh_keeping(job, workshop, days)
        return
    for batch in await _batches(workshop, job.args["test_id"]):
        await workshop.transact(partial(_apply, job.args["test_id"], job.args["rule"], batch))


def _tell_new_marks(before: Listing, attempt_ids: Sequence[str], ledger: Ledger) -> int:
    listing = ledger.need(Listing, before.id)
    changed = 0
    for attempt in ledger.get_all(Attempt, attempt_ids):
        form = load_form(ledger, attempt.version)
        marks = form.outcomes(listing, attempt)
        if attempt.asking is not None or marks == form.outcomes(before, attempt):
            continue
        changed += 1
        if attempt.marks_told != (told := digest(repr(marks))):
            attempt.marks_told = told
            ledger.put(attempt)
            tell(ledger, attempt.person, partial(_new_marks, listing, attempt), bulk=True)
    return changed


def _new_marks(listing: Listing, attempt: Attempt, voice: Voice) -> Message:
    return message(
        voice.say("edit.re_marked", title=listing.title),
        [voice.button("edit.see_result", "result", attempt.id)],
    )


async def re_mark(job: Job, workshop: Workshop) -> None:
    """Marks are always worked out from the present key, so all that is left to do is to tell people."""
    person, listing = job.person, await workshop.get(Listing, job.args["test_id"])
    assert person is not None
    if listing is None:
        return
    keys_before = {wording: tuple(key) for wording, key in json.loads(job.args["keys_before"]).items()}
    tolerances_before = json.loads(job.args["tolerances_before"])
    before = listing.model_copy(update={"keys": keys_before, "tolerances": tolerances_before})
    changed = 0
    for batch in await _batches(workshop, listing.id):
        changed += await workshop.transact(partial(_tell_new_marks, before, batch))
    # In an anonymous test the count could show what one person answered.
    key = "edit.re_marked_" + ("all" if listing.anonymous else "count" if changed else "none")
    await workshop.finish(
        lambda ledger: tell(ledger, person, lambda voice: message(voice.say(key, count=changed)))
    )
