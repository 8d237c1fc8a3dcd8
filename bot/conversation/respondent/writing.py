"""Writing an essay in as many messages as one likes, and submitting it."""

from markupsafe import Markup

from bot.conversation.events import Edited, Text
from bot.conversation.health.safety import help_text
from bot.conversation.ledger import Stale
from bot.conversation.respondent import clock, flow
from bot.conversation.respondent.essay_screen import draft_buttons, draft_status, misfit
from bot.conversation.respondent.sitting import Sitting, sitting_on_screen
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import paragraphs, quoted
from bot.records.essays import Draft
from config.exam import Prompt
from config.limits import ESSAY_CHARACTERS
from config.text import fold

routes = Routes()

# Typing the button's label does what it says, and is no part of the essay.
_SUBMIT_WORDS = ("submit", "提出", "提出する", "提出します")


def _on_screen(turn: Turn, attempt_id: str, ticket: int) -> tuple[Sitting, Prompt, Draft]:
    sitting = sitting_on_screen(turn, attempt_id, ticket)
    if sitting.item is not None or sitting.prompt is None:
        raise Stale
    return sitting, sitting.prompt, flow.draft_of(turn, sitting)


def _show_draft(
    turn: Turn, sitting: Sitting, prompt: Prompt, draft: Draft, lead: Markup | None = None
) -> None:
    turn.show(paragraphs(lead, draft_status(turn, sitting, prompt, draft)), draft_buttons(turn, sitting))


def _revise(turn: Turn, sitting: Sitting, prompt: Prompt, parts: list[tuple[int, str]]) -> None:
    if not flow.accepting(turn, sitting):
        return
    draft = flow.draft_of(turn, sitting)
    if sum(len(text) + 1 for _, text in parts) > ESSAY_CHARACTERS:
        _show_draft(turn, sitting, prompt, draft, turn.say("writing.past_limit", most=ESSAY_CHARACTERS))
        return
    draft.parts = parts
    # Submit must hand in the text that its writer saw counted.
    sitting.attempt.ticket += 1
    turn.put(sitting.attempt)
    if parts:
        turn.put(draft)
        _show_draft(
            turn, sitting, prompt, draft, help_text(turn, sitting.exam) if sitting.exam.health else None
        )
    else:
        turn.delete(draft)
        flow.present(turn, sitting, turn.say("writing.emptied"))


def add_part(turn: Turn, sitting: Sitting, prompt: Prompt, written: Text) -> None:
    before = flow.draft_of(turn, sitting).parts
    if before and fold(written.text).rstrip(".。") in _SUBMIT_WORDS:
        submit(turn, sitting.attempt.id, sitting.attempt.ticket)
        return
    parts = [*before, (written.message_id, written.text)]
    _revise(turn, sitting, prompt, sorted(parts, key=lambda part: part[0]))


def edit_part(turn: Turn, sitting: Sitting, prompt: Prompt, edit: Edited) -> bool:
    """False when the edited message is no part of the draft."""
    before = flow.draft_of(turn, sitting).parts
    after = [(number, edit.text if number == edit.message_id else text) for number, text in before]
    if after != before:
        _revise(turn, sitting, prompt, after)
    return any(number == edit.message_id for number, _ in before)


@routes.on("tap", "unwrite")
def remove_last_part(turn: Turn, attempt_id: str, ticket: int) -> None:
    sitting, prompt, draft = _on_screen(turn, attempt_id, ticket)
    _revise(turn, sitting, prompt, draft.parts[:-1])


@routes.on("tap", "rewrite")
def start_over(turn: Turn, attempt_id: str, ticket: int) -> None:
    sitting, prompt, _ = _on_screen(turn, attempt_id, ticket)
    _revise(turn, sitting, prompt, [])


@routes.on("tap", "draft")
def read_draft(turn: Turn, attempt_id: str, ticket: int) -> None:
    sitting, prompt, draft = _on_screen(turn, attempt_id, ticket)
    _show_draft(turn, sitting, prompt, draft, quoted(draft.text))


@routes.on("tap", "submit")
def submit(turn: Turn, attempt_id: str, ticket: int) -> None:
    sitting, prompt, draft = _on_screen(turn, attempt_id, ticket)
    if not flow.accepting(turn, sitting):
        return
    if misfit(turn.voice, prompt, draft.text):
        _show_draft(turn, sitting, prompt, draft, turn.say("writing.not_submitted"))
        return
    clock.stop_clock(turn, sitting, turn.event.sent_at)
    turn.show(flow.hand_in(turn, sitting, prompt, draft))
    if sitting.prompt is None:
        flow.finish(turn, sitting)
    else:
        flow.ask(turn, sitting, None)
