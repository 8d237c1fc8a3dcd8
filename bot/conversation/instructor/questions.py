"""Going through a test's questions: correcting a key, accepting a spelling, adding a picture."""

import re
from string import ascii_uppercase

from markupsafe import Markup

from bot.conversation.access import own_test
from bot.conversation.events import Upload
from bot.conversation.forms import load_form
from bot.conversation.instructor.authoring import revised
from bot.conversation.instructor.descriptions import keyed_question
from bot.conversation.instructor.proposals import publish
from bot.conversation.instructor.widgets import ask_again, back, paged, typed_count
from bot.conversation.ledger import Stale
from bot.conversation.routes import Routes, pick
from bot.conversation.turn import Turn
from bot.conversation.voice import button, clipped, in_rows, paragraphs
from bot.records.listings import Listing, wording
from config.exam import Item
from config.marking import understand
from config.revising import with_item
from config.text import parse_number

routes = Routes()

_MARGIN = re.compile(r"(.+)(?:±|\+/?-)([^%％]+)")
_BETWEEN_ANSWERS = {"text": re.compile(r"[|｜\n]| / "), "number": re.compile(r"[|｜\n]")}


def _mark(item: Item) -> str:
    """Ties a button to one wording, in case the test is replaced before it is tapped."""
    return wording(item)[:8]


def own_item(turn: Turn, test_id: str, position: int, mark: str | None = None) -> tuple[Listing, Item]:
    listing = own_test(turn, turn.person, test_id)
    form = load_form(turn, listing.version)
    item = form.keyed_item(listing, pick(form.exam.items, position).id)
    if mark not in (None, _mark(item)):
        raise Stale
    return listing, item


@routes.on("tap", "questions")
def list_questions(turn: Turn, test_id: str, skip: int) -> None:
    items = load_form(turn, own_test(turn, turn.person, test_id).version).exam.items
    buttons = [
        button(f"{position + 1}. {clipped(' '.join(item.text.split()), 40)}", "question", test_id, position)
        for position, item in enumerate(items)
    ]
    turn.expect("question-number", test_id, len(items))
    turn.show(
        turn.say("edit.pick_question"),
        [*paged(buttons, skip, "questions", test_id), back(turn, "edit", test_id)],
    )


@routes.on("text", "question-number")
def type_question_number(turn: Turn, text: str, test_id: str, count: int) -> None:
    if number := typed_count(turn, text, count):
        show_question(turn, test_id, number - 1)


@routes.on("tap", "question")
def show_question(turn: Turn, test_id: str, position: int) -> None:
    _present(turn, test_id, position)


def _present(turn: Turn, test_id: str, position: int, lead: Markup | None = None) -> None:
    _, item = own_item(turn, test_id, position)
    here = (test_id, position, _mark(item))
    turn.show(
        paragraphs(lead, keyed_question(turn.voice, item, position + 1)),
        [
            turn.button("edit.correct_key", "key", *here, "set")
            if item.kind not in ("rating", "oral")
            else None,
            turn.button("edit.accept_too", "key", *here, "add")
            if item.kind in ("single", "text", "number")
            else None,
            turn.button("edit.attach", "attach", *here),
            back(turn, "questions", test_id, position - position % 20),
        ],
    )


@routes.on("tap", "key")
def ask_key(turn: Turn, test_id: str, position: int, mark: str, how: str) -> None:
    _, item = own_item(turn, test_id, position, mark)
    if item.kind in ("rating", "oral") or how not in ("set", "add"):
        raise Stale
    here = (test_id, position, mark, how)
    turn.expect("key", *here)
    letters = [
        button(ascii_uppercase[choice], "set-key", *here, choice) for choice in range(len(item.choices))
    ]
    question = (
        "edit.ask_letters" if item.kind == "multiple" else "edit.ask_choice" if letters else "edit.ask_typed"
    )
    turn.show(
        paragraphs(keyed_question(turn.voice, item, position + 1), turn.say(question)),
        [
            *(in_rows(letters, 5) if item.kind != "multiple" else ()),
            back(turn, "question", test_id, position),
        ],
    )


@routes.on("tap", "set-key")
def choose_key(turn: Turn, test_id: str, position: int, mark: str, how: str, choice: int) -> None:
    listing, item = own_item(turn, test_id, position, mark)
    _correct(turn, listing, item, position, how, (pick(item.choices, choice),), item.tolerance)


def _typed_key(item: Item, text: str) -> tuple[tuple[str, ...], float] | None:
    """The right answers and the tolerance, typed as a sheet or the question's screen writes them."""
    if item.choices:
        response = understand(item, text)
        return (
            (tuple(item.choices[choice] for choice in response.chosen), item.tolerance) if response else None
        )
    tolerance: float | None = item.tolerance
    if item.kind == "number" and (margin := _MARGIN.fullmatch(text)):
        text, tolerance = margin[1], parse_number(margin[2])
    answers = tuple(filter(None, map(str.strip, _BETWEEN_ANSWERS[item.kind].split(text))))
    if tolerance is None or tolerance < 0 or not answers or not all(understand(item, one) for one in answers):
        return None
    return answers, tolerance


@routes.on("text", "key")
def type_key(turn: Turn, text: str, test_id: str, position: int, mark: str, how: str) -> None:
    listing, item = own_item(turn, test_id, position, mark)
    if changes := _typed_key(item, text):
        _correct(turn, listing, item, position, how, *changes)
    else:
        ask_again(turn, turn.say("edit.bad_key"))


def _correct(
    turn: Turn, listing: Listing, item: Item, position: int, how: str, key: tuple[str, ...], tolerance: float
) -> None:
    correct = tuple(dict.fromkeys((*item.correct, *key) if how == "add" else key))
    items = with_item(load_form(turn, listing.version).exam, position, correct=correct, tolerance=tolerance)
    publish(turn, listing, revised(turn, listing, items=items))
    _present(turn, listing.id, position, turn.say("edit.key_saved"))


@routes.on("tap", "attach")
def ask_media(turn: Turn, test_id: str, position: int, mark: str) -> None:
    own_item(turn, test_id, position, mark)
    turn.expect("media", test_id, position, mark)
    turn.show(turn.say("edit.ask_media"), [back(turn, "question", test_id, position)])


@routes.on("file", "media")
def receive_media(turn: Turn, upload: Upload, test_id: str, position: int, mark: str) -> None:
    _, item = own_item(turn, test_id, position, mark)
    name = upload.name or {"photo": "picture.jpg", "audio": "audio.mp3"}.get(upload.media, "")
    turn.session.awaiting = turn.asked
    turn.start_job("attach-media", test_id=test_id, item=item.id, file_id=upload.file_id, file_name=name)
