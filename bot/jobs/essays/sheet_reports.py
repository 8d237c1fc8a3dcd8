"""Telling an instructor what became of a sheet that they sent."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from bot.conversation.effects import Send
from bot.conversation.instructor.authoring import fault_list, overflows
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Voice, message, paragraphs, voice_of
from bot.jobs.essays.common import managed_desk
from bot.jobs.files import send_file
from config.errors import Fault


def report_sheet(
    ledger: Ledger,
    person: str,
    scorer_id: str,
    summary: Callable[[Voice], Markup],
    faults: Sequence[Fault],
    again: str,
) -> None:
    """What a message has no room for goes in a file. `again` is the route that asks for a mended sheet."""
    if (desk := managed_desk(ledger, person, scorer_id)) is None:
        return
    voice = voice_of(ledger, person)
    ordered = sorted(faults, key=lambda one: (one.source, one.row or 0))
    text = paragraphs(summary(voice), fault_list(voice, "grading.sheet_look", ordered))
    rows = [
        voice.button("grading.send_mended", again, scorer_id) if faults else None,
        voice.button("grading.to_essays", "grading", desk.listing.id),
    ]
    ledger.do(Send(to=person, message=message(text, rows)))
    if overflows(faults):
        described = "\n".join(one.describe(voice.language) for one in ordered)
        send_file(
            ledger, person, "faults.txt", described.encode("utf-8-sig"), Markup(), test_id=desk.listing.id
        )
