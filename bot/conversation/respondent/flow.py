"""The order of an attempt: the policy's questions, the level, the essays, the end."""

from typing import Literal

from markupsafe import Markup

from bot.conversation.effects import CancelTimer
from bot.conversation.events import Notice
from bot.conversation.grading.hooks import essay_submitted
from bot.conversation.health.repeats import check_finished
from bot.conversation.respondent import clock
from bot.conversation.respondent.essay_screen import draft_buttons, draft_status, prompt_text
from bot.conversation.respondent.question_screen import question_buttons, question_media, question_text
from bot.conversation.respondent.result_screen import result_buttons, result_text
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.results.hooks import attempt_finished
from bot.conversation.turn import Turn
from bot.conversation.voice import paragraphs
from bot.records.essays import Draft, Essay
from config.exam import Prompt


def draft_of(turn: Turn, sitting: Sitting) -> Draft:
    attempt = sitting.attempt
    return turn.get(Draft, attempt.id) or Draft(id=attempt.id, person=attempt.person, test=attempt.test)


def present(turn: Turn, sitting: Sitting, lead: Markup | None = None, receipt: Notice | None = None) -> None:
    """Show whatever the attempt is waiting for."""
    if item := sitting.item:
        for attachment in question_media(sitting, item):
            turn.reply(Markup(), attachment=attachment)
        text = paragraphs(lead, question_text(turn, sitting, item))
        turn.show(text, question_buttons(turn, sitting, item), receipt=receipt)
    elif prompt := sitting.prompt:
        turn.show(paragraphs(lead, prompt_text(turn, sitting, prompt)), receipt=receipt)
        if (draft := draft_of(turn, sitting)).parts:
            turn.reply(draft_status(turn, sitting, prompt, draft), draft_buttons(turn, sitting))


def ask(turn: Turn, sitting: Sitting, item_id: str | None, lead: Markup | None = None) -> None:
    """Put a new question, or with None the next essay prompt."""
    attempt = sitting.attempt
    attempt.asking, attempt.picked, attempt.asked_at = item_id, [], turn.now
    attempt.ticket += 1
    turn.put(attempt)
    present(turn, sitting, lead, clock.receipt(turn, sitting, turn.event.sent_at))


def advance(turn: Turn, sitting: Sitting, lead: Markup | None = None) -> None:
    """Go on from an answer, or from the very beginning."""
    if item_id := sitting.form.next_item(sitting.listing, sitting.attempt):
        ask(turn, sitting, item_id, lead)
        return
    if sitting.prompt is None:
        finish(turn, sitting)
    if sitting.exam.items:
        turn.show(paragraphs(lead, result_text(turn, sitting)), result_buttons(turn, sitting))
        lead = None
    if sitting.prompt is not None:
        ask(turn, sitting, None, lead)


def finish(turn: Turn, sitting: Sitting) -> None:
    attempt = sitting.attempt
    attempt.finished, attempt.asking = turn.event.sent_at, None
    attempt.ticket += 1
    turn.put(attempt)
    if turn.session.attempt == attempt.id:
        turn.session.attempt = None
    if sitting.listing.time_limit or sitting.listing.deadline:
        turn.do(CancelTimer(id=clock.timer_id(attempt)))
    attempt_finished(turn, sitting.listing, attempt)
    check_finished(turn, sitting)


def hand_in(turn: Turn, sitting: Sitting, prompt: Prompt, draft: Draft) -> Markup:
    """Turn the draft into an essay. Returns what to tell its writer."""
    attempt = sitting.attempt
    essay = Essay(
        id=turn.new_id(),
        test=attempt.test,
        prompt=prompt.id,
        text=draft.text,
        submitted=turn.event.sent_at,
        person=attempt.person,
        attempt=attempt.id,
        trial=attempt.trial,
        anonymous=attempt.anonymous,
    )
    attempt.essays.append(essay.id)
    turn.put(essay)
    turn.delete(draft)
    return essay_submitted(turn, sitting.listing, essay)


def cut_short(turn: Turn, sitting: Sitting, why: Literal["time", "deadline"]) -> None:
    """End an attempt whose time is up. What was written so far is handed in, whatever its length."""
    sitting.attempt.cut_short = why
    # If the deadline is extended, the time limit goes on from here.
    clock.stop_clock(turn, sitting, turn.event.sent_at - clock.GRACE)
    in_questions = sitting.item is not None
    draft = draft_of(turn, sitting)
    handed_in = None
    if draft.parts and (prompt := sitting.prompt):
        handed_in = paragraphs(turn.say("writing.handed_in"), hand_in(turn, sitting, prompt, draft))
    finish(turn, sitting)
    notice = paragraphs(turn.say(f"quiz.out_of_{why}", title=sitting.exam.title), handed_in)
    if in_questions:
        turn.show(paragraphs(notice, result_text(turn, sitting)), result_buttons(turn, sitting))
    else:
        turn.show(notice)


def accepting(turn: Turn, sitting: Sitting) -> bool:
    """Whether what was just sent is in time. If not, the respondent has been told why."""
    if why := clock.overdue(turn, sitting, turn.event.sent_at):
        cut_short(turn, sitting, why)
        return False
    # Closing a health check must not silence an answer to its safety item.
    if not (sitting.listing.open or sitting.attempt.trial or sitting.exam.health):
        turn.reply(turn.say("quiz.closed_midway", title=sitting.exam.title))
        return False
    return True
