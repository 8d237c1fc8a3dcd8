"""Asking for a test's file or pasted questions. A job reads them."""

from bot.conversation.access import instructor, instructor_record, own_class, own_test
from bot.conversation.events import Upload
from bot.conversation.grading.sheets import returned_sheet
from bot.conversation.instructor.pasting import collect_paste
from bot.conversation.instructor.widgets import ask_again, back
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import button, clipped
from bot.records.people import Class
from config.limits import MEGABYTE, UPLOAD_BYTES

routes = Routes()

TEMPLATES = ("quiz", "questionnaire")
_MOST_CLASSES_OFFERED = 20


@routes.on("tap", "add-test")
def ask_for_test(turn: Turn, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    turn.expect("test-source", class_id, "")
    templates = [turn.button(f"teach.template_{kind}", "template", kind) for kind in TEMPLATES]
    turn.show(turn.say("teach.ask_test"), [*templates, back(turn, "class", class_id)])


@routes.on("tap", "replace")
def ask_for_replacement(turn: Turn, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    turn.expect("test-source", "", test_id)
    turn.show(turn.say("teach.ask_replacement", title=listing.title), [back(turn, "test", test_id)])


@routes.on("tap", "template")
def send_template(turn: Turn, kind: str) -> None:
    instructor(turn, turn.person)
    if kind not in TEMPLATES:
        raise Stale
    turn.session.awaiting = turn.asked
    turn.start_job("template", kind=kind)


@routes.on("file", "test-source")
def receive_test(turn: Turn, upload: Upload, class_id: str, test_id: str) -> None:
    if upload.media != "document":
        ask_again(turn, turn.say("teach.not_a_document"))
    elif upload.size > UPLOAD_BYTES:
        ask_again(turn, turn.say("teach.file_too_big", most=UPLOAD_BYTES // MEGABYTE))
    else:
        # Still waiting, so that several files can be sent at once, or a mended one after a fault.
        turn.expect("test-source", class_id, test_id)
        turn.start_job(
            "read-test", class_id=class_id, test_id=test_id, file_id=upload.file_id, file_name=upload.name
        )


@routes.on("text", "test-source")
def paste_test(turn: Turn, text: str, class_id: str, test_id: str) -> None:
    collect_paste(turn, text, "read-test", class_id=class_id, test_id=test_id)


def offer_to_import(turn: Turn, upload: Upload) -> bool:
    """An instructor has sent a file unasked. False if it cannot be meant as a test."""
    record = instructor_record(turn, turn.person)
    if record is None or upload.media != "document":
        return False
    if returned_sheet(turn, upload):
        return True
    classes = turn.get_all(Class, reversed(record.classes[-_MOST_CLASSES_OFFERED:]))
    if classes:
        turn.expect("loose-file", upload.model_dump_json())
        choices = [button(clipped(one.name, 60), "import-to", one.id) for one in classes]
        turn.reply(turn.say("teach.which_class", file=upload.name), choices)
    else:
        turn.reply(turn.say("teach.class_first"), [turn.button("teach.new_class", "new-class")])
    return True


@routes.on("tap", "import-to")
def import_to(turn: Turn, class_id: str) -> None:
    chosen = own_class(turn, turn.person, class_id)
    if turn.asked is None or turn.asked.name != "loose-file":
        raise Stale
    turn.show(turn.say("teach.importing", name=chosen.name))
    receive_test(turn, Upload.model_validate_json(turn.asked.args[0]), class_id, "")
