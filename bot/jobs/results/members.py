"""Checks the name or number that a student has just given."""

import asyncio

from bot.conversation.access import instructor_record
from bot.conversation.effects import Job, Send
from bot.conversation.ledger import Ledger
from bot.conversation.results.roster import match_labels
from bot.conversation.voice import message, tell, voice_of
from bot.jobs.workshop import Workshop
from bot.records.people import Class, Member, Roster, Session, members_index


async def check_member(job: Job, workshop: Workshop) -> None:
    if (member := await workshop.get(Member, job.args["member"])) is None:
        return
    members = await workshop.records(Member, members_index(member.class_id))
    others = [one for one in members if one.label and one.id != member.id]
    roster = await workshop.get(Roster, member.class_id)
    entries = roster.entries if roster else []
    *_, match = await asyncio.to_thread(match_labels, [one.label for one in (*others, member)], entries)
    alike = [others[position].person for position in match.duplicates]

    def warn(ledger: Ledger) -> None:
        group = ledger.get(Class, member.class_id)
        if group is None or ledger.get(Member, member.id) != member:
            return
        values = {"name": group.name, "label": member.label}
        if alike:
            tell(ledger, member.person, lambda voice: message(voice.say("joining.duplicate", **values)))
            _tell_instructors(ledger, group, member, alike)
        elif entries and len(match.entries) != 1:
            key = "results.ambiguous_label" if match.entries else "joining.not_on_roster"
            tell(ledger, member.person, lambda voice: message(voice.say(key, **values)))

    await workshop.finish(warn)


def _tell_instructors(ledger: Ledger, group: Class, member: Member, alike: list[str]) -> None:
    names = [session.name or "—" for session in ledger.get_all(Session, [*alike, member.person])]
    values = {
        "name": group.name,
        "label": member.label,
        "count": len(names),
        "people": ", ".join(names[-10:]),
    }
    for instructor in group.instructors:
        if instructor_record(ledger, instructor):
            text = voice_of(ledger, instructor).say("joining.duplicate_for_instructor", **values)
            ledger.do(Send(to=instructor, message=message(text), bulk=True, about=member.person))
