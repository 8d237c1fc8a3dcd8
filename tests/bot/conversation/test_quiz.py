import pytest

from config.exam import Exam, Item
from config.readers import load_exam
from tests.support.answering import answer, asked
from tests.support.chat import DAY

PAPER = load_exam("paper").exam


@pytest.fixture
async def student(chat):
    await chat.serve("paper")
    person = chat.person()
    await person.say("/start paper")
    return person


@pytest.mark.parametrize(
    ("history", "level", "chance"),
    [
        ({"e5": 1, "e8": 1, "e6": 1, "e1": 1}, "good", "89.8%"),
        ({"e5": 1, "e8": 1, "e6": 1, "e1": 0}, "fair", "63.2%"),
        ({"e5": 1, "e8": 1, "e6": 0, "e7": 1}, "good", "83.8%"),
        ({"e5": 1, "e8": 1, "e6": 0, "e7": 0}, "fair", "60.9%"),
    ],
)
async def test_the_questions_and_results_are_those_of_the_papers_table(student, history, level, chance):
    for number, (item_id, right) in enumerate(history.items(), 1):
        student.sees(f"Question {number} of 4")
        assert asked(student, PAPER).id == item_id
        await answer(student, PAPER, right)
    meaning = next(one.meaning for one in PAPER.levels if one.name == level)
    student.sees(f"Your level: {level}", f"{level} {chance}", "poor", "█", meaning)


async def test_start_offers_the_tests_and_a_tap_begins_one(chat):
    await chat.serve("paper")
    student = chat.person()
    await student.say("/start")
    await student.tap(PAPER.title)
    student.sees("Question 1 of 4", buttons=["A", "B", "C", "D"])


@pytest.mark.parametrize("typed", ["{letter}", "{lower})", "$150", "＄１５０"])
async def test_an_answer_can_be_typed(student, typed):
    letter = next(line[0] for line in student.last.text.splitlines() if line.endswith(". $150"))
    await student.say(typed.format(letter=letter, lower=letter.lower()))
    assert asked(student, PAPER).id == "e8"


async def test_a_second_tap_counts_nothing(student):
    first = student.last
    await student.tap("A", on=first)
    await student.tap("B", on=first)
    assert not student.news
    assert "out of date" in student.toasts[0]
    assert "Question 2 of 4" in student.last.text


async def test_another_persons_button_gets_nothing(chat, student):
    stranger = chat.person("Stranger")
    await stranger.say("/start paper")
    attempt = student.last.buttons["A"].split(":")[1]
    for data in (student.last.buttons["A"], f"resume:{attempt}", f"result:{attempt}", f"review:{attempt}:0"):
        await stranger.tap_data(data)
        assert not stranger.news
    await student.say("/start paper")
    student.sees("Question 1 of 4")


async def test_buttons_name_places_and_choices_are_shuffled_per_attempt(chat):
    await chat.serve("paper")
    orders = set()
    for _ in range(6):
        student = chat.person()
        await student.say("/start paper")
        assert [data.split(":")[-1] for data in student.last.buttons.values()] == ["0", "1", "2", "3"]
        orders.add(student.last.text)
    assert len(orders) > 2


async def test_stray_input_costs_no_question(student):
    message_id = await student.say("hello?")
    student.sees("didn't count", "Question 1 of 4")
    await student.sticker()
    student.sees("text and buttons", "Question 1 of 4")
    await student.upload("photo.jpg", b"...", media="photo")
    student.sees("text and buttons", "Question 1 of 4")
    await student.edit(message_id, "A")
    student.sees("changes nothing", "Question 1 of 4")
    await student.say("/dance")
    student.sees("/help")
    await student.say("/help")
    student.sees("/history")
    await student.tap("A")
    student.sees("Question 2 of 4")


