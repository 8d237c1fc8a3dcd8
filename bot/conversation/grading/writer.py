"""An essay's writer hears of its score or grade, and may ask for a second look."""

from bot.conversation.access import managers
from bot.conversation.effects import Message, Send
from bot.conversation.grading.essays import save
from bot.conversation.grading.outcome import caveats, essay_buttons, essay_outcome, may_ask_again, news_of
from bot.conversation.ledger import Stale
from bot.conversation.respondent.result_screen import level_line
from bot.conversation.respondent.sitting import own_sitting
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn
from bot.conversation.voice import Voice, bold, lines, message, paragraphs, tell
from bot.records.essays import Essay
from bot.records.listings import Listing
from bot.records.scorers import Pile

routes = Routes()


@routes.on("notice", "essay-news")
def bring_news(turn: Turn, attempt_id: str, pace: str) -> None:
    sitting = own_sitting(turn, attempt_id)
    listing, voice = sitting.listing, turn.voice
    changed, corrected = [], False
    for essay in turn.get_all(Essay, sitting.attempt.essays):
        news = news_of(turn, listing, essay)
        if news and news != essay.told:
            corrected |= essay.told.startswith(("grade", "score", "unsure"))
            essay.told = news
            turn.put(essay)
            changed.append(essay)
    if not changed:
        return
    text = paragraphs(
        lines(bold(sitting.exam.title), turn.say("grading.replaces_earlier") if corrected else None),
        lines(
            level_line(turn, sitting) if sitting.exam.items else None,
            *(essay_outcome(turn, voice, listing, essay) for essay in changed),
        ),
        caveats(turn, voice, changed),
    )
    buttons = [one for essay in changed for one in essay_buttons(turn, voice, listing, essay)]
    turn.do(Send(to=turn.person, message=message(text, buttons), bulk=pace == "bulk"))


@routes.on("tap", "second-look")
def ask_for_second_look(turn: Turn, essay_id: str) -> None:
    essay = turn.need(Essay, essay_id)
    if essay.person != turn.person or essay.scorer is None:
        raise Stale
    listing, pile = turn.need(Listing, essay.test), turn.need(Pile, essay.scorer)
    if essay.second_look:
        turn.toast("grading.asked_already")
        return
    if not may_ask_again(turn, listing, essay):
        raise Stale

    def request(voice: Voice) -> Message:
        look = voice.button("grading.open_requests", "essay-prompt", pile.id)
        return message(voice.say("grading.requested", title=listing.title), [look])

    # One message stands for all the requests that wait together.
    for person in () if pile.count("second_look") else managers(turn, listing):
        tell(turn, person, request, bulk=True)
    essay.second_look = "asked"
    save(turn, pile, essay)
    turn.put(pile)
    turn.reply(turn.say("grading.asked"))
