"""The results screens, and the reminder to those who have not finished."""

import asyncio

from bot.conversation.effects import Job, Send
from bot.conversation.ledger import Ledger
from bot.conversation.respondent.beginning import last_attempt, used_up
from bot.conversation.respondent.sitting import rules_for
from bot.conversation.results.requests import ROLLS, can_be_taken
from bot.conversation.voice import Voice, lines, message, paragraphs, voice_of
from bot.jobs.results.delivery import asker_voice, finish_for_asker, reply
from bot.jobs.results.gathering import gather
from bot.jobs.workshop import Workshop
from bot.records.attempts import Attempt, Standing
from bot.records.listings import Listing
from bot.records.people import Session
from bot.reports.screens import owed_a_reminder, roll_call, student_picker, summary


async def show_screen(job: Job, workshop: Workshop) -> None:
    if (cohort := await gather(workshop, job.args["test"])) is None:
        return
    voice = await asker_voice(job, workshop)
    if roll := next((one for one in ROLLS if one == job.args.get("roll")), None):
        screen = await asyncio.to_thread(roll_call, cohort, voice, roll, int(job.args["page"]))
    elif job.args.get("roll") == "pick":
        screen = await asyncio.to_thread(student_picker, cohort, voice, int(job.args["page"]))
    else:
        screen = await asyncio.to_thread(summary, cohort, voice)
    await reply(job, workshop, screen, int(job.args["replaces"]) if job.args["replaces"] else None)


async def send_reminders(job: Job, workshop: Workshop) -> None:
    if (cohort := await gather(workshop, job.args["test"])) is None:
        return
    people = await asyncio.to_thread(owed_a_reminder, cohort)

    def remind_all(ledger: Ledger, instructor: str) -> None:
        listing, voice = ledger.need(Listing, cohort.listing.id), voice_of(ledger, instructor)
        if not can_be_taken(ledger, listing):
            ledger.do(Send(to=instructor, message=message(voice.say("results.remind_closed"))))
            return
        standings = [Standing.key_of(Standing.id_for(listing.id, person)) for person in people]
        ledger.load([*standings, *map(Session.key_of, people)])
        begun = ledger.get_all(Standing, (Standing.id_for(listing.id, person) for person in people))
        ledger.load(Attempt.key_of(one.attempts[-1]) for one in begun if one.attempts)
        sent = sum(_remind(ledger, listing, person, cohort.health) for person in people)
        text = lines(
            voice.say("results.reminded", count=sent),
            voice.say("results.not_reminded", count=len(people) - sent) if sent < len(people) else None,
        )
        # Beside the class's size, any count would say how many have answered.
        ledger.do(
            Send(
                to=instructor,
                message=message(voice.say("results.reminded_unnamed") if cohort.anonymous else text),
            )
        )

    await finish_for_asker(job, workshop, remind_all)


def _locked_out(ledger: Ledger, listing: Listing, standing: Standing) -> bool:
    """Their last attempt ran out of time with nothing answered, so a reminder would lead nowhere."""
    last = last_attempt(ledger, standing)
    over = last is not None and last.cut_short == "time"
    return over and used_up(rules_for(ledger, listing, standing.person), standing)


def _remind(ledger: Ledger, listing: Listing, person: str, health: bool) -> bool:
    session, standing_id = ledger.get(Session, person), Standing.id_for(listing.id, person)
    standing = ledger.get(Standing, standing_id)
    if session is None or session.erasing or (standing and not standing.reminders):
        return False
    if standing and _locked_out(ledger, listing, standing):
        return False
    if standing is None:
        # Somebody who never began needs these two, or "stop" would find no reminders to stop.
        ledger.put(Standing(id=standing_id, test=listing.id, person=person))
        session.tests.insert(0, listing.id)
        ledger.put(session)
    voice = Voice(session.language)
    if health:
        # It may show on a lock screen, so it names neither the check nor the class.
        text = voice.say("results.reminder_discreet")
    else:
        due = voice.due(rules_for(ledger, listing, person))
        text = paragraphs(voice.say("results.reminder", title=listing.title), due)
    buttons = [
        voice.button("results.open", "open", listing.id),
        voice.button("health.stop", "stop", listing.id),
    ]
    ledger.do(Send(to=person, message=message(text, buttons), bulk=True))
    return True