async def test_a_letter_repeated_to_a_silent_bot_does_not_answer_the_next_question(chat, student):
    sent_at = chat.now + 5
    chat.now += 600
    await student.say("A", sent_at=sent_at)
    await student.say("A", sent_at=sent_at + 30)
    student.sees("before this question reached you", "Question 2 of 4")


async def test_one_can_come_back_days_later(chat, student):
    await answer(student, PAPER, True)
    await chat.wait(5 * DAY)
    await student.say("/start")
    await student.tap("Go on with")
    student.sees("Question 2 of 4", "5 machines")


async def test_cancel_keeps_the_answers_but_lets_a_practice_test_begin_again(student):
    await answer(student, PAPER, True)
    await student.say("/cancel")
    stopped = student.sees("saved")
    await student.say("A")
    student.sees("not taken as an answer")
    await student.tap("Go on where I stopped", on=stopped)
    student.sees("Question 2 of 4")
    await student.say("/cancel")
    await student.say("/start paper")
    student.sees("Question 1 of 4")


async def test_history_and_review(student):
    await student.say("/history")
    student.sees("Not finished")
    await student.tap("Go on with")
    for right in (True, True, True, False):
        await answer(student, PAPER, right)
    await student.tap("Review my mistakes")
    student.sees("What is 7 × 8?", "Right answer: 56", "7 × 8 = 56.")
    await student.say("/history")
    student.sees(PAPER.title, "2027-01-15", "fair (63.2% likely)")


async def test_the_language_follows_telegram_until_one_is_chosen(chat):
    await chat.serve("paper")
    student = chat.person(language="ja")
    await student.say("/start paper")
    student.sees("第1問／全4問", "値引き前")
    await student.say("/language")
    await student.tap("English")
    student.sees("Question 1 of 4", "discount")
    await student.tap("A")
    student.sees("Question 2 of 4")


async def test_every_kind_of_item_and_markup_in_its_text(chat):
    items = (
        Item(
            id="m",
            kind="multiple",
            text="Even <b>?",
            choices=("2", "3", "4"),
            correct=("2", "4"),
            shuffle=False,
        ),
        Item(id="t", kind="truefalse", text="1 < 2 & 3", choices=("True", "False"), correct=("True",)),
        Item(id="s", kind="text", text="Capital of Japan?", correct=("Tokyo", "東京")),
        Item(id="n", kind="number", text="Pi?", correct=("3.14",), tolerance=0.01),
        Item(id="u", kind="text", text="Unknown?", correct=("x",)),
    )
    await chat.serve("kinds", Exam(title="Kinds", items=items))
    student = chat.person()
    await student.say("/start kinds")
    student.sees("Even <b>?")
    await student.tap("Done")
    assert student.toasts == ["Pick at least one choice first."]
    await student.tap("A", "B", "✓ B", "C")
    student.sees("Question 1 of 5", buttons=["✓ A", "B", "✓ C", "Done"])
    await student.tap("Done")
    student.sees("1 < 2 & 3", buttons=["True", "False"])
    await student.tap("True")
    await student.say("tokyo.")
    await student.say("about three")
    student.sees("as one number")
    await student.say("３，１４")
    await student.tap("I don't know")
    result = student.sees("Marks: 4 of 5")
    assert "Review my mistakes" not in result.buttons


async def test_a_group_is_sent_to_a_private_chat_and_nothing_is_stored(chat):
    await chat.serve("paper")
    student, group = chat.person(), chat.person("Group", person_id="-100")
    await student.say("/start paper", group=group.id)
    group.sees("private chats")
    assert not student.news
    assert student.id not in await chat.everything_stored()


async def test_an_attempt_keeps_the_version_that_it_began_with(chat, student):
    await chat.serve(
        "paper", PAPER.model_copy(update={"length": PAPER.length.model_copy(update={"questions": 2})})
    )
    await student.tap("A")
    student.sees("Question 2 of 4")
    newcomer = chat.person()
    await newcomer.say("/start paper")
    newcomer.sees("Question 1 of 2")
