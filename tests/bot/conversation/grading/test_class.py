"""A class's essays from grades to scores to release."""

from bot.conversation.grading.essays import UNDO_SECONDS
from tests.support.assignments import Assignment, answers, as_sheet, on_screen

GOOD = (
    "Take an oak plant. It needs sunlight. It needs water. It uses carbon dioxide. The soil gives minerals."
)
POOR = "My rose plant is green. It needs water."
FOREIGN = "Meine Lieblingsmannschaft hat gestern leider wieder hoch verloren, schade eigentlich."


async def test_scores_wait_for_release_and_flagged_essays_for_a_grade(chat, assignment, teacher):
    good, foreign = await assignment.hand_in(GOOD), await assignment.hand_in(FOREIGN, language="ja")
    good.sees("when your instructor releases it")
    await assignment.teach()
    teacher.sees("Agreement with your grades: good", "likely between", "from 25 essays")
    await teacher.tap("Score the rest (2)")
    teacher.sees("1 essay scored", "1 more is flagged")
    await good.say("/history")
    good.sees("not released yet")
    assert "out of 5" not in str(good)

    await teacher.tap("Release to students (1)", "Release now")
    teacher.sees("Released: grades 0, automatic scores 1", "1 flagged or unscored essay waits")
    good.sees("5 out of 5 (automatic score)", "machine's estimate")
    foreign.sees("講師の採点待ち")

    await assignment.open_prompt("Flagged (1)")
    teacher.sees(FOREIGN, "another language")
    await teacher.tap("1")
    await chat.wait(UNDO_SECONDS)
    foreign.sees("5点中1点", "講師の評点")


async def test_only_a_grade_changes_a_released_score(chat, assignment, teacher):
    student = await assignment.hand_in(GOOD)
    await assignment.teach()
    await teacher.tap("Score the rest", "Release to students", "Release now")
    heard = str(student)
    await assignment.bring_in(as_sheet({text: 6 - grade for text, grade in answers(25).items()}))
    await teacher.tap_data(f"score-anyway:{(await assignment.scorer()).id}")
    assert (await assignment.essays())[GOOD].score == 5
    assert str(student) == heard

    await student.tap("ask for a second look")
    teacher.sees("asked for a second look")
    await student.tap("ask for a second look")
    assert student.toasts == ["You have already asked for a second look at this essay."]
    await teacher.tap("Open", "Second looks (1)")
    teacher.sees("They were given the automatic score 5")
    await teacher.tap("Why this score")
    teacher.sees("The scorer gives 1", "Its recorded score, 5", "What lowered it", "most similar")
    await teacher.say("4")
    await chat.wait(UNDO_SECONDS)
    student.sees(
        "replaces what I told you", "4 out of 5 (your instructor's grade)", "second look", buttons=[]
    )


async def test_a_release_button_releases_only_what_it_showed(assignment, teacher):
    first = await assignment.hand_in(GOOD)
    await assignment.open_prompt("Grade essays", "5", "Release to students")
    confirmation = teacher.last
    second = await assignment.hand_in(POOR)
    await assignment.open_prompt("Grade essays", "2")
    await teacher.tap("Release now", on=confirmation)
    teacher.sees("Nothing was released", "grades 2")
    assert "out of 5" not in str(first) + str(second)


async def test_the_loop_says_how_far_the_scorer_has_come(chat, assignment, teacher):
    texts = answers(20)
    await assignment.bring_in(as_sheet(dict.fromkeys(texts)))
    await assignment.open_prompt("Grade essays")
    screens = []
    for _ in range(15):
        await teacher.tap(str(texts[on_screen(teacher, texts)]))
        screens.append(teacher.last)
    assert "needs at least 7 more grades" in screens[2].text
    assert "Agreement with your grades" in screens[-1].text
    assert "Score the rest (5)" in screens[-1].buttons


async def test_grades_that_follow_no_pattern_give_no_scores(assignment, teacher):
    await assignment.set_rule("Practice")
    await assignment.bring_in(as_sheet({text: 1 + n // 5 % 2 * 4 for n, text in enumerate(answers(20))}))
    teacher.sees("weak so far", "Grade more essays")
    student = await assignment.hand_in(GOOD)
    student.sees("waits for your instructor")
    assert (await assignment.essays())[GOOD].score is None


async def test_a_scorer_never_scores_another_prompt(chat, assignment, teacher):
    await assignment.set_rule("Practice")
    await assignment.teach()
    early = await chat.student(assignment.class_screen, "Early")
    await early.say(f"/start t_{assignment.id}")
    await teacher.tap_data(f"edit:{assignment.id}")
    await teacher.tap_data(
        next(data for data in teacher.last.buttons.values() if data.startswith("add-essay"))
    )
    await assignment.type_in("What does a plant not need in order to grow?")
    await teacher.tap("Publish")

    late = await assignment.hand_in(POOR)
    late.sees("no scorer yet")
    await early.say(GOOD)
    await early.tap("Submit")
    early.sees("5 out of 5")
    await teacher.tap_data(f"grading:{assignment.id}")
    teacher.sees("Prompt 1 What does a plant not need", "Earlier prompt What does a plant need")


async def test_a_scorer_is_reused_next_term_for_the_same_prompt_alone(chat, assignment, teacher):
    await assignment.teach()
    other = await Assignment.create(chat, name="Geology", prompt="What does a crystal need in order to grow?")
    await other.open_prompt("Reuse a scorer")
    teacher.sees("None of your other tests")
    await teacher.tap_data(f"borrow:{(await other.scorer()).id}:{(await assignment.scorer()).id}")
    assert teacher.toasts

    next_term = await Assignment.create(chat, name="Autumn")
    await next_term.open_prompt("Reuse a scorer", "Class 1 / Plants (25 grades)")
    teacher.sees("good", "from 25 essays")
    await teacher.tap("Score essays as they arrive")
    await next_term.hand_in(GOOD)
    assert (await next_term.essays())[GOOD].score == 5
