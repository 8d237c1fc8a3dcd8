"""A class: its tests, its link, its students and its instructors."""

from bot.conversation.access import instructor, link, own_class
from bot.conversation.events import Upload
from bot.conversation.instructor.descriptions import state_of
from bot.conversation.instructor.home import home
from bot.conversation.instructor.pasting import collect_paste
from bot.conversation.instructor.widgets import back, confirms_deletion, paged, typed_title
from bot.conversation.ledger import Stale
from bot.conversation.removal import leave_class, remove_class
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import bold, button, clipped, lines, paragraphs
from bot.records.listings import Listing
from bot.records.people import Class, Roster, Session

routes = Routes()

_LIGHTS = {"open": "🟢", "overdue": "🟡", "closed": "⚪"}


@routes.on("tap", "new-class")
def ask_class_name(turn: Turn) -> None:
    instructor(turn, turn.person)
    turn.expect("class-name")
    turn.show(turn.say("teach.ask_class_name"), [back(turn, "teach")])


@routes.on("text", "class-name")
def create_class(turn: Turn, text: str) -> None:
    record = instructor(turn, turn.person)
    if name := typed_title(turn, text):
        created = Class(id=turn.new_id(16), name=name, instructors=[turn.person])
        record.classes.append(created.id)
        turn.put(created)
        turn.put(record)
        show_class(turn, created.id)


@routes.on("tap", "class")
def show_class(turn: Turn, class_id: str) -> None:
    class_page(turn, class_id, 0)


@routes.on("tap", "class-page")
def class_page(turn: Turn, class_id: str, skip: int) -> None:
    shown = own_class(turn, turn.person, class_id)
    tests = [
        button(f"{_LIGHTS[state_of(turn, listing)]} {clipped(listing.title, 56)}", "test", listing.id)
        for listing in turn.get_all(Listing, reversed(shown.tests))
    ]
    turn.show(
        paragraphs(
            lines(bold(shown.name), turn.say("teach.class_link", link=link(turn, f"c_{class_id}"))),
            None if tests else turn.say("teach.no_tests"),
        ),
        [
            *paged(tests, skip, "class-page", class_id),
            [
                turn.button("teach.add_test", "add-test", class_id),
                turn.button("teach.add_essay", "add-essay", class_id, ""),
            ],
            [turn.button("teach.qr", "qr", class_id), turn.button("teach.students", "students", class_id)],
            [turn.button("teach.more", "class-more", class_id), back(turn, "teach")],
        ],
    )


@routes.on("tap", "class-more")
def show_class_settings(turn: Turn, class_id: str) -> None:
    shown = own_class(turn, turn.person, class_id)
    names = ", ".join(session.name or session.id for session in turn.get_all(Session, shown.instructors))
    roster = turn.get(Roster, class_id)
    turn.show(
        lines(
            bold(shown.name),
            turn.say("teach.instructors", names=names),
            turn.say("teach.roster_size", count=len(roster.entries))
            if roster
            else turn.say("teach.no_roster"),
        ),
        [
            [
                turn.button("teach.roster", "roster", class_id),
                turn.button("teach.rename", "rename-class", class_id),
            ],
            turn.button("teach.add_co", "invite-co", class_id),
            turn.button("teach.leave", "leave", class_id) if len(shown.instructors) > 1 else None,
            [turn.button("teach.delete", "delete-class", class_id), back(turn, "class", class_id)],
        ],
    )


@routes.on("tap", "qr")
def send_qr_code(turn: Turn, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    turn.start_job("class-qr", class_id=class_id)


@routes.on("tap", "students")
def list_students(turn: Turn, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    turn.start_job("list-members", class_id=class_id)


@routes.on("tap", "roster")
def ask_for_roster(turn: Turn, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    turn.expect("roster", class_id)
    remove = turn.button("teach.remove_roster", "no-roster", class_id) if turn.get(Roster, class_id) else None
    turn.show(turn.say("teach.ask_roster"), [remove, back(turn, "class-more", class_id)])


@routes.on("file", "roster")
def receive_roster(turn: Turn, upload: Upload, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    turn.expect("roster", class_id)
    turn.start_job("read-roster", class_id=class_id, file_id=upload.file_id, file_name=upload.name)


@routes.on("text", "roster")
def paste_roster(turn: Turn, text: str, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    collect_paste(turn, text, "read-roster", class_id=class_id)


@routes.on("tap", "no-roster")
def remove_roster(turn: Turn, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    turn.delete(turn.need(Roster, class_id))
    show_class_settings(turn, class_id)


@routes.on("tap", "rename-class")
def ask_new_name(turn: Turn, class_id: str) -> None:
    own_class(turn, turn.person, class_id)
    turn.expect("class-rename", class_id)
    turn.show(turn.say("teach.ask_class_name"), [back(turn, "class-more", class_id)])


@routes.on("text", "class-rename")
def rename_class(turn: Turn, text: str, class_id: str) -> None:
    renamed = own_class(turn, turn.person, class_id)
    if name := typed_title(turn, text):
        renamed.name = name
        turn.put(renamed)
        show_class(turn, class_id)


@routes.on("tap", "leave")
def leave(turn: Turn, class_id: str) -> None:
    left = own_class(turn, turn.person, class_id)
    if len(left.instructors) == 1:
        raise Stale
    leave_class(turn, left, turn.person)
    home(turn)


@routes.on("tap", "delete-class")
def confirm_deleting(turn: Turn, class_id: str) -> None:
    doomed = own_class(turn, turn.person, class_id)
    turn.expect("class-delete", class_id)
    question = turn.say("teach.confirm_delete_class", name=doomed.name, count=len(doomed.tests))
    turn.show(question, [back(turn, "class-more", class_id)])


@routes.on("text", "class-delete")
def delete_class(turn: Turn, text: str, class_id: str) -> None:
    doomed = own_class(turn, turn.person, class_id)
    if confirms_deletion(turn, text):
        remove_class(turn, doomed)
        turn.reply(turn.say("teach.deleted", name=doomed.name), [back(turn, "teach")])
