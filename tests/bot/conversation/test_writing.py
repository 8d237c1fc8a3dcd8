import pytest

from bot.records.essays import Essay
from config.exam import Exam, Prompt
from tests.support.answering import answer
from tests.support.samples import QUIZ

PROMPTS = (
    Prompt(id="en", text="Describe your town.", min_length=5, max_length=12),
    Prompt(id="ja", text="町を紹介してください。", unit="characters", min_length=5, max_length=20),
)


@pytest.fixture
async def student(chat):
    chat.jobs_paused = True
    await chat.serve("town", Exam(title="Town", prompts=PROMPTS))
    person = chat.person()
    await person.say("/start town")
    person.sees("Essay 1 of 2", "Describe your town.", "Length: 5 to 12 words")
    return person


async def submitted(chat):
    values = [write.value async for write in chat.store.dump() if write.key.startswith("essay:")]
    return sorted(Essay.model_validate_json(value).text for value in values)


async def test_an_essay_is_collected_edited_and_handed_in_once(chat, student):
    first = await student.say("My twon is")
    student.sees("So far: 3 words", "at least 2 words more")
    await student.tap("Submit")
    student.sees("Not submitted")
    await student.say("small and quiet.")
    await student.edit(first, "My town is")
    status = student.sees("So far: 6 words")
    await student.tap("Submit", "Submit", on=status)
    assert await submitted(chat) == ["My town is\nsmall and quiet."]
    assert "Essay 2 of 2" in student.last.text


async def test_an_old_submit_button_hands_in_nothing(chat, student):
    await student.say("one two three four five")
    old = student.last
    await student.say("six")
    await student.tap("Submit", on=old)
    assert student.toasts
    assert await submitted(chat) == []


async def test_too_long_can_be_undone_and_all_can_be_started_over(student):
    await student.say("one two three four five")
    await student.say("word " * 9)
    student.sees("2 words too many")
    await student.tap("Remove last message")
    await student.tap("Read my draft")
    student.sees("one two three four five", "So far: 5 words")
    await student.tap("Start over")
    student.sees("empty again", "Describe your town.")


async def test_japanese_is_counted_in_characters_without_spaces(student):
    await student.say("one two three four five")
    await student.tap("Submit")
    await student.say("静かな　町です。")
    student.sees("So far: 7 characters")


async def test_text_past_the_stated_limit_is_refused_and_the_draft_kept(student):
    for _ in range(4):
        await student.say("x" * 4096)
    await student.say("x" * 4096)
    student.sees("at most 20,000 characters", "So far: 4 words")


async def test_cancel_and_start_do_not_lose_a_draft(student):
    await student.say("one two three")
    await student.say("/cancel")
    await student.say("/start town")
    student.sees("So far: 3 words")


async def test_essays_follow_the_questions_and_the_level(chat):
    await chat.serve("both", QUIZ.model_copy(update={"prompts": PROMPTS[:1]}))
    student = chat.person()
    await student.say("/start both")
    for _ in QUIZ.items:
        await answer(student, QUIZ, True)
    student.sees("Marks: 4 of 4")
    assert "Describe your town." in student.last.text


async def test_editing_an_essay_that_was_handed_in_is_said_to_change_nothing(student):
    await student.say("one two three four five")
    await student.tap("Submit")
    last = await student.say("静かな町です。")
    await student.tap("Submit")
    await student.edit(last, "にぎやかな町です。")
    student.sees("stays as it was")
