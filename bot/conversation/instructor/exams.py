"""A test's own screen: trying it, opening it, closing it, deleting it."""

from markupsafe import Markup

from bot.conversation.access import link, own_test
from bot.conversation.effects import Job
from bot.conversation.forms import load_form
from bot.conversation.instructor.descriptions import overview, rule_list, state_of
from bot.conversation.instructor.widgets import back, confirms_deletion
from bot.conversation.ledger import Stale
from bot.conversation.removal import remove_test
from bot.conversation.respondent.beginning import begin, introduction
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import lines, paragraphs
from bot.records.listings import Forecast, Listing
from config.modelling import stop_rule

routes = Routes()


def present_test(turn: Turn, listing: Listing, lead: Markup | None = None) -> None:
    version = load_form(turn, listing.version).version
    exam, here = version.exam, listing.id
    address = link(turn, f"t_{here}" if listing.class_id else here)
    state = turn.say(f"teach.is_{state_of(turn, listing)}", link=address)
    switch = turn.button(
        "teach.close" if listing.open else "teach.open", "set-open", here, int(not listing.open)
    )
    turn.show(
        paragraphs(
            lead,
            overview(turn, turn.voice, version),
            lines(state, rule_list(turn, turn.voice, listing, exam)),
        ),
        [
            turn.button("teach.see_proposal", "proposal", here) if listing.proposed else None,
            [switch, turn.button("teach.trial", "trial", here, listing.version)],
            [
                turn.button("teach.results", "results", here),
                *([turn.button("teach.essays", "grading", here)] if exam.prompts else []),
            ],
            [turn.button("teach.rules", "rules", here), turn.button("teach.edit", "edit", here)],
            back(turn, "class", listing.class_id) if listing.class_id else back(turn, "served", 0),
        ],
    )


@routes.on("tap", "test")
def show_test(turn: Turn, test_id: str) -> None:
    present_test(turn, own_test(turn, turn.person, test_id))


@routes.on("tap", "edit")
def show_edits(turn: Turn, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    exam = load_form(turn, listing.version).exam
    about_items = [
        turn.button("teach.questions", "questions", test_id, 0),
        turn.button("teach.levels", "levels", test_id),
        turn.button("teach.length", "length", test_id),
    ]
    in_class = listing.class_id is not None
    turn.show(
        turn.say("teach.edit_what" if in_class else "teach.edit_served", title=listing.title),
        [
            about_items if exam.items else None,
            [
                turn.button("teach.rename", "retitle", test_id),
                turn.button("teach.replace", "replace", test_id),
            ],
            turn.button("teach.retype", "add-essay", listing.class_id, test_id)
            if listing.class_id and not exam.items
            else None,
            [
                *([turn.button("teach.delete", "delete-test", test_id)] if in_class else []),
                back(turn, "test", test_id),
            ],
        ],
    )


@routes.on("tap", "set-open")
def set_open(turn: Turn, test_id: str, wanted: int) -> None:
    listing = own_test(turn, turn.person, test_id)
    exam = load_form(turn, listing.version).exam
    if wanted and listing.wants_contact and listing.contact is None:
        choose = turn.button("rules.contact", "contact", test_id)
        turn.show(turn.say("teach.needs_contact"), [choose, back(turn, "test", test_id)])
    elif (
        wanted and exam.health and stop_rule(exam) == "short" and turn.get(Forecast, listing.version) is None
    ):
        turn.toast("teach.needs_forecast")
    else:
        if wanted and not listing.open and listing.deadline:
            # It may have been extended while the test was closed.
            turn.do(Job(name="apply-rules", args={"test_id": test_id, "rule": "deadline"}, lane="long"))
        listing.open = bool(wanted)
        turn.put(listing)
        present_test(turn, listing)


@routes.on("tap", "trial")
def trial_run(turn: Turn, test_id: str, version_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    if version_id not in (listing.version, listing.proposed):
        raise Stale
    exam = load_form(turn, version_id).in_language(turn.language)
    turn.reply(paragraphs(turn.say("teach.trial_begins"), introduction(turn, listing, exam)))
    begin(turn, listing, version_id, None, None)


@routes.on("tap", "delete-test")
def confirm_deleting(turn: Turn, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    if listing.class_id is None:
        raise Stale
    turn.expect("test-delete", test_id)
    turn.show(turn.say("teach.confirm_delete_test", title=listing.title), [back(turn, "test", test_id)])


@routes.on("text", "test-delete")
def delete_test(turn: Turn, text: str, test_id: str) -> None:
    listing = own_test(turn, turn.person, test_id)
    if confirms_deletion(turn, text):
        remove_test(turn, listing)
        turn.reply(
            turn.say("teach.deleted", name=listing.title), [back(turn, "class", listing.class_id or "")]
        )
