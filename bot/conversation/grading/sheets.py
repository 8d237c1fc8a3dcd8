"""Essays by spreadsheet: out to be graded, back with grades, and in from elsewhere."""

import re

from bot.conversation.access import instructor_record
from bot.conversation.events import Upload
from bot.conversation.grading.desk import desks, own_desk
from bot.conversation.grading.progress import prompt_name
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import clipped
from bot.records.scorers import Scorer
from config.limits import MEGABYTE, UPLOAD_BYTES

routes = Routes()

_SHEET_NAME = re.compile(r"grades[-_ ]([0-9a-f]{12})")


def sheet_name(scorer_id: str) -> str:
    """By this name the sheet is known when it comes back, whatever the bot was last asked."""
    return f"grades-{scorer_id}.xlsx"


@routes.on("tap", "essay-sheets")
def show_options(turn: Turn, scorer_id: str) -> None:
    desk = own_desk(turn, turn.person, scorer_id)
    found, rows = desks(turn, desk.listing), []
    if any(one.pile.stages for one in found):
        rows += [
            turn.button("grading.download", "essay-download", desk.id),
            turn.button("grading.send_back", "essay-return", desk.id),
        ]
    for one in found:
        name = prompt_name(turn.voice, one)
        if one.number:
            rows.append(turn.button("grading.import", "essay-import", one.id, prompt=name))
        if one.pile.imported:
            rows.append(turn.button("grading.unimport", "essay-unimport", one.id, prompt=name))
    turn.show(
        turn.say("grading.sheets_intro"), [*rows, turn.button("teach.back", "grading", desk.listing.id)]
    )


@routes.on("tap", "essay-download")
def download(turn: Turn, scorer_id: str) -> None:
    own_desk(turn, turn.person, scorer_id)
    turn.expect("grade-sheet", scorer_id)
    turn.start_job("send-grade-sheet", scorer=scorer_id)


@routes.on("tap", "essay-return")
def ask_for_grades(turn: Turn, scorer_id: str) -> None:
    own_desk(turn, turn.person, scorer_id)
    turn.expect("grade-sheet", scorer_id)
    turn.reply(turn.say("grading.send_grades"))


@routes.on("tap", "essay-import")
def ask_for_essays(turn: Turn, scorer_id: str) -> None:
    prompt = own_desk(turn, turn.person, scorer_id).scorer.prompt
    turn.expect("essay-sheet", scorer_id)
    low, high = prompt.scale
    turn.reply(turn.say("grading.send_essays", prompt=clipped(prompt.text, 300), low=low, high=high))


def _take(turn: Turn, upload: Upload, scorer_id: str, job: str) -> None:
    own_desk(turn, turn.person, scorer_id)
    if upload.media != "document":
        turn.session.awaiting = turn.asked
        turn.reply(turn.say("grading.not_a_sheet"))
    elif upload.size > UPLOAD_BYTES:
        turn.session.awaiting = turn.asked
        turn.reply(turn.say("runtime.file_too_large", megabytes=UPLOAD_BYTES // MEGABYTE))
    else:
        turn.start_job(job, scorer=scorer_id, file=upload.file_id, filename=upload.name)
        turn.reply(turn.say("grading.reading"))


def returned_sheet(turn: Turn, upload: Upload) -> bool:
    """Take the upload if its name is that of a sheet that we sent to be filled in."""
    named = _SHEET_NAME.search(upload.name)
    if not (named and instructor_record(turn, turn.person) and turn.get(Scorer, named[1])):
        return False
    _take(turn, upload, named[1], "read-grade-sheet")
    return True


@routes.on("file", "grade")
def sheet_while_grading(
    turn: Turn, upload: Upload, _scorer: str, _essay: str, _queue: str, _ticket: int
) -> None:
    if not returned_sheet(turn, upload):
        turn.session.awaiting = turn.asked
        turn.reply(turn.say("basics.want_text"))


@routes.on("file", "grade-sheet")
def take_grades(turn: Turn, upload: Upload, scorer_id: str) -> None:
    if not returned_sheet(turn, upload):
        _take(turn, upload, scorer_id, "read-grade-sheet")


@routes.on("file", "essay-sheet")
def take_essays(turn: Turn, upload: Upload, scorer_id: str) -> None:
    if not returned_sheet(turn, upload):
        _take(turn, upload, scorer_id, "import-essays")


@routes.on("tap", "essay-unimport")
def ask_before_removing(turn: Turn, scorer_id: str) -> None:
    count = own_desk(turn, turn.person, scorer_id).pile.imported
    turn.show(
        turn.say("grading.unimport_sure", count=count),
        [
            turn.button("grading.unimport_now", "essay-unimport-now", scorer_id, count),
            turn.button("teach.back", "essay-sheets", scorer_id),
        ],
    )


@routes.on("tap", "essay-unimport-now")
def remove_imported(turn: Turn, scorer_id: str, count: int) -> None:
    # A button left from another day must not delete what has been imported since.
    if not count or own_desk(turn, turn.person, scorer_id).pile.imported != count:
        raise Stale
    turn.start_job("remove-imported", scorer=scorer_id)
    turn.show(turn.say("grading.removing"))
