from tests.support.answering import answer
from tests.support.chat import DAY
from tests.support.samples import QUIZ


async def invited(chat, name):
    await chat.operator.say("/teach")
    await chat.operator.tap("Instructors", "Invite an instructor")
    colleague = chat.person(name)
    await colleague.open(chat.operator.last)
    return colleague


async def test_only_named_or_invited_people_teach(chat):
    stranger = chat.person("Stranger")
    await stranger.say("/teach")
    stranger.sees("Only instructors", stranger.id)
    colleague = await invited(chat, "Colleague")
    colleague.sees("Your classes")
    await stranger.open(chat.operator.sees("first opens this link"))
    stranger.sees("leads nowhere")

    await chat.operator.tap("Instructors")
    await chat.operator.tap("Remove Colleague")
    await colleague.say("/teach")
    colleague.sees("Only instructors")


async def test_an_invitation_lapses(chat, teacher):
    await teacher.say("/teach")
    await teacher.tap("Instructors", "Invite an instructor")
    await chat.wait(8 * DAY)
    late = chat.person()
    await late.open(teacher.last)
    late.sees("leads nowhere")


async def test_no_button_of_one_instructor_works_for_another(chat, teacher, class_screen):
    collected = dict(class_screen.buttons)
    for label in ("Rules", "Back", "Edit", "Questions", "1. Two", "Correct the key"):
        collected |= {f"{label}/{name}": data for name, data in teacher.last.buttons.items()}
        await teacher.tap(label)
    collected |= teacher.last.buttons
    outsider = await invited(chat, "Outsider")
    before = await chat.everything_stored()
    private = [data for data in collected.values() if ":" in data]
    assert len(private) > 25
    for data in private:
        await outsider.tap_data(data)
        assert outsider.toasts, data
        assert not outsider.news, data
    assert await chat.everything_stored() == before


async def test_a_co_instructor_shares_the_class_but_cannot_make_instructors(chat, teacher, class_screen):
    await teacher.tap("Roster and staff", on=class_screen)
    await teacher.tap("Add a co-instructor")
    colleague = chat.person("Colleague")
    await colleague.open(teacher.last)
    await colleague.tap("Week 1")
    colleague.sees("4 questions")

    await colleague.tap("Back", "Roster and staff", "Add a co-instructor")
    stranger = chat.person("Stranger")
    await stranger.open(colleague.last)
    stranger.sees("Only instructors")


async def test_a_student_gives_a_name_once_and_has_one_attempt(chat, class_screen):
    student = await chat.student(class_screen, "００７")
    student.sees("as 007", buttons=["Week 1"])
    await student.tap("Week 1")
    student.sees("one attempt", "Question 1 of 4")
    await answer(student, QUIZ, False)
    await student.say("/cancel")
    await student.open(class_screen)
    await student.tap("Week 1")
    student.sees("Question 2 of 4")
    for _ in range(3):
        await answer(student, QUIZ, True)
    student.sees("Marks: 3 of 4", buttons=["Show as a picture"])
    await student.tap("Week 1")
    student.sees("no attempts left")


async def test_an_uploaded_test_is_reachable_only_by_link(chat, teacher, class_screen):
    stranger = chat.person()
    await stranger.say("/start")
    stranger.sees("No test is on offer", buttons=[])
    await stranger.open(teacher.last)
    await stranger.say("Student 9")
    stranger.sees("Question 1 of 4")


async def test_closing_holds_an_attempt_until_it_reopens(chat, teacher, class_screen):
    student = await chat.student(class_screen, "1")
    await student.tap("Week 1")
    await teacher.tap("Close")
    await student.tap("A")
    student.sees("has been closed")
    await teacher.tap("Open")
    await student.tap("A")
    student.sees("Question 2 of 4")


async def test_the_roster_shows_who_is_missing_and_duplicates_are_flagged(chat, teacher, class_screen):
    await teacher.tap("Roster and staff", on=class_screen)
    await teacher.tap("Roster")
    await teacher.paste("001,Student One\n002,Student Two", "003,Student Three")
    teacher.sees("has 3 people")
    await chat.student(class_screen, "1")
    second = await chat.student(class_screen, "student one")
    second.sees("also gave")
    await teacher.tap("Students", on=class_screen)
    teacher.sees("2 joined", "given twice", "not joined (2)", "002 Student Two")


async def test_the_class_has_a_qr_code(teacher, class_screen):
    await teacher.tap("QR code", on=class_screen)
    assert teacher.sees("?start=c_").file.startswith(b"\x89PNG")


async def test_deleting_a_class_takes_a_typed_word_and_leaves_nothing(chat, teacher, class_screen):
    student = await chat.student(class_screen, "MARKER")
    await student.tap("Week 1", "A")
    await teacher.tap("Roster and staff", on=class_screen)
    await teacher.tap("Delete")
    await teacher.say("yes")
    teacher.sees("Nothing was deleted")
    await teacher.tap("Roster and staff", on=class_screen)
    await teacher.tap("Delete")
    await teacher.say("Delete")
    stored = await chat.everything_stored()
    assert not [word for word in ("attempt:", "member:", "version:", "Two and two") if word in stored]
    await student.tap("A")
    await student.say("/history")
    student.sees("no results")
