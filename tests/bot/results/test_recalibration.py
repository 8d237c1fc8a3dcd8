import numpy as np
import pytest

from bot.conversation.publishing import adopt, store_version
from bot.records.listings import Listing, Version, wording
from bot.records.people import Session
from config.exam import Health
from config.measurement import Length
from tests.support.chat import HOUR
from tests.support.cohorts import TEST, picks, plant_attempt, plant_students, plant_test
from tests.support.exports import page_text
from tests.support.people import bands, questionnaire, quiz, ratings, right_or_wrong, with_item

ITEMS = 6
# A short test fitted to few people takes seconds to plan, and one that asks everything none.
FULL = quiz(ITEMS, length=Length(stop="full"))
ROWS = picks(right_or_wrong(200, ITEMS, slope=3)[0])


async def listing(chat):
    return await chat.transact(lambda ledger: ledger.need(Listing, TEST))


async def current(chat):
    return await chat.transact(lambda ledger: ledger.need(Version, ledger.need(Listing, TEST).version))


async def prepare(chat, exam=None, **rules):
    await chat.transact(lambda ledger: plant_test(ledger, chat.operator.id, exam or FULL, **rules))
    await chat.operator.say("/teach")


async def attend(chat, first, last, **fields):
    """These students have taken the test; then one more does so in the chat, and the class goes quiet."""
    version = await current(chat)
    rows = ROWS[first - 1 : last - 1]
    await chat.transact(lambda ledger: plant_students(ledger, version, rows, first, at=ledger.now, **fields))
    student = chat.person()
    await student.say(f"/start t_{TEST}")
    if "Type your name" in student.last.text:
        await student.say(str(last))
    while "A" in student.last.buttons:
        await student.say("red")
    chat.operator.news = []
    await chat.wait(HOUR)


async def test_the_bot_recalibrates_by_itself_and_again_when_the_data_has_doubled(chat, teacher):
    await prepare(chat)
    await attend(chat, 1, 19)
    assert not teacher.news
    await teacher.tap_data(f"improve:{TEST}:")
    teacher.sees("from 20 people", "have 19")

    await attend(chat, 20, 30, finished=None, asking="q1")
    teacher.sees(
        "first attempts of 30 people", f"of its {ITEMS} questions", "No item looks broken", "To shorten it"
    )
    first = await listing(chat)
    assert (await current(chat)).exam.parameters is None

    await attend(chat, 31, 59)
    assert not teacher.news
    await attend(chat, 60, 60)
    teacher.sees("first attempts of 60 people")
    assert (await listing(chat)).proposed != first.proposed
    await teacher.tap("Publish")
    assert (await current(chat)).exam.parameters.fit.people == 60


async def test_a_wrong_key_is_named_and_a_corrected_one_is_used(chat, teacher):
    exam = with_item(quiz(ITEMS), 2, correct=("green",))
    await prepare(chat, exam)
    await attend(chat, 1, 150)
    teacher.sees("q3 may be mis-keyed", "“red”", "Question 3?")

    def correct(ledger):
        corrected = ledger.need(Listing, TEST)
        corrected.keys[wording(exam.items[2])] = ("red",)
        ledger.put(corrected)

    await chat.transact(correct)
    await teacher.tap_data(f"improve:{TEST}:")
    teacher.sees("No item looks broken")
    teacher.sees(f"of {ITEMS} questions on average, and a wrong level for")
    await teacher.tap("Publish")
    fitted = (await current(chat)).exam
    assert fitted.items[2].correct == ("red",)
    assert (
        np.average(np.array(fitted.parameters.probabilities["q3"])[:, 1], weights=fitted.parameters.prior)
        > 0.5
    )


async def test_retakes_and_answers_to_an_earlier_wording_are_not_used(chat, teacher):
    def plant(ledger):
        old = plant_test(ledger, teacher.id, FULL)
        plant_students(ledger, old, ROWS[:25])
        plant_students(ledger, old, [[0]] * 5, 26)
        new = store_version(ledger, TEST, with_item(FULL, 0, text="Reworded?"), {})
        adopt(ledger, ledger.need(Listing, TEST), new)
        for student in range(1, 31):
            plant_attempt(ledger, new, student, ROWS[student], number=2)

    await chat.transact(plant)
    await teacher.tap_data(f"improve:{TEST}:")
    teacher.sees("first attempts of 25 people")
    await teacher.tap_data(f"report:{TEST}")
    assert "q1 Reworded? Answered 0 q2 Question 2? Answered 25" in page_text(teacher.last.file)


async def test_an_instructors_own_draft_is_replaced_only_when_they_say_so(chat, teacher):
    def draft(ledger):
        drafted = ledger.need(Listing, TEST)
        drafted.proposed = store_version(ledger, TEST, quiz(3), {}).id
        ledger.put(drafted)
        return drafted.proposed

    await prepare(chat)
    own = await chat.transact(draft)
    await attend(chat, 1, 40)
    teacher.sees("A draft of yours is waiting")
    await teacher.tap_data(f"improve:{TEST}:")
    assert (await listing(chat)).proposed == own
    await teacher.tap("Replace my draft")
    assert (await listing(chat)).proposed not in (own, None)
    assert "Publish" in teacher.last.buttons


async def test_an_anonymous_test_is_not_refitted_for_one_more_person(chat, teacher):
    await prepare(chat, anonymous=True)
    await attend(chat, 1, 30, anonymous=True)
    teacher.sees("first attempts of 30 people")
    await attend(chat, 31, 31, anonymous=True)
    await teacher.tap_data(f"improve:{TEST}:")
    teacher.sees("only after 10 more people")


async def test_a_safety_item_is_never_called_broken(chat, teacher):
    exam = with_item(questionnaire(4, health=Health(), levels=bands(3)), 3, worrying_from=1)
    rows = [[*row, 0, 0] for row in ratings(100, 2).tolist()]
    await chat.transact(lambda ledger: plant_students(ledger, plant_test(ledger, teacher.id, exam), rows))
    await teacher.tap_data(f"improve:{TEST}:")
    assert "q4" not in teacher.sees("q3: everyone").text


async def test_item_analysis_sees_through_an_adaptive_tests_choice_of_items(chat, teacher):
    """Who did well on the first eight gets the hardest item, and the others the easiest."""
    marks, _ = right_or_wrong(600, 10, slope=2)
    truth = marks.mean(axis=0)
    able = marks[:, 1:9].sum(axis=1) > 4
    marks[able, 0] = marks[~able, 9] = -1

    def plant(ledger):
        plant_students(ledger, plant_test(ledger, teacher.id, quiz(10)), picks(marks))
        ledger.put(Session(id=teacher.id))

    await chat.transact(plant)
    await teacher.tap_data(f"report:{TEST}")
    words = page_text(teacher.last.file).partition("q10 Question 10?")[2].split()
    raw, overall, discrimination = (float(words[place].rstrip("%")) for place in (3, 9, 11))
    assert raw > 100 * truth[9] + 10
    assert overall == pytest.approx(100 * truth[9], abs=4)
    assert discrimination > 0.25
