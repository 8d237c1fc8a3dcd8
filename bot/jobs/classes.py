"""What an instructor asks to see of a class and its staff."""

from collections.abc import Sequence
from io import BytesIO

import segno

from bot.conversation.access import link, own_class
from bot.conversation.effects import Job, Message
from bot.conversation.ledger import Ledger
from bot.conversation.ranges import by_ranges
from bot.conversation.results.roster import match_labels
from bot.conversation.voice import Voice, bold, button, clipped, lines, message, paragraphs, tell
from bot.jobs.files import send_file
from bot.jobs.results.gathering import sessions_of
from bot.jobs.workshop import Workshop
from bot.records.people import INVITED, Class, Instructor, Member, Roster, RosterEntry, Session, members_index

_MOST_BUTTONS = 90


async def send_qr_code(job: Job, workshop: Workshop) -> None:
    person = job.person
    assert person is not None

    def conclude(ledger: Ledger) -> None:
        shown = own_class(ledger, person, job.args["class_id"])
        address, picture = link(ledger, f"c_{shown.id}"), BytesIO()
        segno.make_qr(address, error="m").save(picture, kind="png", scale=20)
        caption = lines(bold(shown.name), address)
        send_file(ledger, person, "class.png", picture.getvalue(), caption)

    await workshop.finish(conclude)


def _member_list(voice: Voice, shown: Class, labels: Sequence[str], roster: Sequence[RosterEntry]) -> Message:
    matches = match_labels(labels, roster)
    rows = []
    for label, match in zip(labels, matches, strict=True):
        off_roster = voice.plain("teach.off_roster") if roster and len(match.entries) != 1 else ""
        rows.append(f"{label} {voice.plain('teach.twice') if match.duplicates else off_roster}".strip())
    present = {match.entries[0] for match in matches if len(match.entries) == 1}
    absent = [entry.label for position, entry in enumerate(roster) if position not in present]
    return message(
        paragraphs(
            lines(voice.say("teach.members", name=shown.name, count=len(labels)), *rows),
            lines(voice.say("teach.not_joined", count=len(absent)), *absent) if absent else None,
        ),
        [
            voice.button("teach.expel", "pick-member", shown.id, 0) if labels else None,
            voice.button("teach.back", "class", shown.id),
        ],
    )


async def list_members(job: Job, workshop: Workshop) -> None:
    person, class_id = job.person, job.args["class_id"]
    assert person is not None
    # Those who gave no name came for an anonymous test, and even their number is kept back.
    members = await workshop.records(Member, members_index(class_id))
    labels = sorted(member.label for member in members if member.label)
    roster = await workshop.get(Roster, class_id)

    def conclude(ledger: Ledger) -> None:
        shown = own_class(ledger, person, class_id)
        tell(
            ledger, person, lambda voice: _member_list(voice, shown, labels, roster.entries if roster else ())
        )

    await workshop.finish(conclude)


async def pick_member(job: Job, workshop: Workshop) -> None:
    person, class_id, opened = job.person, job.args["class_id"], int(job.args["opened"])
    assert person is not None
    members = [one for one in await workshop.records(Member, members_index(class_id)) if one.label]
    # Two accounts may have given the same name.
    accounts = {one.id: one.name for one in await sessions_of(workshop, {one.person for one in members})}
    people = [
        button(
            f"{clipped(one.label, 30)} ({clipped(accounts.get(one.person) or '—', 20)})",
            "member",
            class_id,
            one.person,
        )
        for one in sorted(members, key=lambda one: one.label)
    ]

    def compose(voice: Voice) -> Message:
        above = ("pick-member", class_id, "0") if opened else ("class", class_id)
        choices = by_ranges(people, opened, "pick-member", class_id)
        return message(voice.say("teach.expel_whom"), [*choices, voice.button("teach.back", *above)])

    def conclude(ledger: Ledger) -> None:
        own_class(ledger, person, class_id)
        tell(ledger, person, compose)

    await workshop.finish(conclude)


async def list_instructors(job: Job, workshop: Workshop) -> None:
    person = job.person
    assert person is not None
    invited = [record.id for record in await workshop.records(Instructor, INVITED)]

    def conclude(ledger: Ledger) -> None:
        sessions = ledger.get_all(Session, invited[:_MOST_BUTTONS])
        tell(
            ledger,
            person,
            lambda voice: message(
                voice.say("teach.staff_list", count=len(invited)),
                [
                    voice.button("teach.invite", "invite"),
                    *(
                        voice.button("teach.dismiss", "dismiss", one.id, name=clipped(one.name or one.id, 40))
                        for one in sessions
                    ),
                    voice.button("teach.back", "teach"),
                ],
            ),
        )

    await workshop.finish(conclude)
