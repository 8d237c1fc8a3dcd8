from bot.conversation.grading.essays import UNDO_SECONDS
from tests.support.assignments import Assignment, answers, on_screen

THREE = answers(3)


async def written(assignment, texts=THREE):
    return {text: await assignment.hand_in(text) for text in texts}


async def grades(assignment):
    return {
        text: essay.grade for text, essay in (await assignment.essays()).items() if essay.grade is not None
    }


async def test_essays_are_graded_blind_and_never_wait_for_the_worker(chat, assignment, teacher):
    students = await written(assignment)
    chat.jobs_paused = True
    await assignment.open_prompt("Grade essays")
    first = on_screen(teacher, THREE)
    label = students[first].name.removeprefix("Account of ")
    assert label not in teacher.heard
    await teacher.tap("Show name")
    teacher.sees(f"By {label}")
    await teacher.tap("4")
    teacher.sees("Graded 4", "1 of 3 graded")
    second = on_screen(teacher, THREE)
    await teacher.say("six")
    teacher.sees("whole number from 1 to 5")
    await teacher.say("２点")
    third = on_screen(teacher, THREE)
    await teacher.tap("5")
    teacher.sees("no other essays", "3 graded")
    assert await grades(assignment) == {first: 4, second: 2, third: 5}


async def test_undo_brings_the_essay_back_and_skip_sends_it_to_the_end(assignment, teacher):
    await written(assignment)
    await assignment.open_prompt("Grade essays")
    skipped = on_screen(teacher, THREE)
    await teacher.tap("Skip")
    slipped = on_screen(teacher, THREE)
    await teacher.tap("1")
    _, undo = teacher.find("Undo the 1")
    await teacher.tap("Undo the 1")
    assert on_screen(teacher, THREE) == slipped
    assert await grades(assignment) == {}
    await teacher.tap("3")
    assert on_screen(teacher, THREE) not in (skipped, slipped)
    await teacher.tap("2")
    assert on_screen(teacher, THREE) == skipped
    await teacher.tap_data(undo)
    assert teacher.toasts and (await grades(assignment))[slipped] == 3


async def test_a_double_tap_grades_one_essay(assignment, teacher):
    await written(assignment)
    await assignment.open_prompt("Grade essays")
    first, screen = on_screen(teacher, THREE), teacher.last
    await teacher.tap("4", "4", on=screen)
    assert teacher.toasts == ["That essay is already graded 4."]
    assert await grades(assignment) == {first: 4}
    assert first not in teacher.last.text


async def test_colleagues_get_different_essays_and_never_overwrite_unseen(chat, assignment, teacher):
    two = answers(2)
    await written(assignment, two)
    colleague = await assignment.add_colleague()
    await assignment.open_prompt("Grade essays")
    mine = on_screen(teacher, two)
    await assignment.open_prompt("Grade essays", teacher=colleague)
    theirs = on_screen(colleague, two)
    assert mine != theirs
    await colleague.tap("2", "5")
    await teacher.tap("3")
    teacher.sees("Not saved", "graded 5")
    assert await grades(assignment) == {theirs: 2, mine: 5}
    await teacher.tap("3")
    assert await grades(assignment) == {theirs: 2, mine: 3}


async def test_a_wide_scale_takes_two_taps(chat, teacher):
    assignment = await Assignment.create(chat, scale="0-100")
    await assignment.hand_in("It needs water.")
    await assignment.open_prompt("Grade essays")
    assert {"0–9", "90–99", "100"} <= teacher.last.buttons.keys()
    await teacher.tap("70–79", "73")
    assert await grades(assignment) == {"It needs water.": 73}


async def test_near_copies_are_pointed_out(chat, assignment, teacher):
    original = (
        "Plants turn light into sugar in their leaves, and draw up water and minerals through their roots."
    )
    copy = original.replace("Plants turn", "They turn")
    await written(assignment, [original, copy, "It needs water."])
    await chat.wait(60)
    await assignment.open_prompt("Near-copies (2)")
    first = on_screen(teacher, [original, copy])
    teacher.sees("Nearly the same as 1 other essay")
    await teacher.tap("See the copy")
    assert {first, on_screen(teacher, [original, copy])} == {original, copy}


async def test_an_anonymous_essay_has_no_name_even_by_a_forged_button(assignment, teacher):
    await assignment.hand_in("It needs water.", label="Secret 42")
    await assignment.set_rule("Make it anonymous", "for good")
    await assignment.open_prompt("Grade essays")
    assert "Show name" not in teacher.last.buttons
    await teacher.tap_data(teacher.last.buttons["Skip"].replace("essay-skip", "essay-who"))
    assert teacher.toasts and "Secret" not in str(teacher)


async def test_nobody_else_can_use_an_instructors_buttons(chat, assignment, teacher):
    student = await assignment.hand_in("It needs water.")
    await assignment.teach(12)
    seen = []
    for labels in (
        (),
        ("Spreadsheets",),
        ("Spreadsheets", "delete imported"),
        ("Grade essays",),
        ("Graded (",),
    ):
        await assignment.open_prompt(*labels)
        seen += teacher.last.buttons.values()
    await assignment.open_prompt("Grade essays", "3")
    seen += teacher.last.buttons.values()
    await teacher.tap("Release to students")
    scorer, essay = await assignment.scorer(), (await assignment.essays())["It needs water."]
    seen += [*teacher.last.buttons.values(), f"score-anyway:{scorer.id}", f"essay-aside:{essay.id}"]
    rival = chat.person("Rival")
    await teacher.say("/teach")
    await teacher.tap("Instructors", "Invite an instructor")
    await rival.open(teacher.last)
    await chat.make_class(rival, "Other")
    before = await assignment.essays()
    for outsider in (rival, student):
        for data in seen:
            await outsider.tap_data(data)
            assert outsider.toasts and not outsider.news, data
        await outsider.upload(f"grades-{scorer.id}.xlsx", f"Essay ID,Grade\n#{essay.id},5\n")
    await rival.tap_data(f"second-look:{essay.id}")
    assert await assignment.essays() == before


async def test_a_slip_that_is_undone_in_time_never_reaches_the_student(chat, assignment, teacher):
    await assignment.set_rule("Practice")
    student = await assignment.hand_in("It needs water.")
    student.sees("waits for your instructor")
    await assignment.open_prompt("Grade essays", "1", "Undo the 1", "4")
    await chat.wait(UNDO_SECONDS)
    student.sees("4 out of 5 (your instructor's grade)")
    assert "1 out of 5" not in str(student)


async def test_anonymous_essays_appear_in_groups_so_that_their_order_is_lost(assignment, teacher):
    await assignment.set_rule("Make it anonymous", "for good")
    for count, text in enumerate(answers(11), 1):
        await assignment.hand_in(text)
        if count in (9, 11):
            await assignment.open_prompt()
            teacher.sees("No essays yet" if count == 9 else "10 essays", "groups of 10")
    await teacher.tap_data(f"set-open:{assignment.id}:0")
    await assignment.open_prompt()
    teacher.sees("11 essays")
