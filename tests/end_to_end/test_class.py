"""A class of forty, from the instructor's xlsx to a shorter test, through `mitate serve` and its worker."""

import asyncio
import re

from config.sheets import Sheet, write_xlsx
from tests.support.exports import csv_rows, page_text, workbook
from tests.support.people import right_or_wrong

STUDENTS, ITEMS = 40, 10
MARKS = right_or_wrong(STUDENTS, ITEMS, slope=3)[0].tolist()
QUESTIONS = [[f"{n} × 7 = ?", str(7 * n), str(7 * n + 1), str(7 * n - 1), "A"] for n in range(1, ITEMS + 1)]


def xlsx(header, rows):
    return write_xlsx([Sheet("Sheet1", header, rows)])


async def tap(person, label, then):
    person.tap(label)
    return await person.hears(then)


async def take(student, link, label, marks):
    """Returns how many questions were asked."""
    student.say(f"/start {link}")
    await student.hears("Type your name")
    student.say(label)
    for asked in range(ITEMS + 1):
        shown = await student.hears(lambda shown: "× 7" in shown.text or "Your level" in shown.text)
        if not (question := re.search(r"(\d+) × 7", shown.text)):
            return asked
        n = int(question[1])
        answer = str(7 * n + 1 - marks[n - 1])
        letter = re.search(rf"^([A-C])\. {answer}$", shown.text, re.MULTILINE)
        student.tap(letter[1] if letter else answer, on=shown)
    raise AssertionError(str(student))


async def test_a_quiz_goes_from_xlsx_to_export_to_recalibration(api, deployment):
    teacher = api.person("Instructor")
    await deployment.serve("paper", MITATE_INSTRUCTORS=teacher.id)
    teacher.say("/teach")
    await teacher.hears("New class")
    await tap(teacher, "New class", "")
    teacher.say("Class 1")
    class_screen = await teacher.hears("?start=c_")
    await tap(teacher, "＋ Test", "")
    teacher.upload("Times table.xlsx", xlsx(["question", "A", "B", "C", "answer"], QUESTIONS))
    await teacher.hears("Go to the test")
    await tap(teacher, "Go to the test", "Results")
    test_screen = await tap(teacher, "Open", "?start=t_")
    link = re.search(r"t_\w+", test_screen.text.partition("?start=")[2])[0]

    teacher.tap("Roster and staff", on=class_screen)
    await teacher.hears("co-instructor")
    await tap(teacher, "Roster", "")
    roster = [[f"{n:04}", f"学生{n}"] for n in range(1, STUDENTS + 2)]
    teacher.upload("roster.xlsx", xlsx(["学籍番号", "氏名"], roster))
    await teacher.hears("41 people")

    students = [api.person(f"Account {n}") for n in range(1, STUDENTS + 1)]
    lengths = await asyncio.gather(
        *(take(one, link, str(n), MARKS[n - 1]) for n, one in enumerate(students, 1))
    )
    assert lengths == [ITEMS] * STUDENTS

    teacher.tap("Results", on=test_screen)
    await teacher.hears("Finished: 40 of 41")
    book = await tap(teacher, "Export for Excel", "<document Times-table-results.xlsx>")
    rows = workbook(book.file.content)["Students"]
    assert [[row["Number"], row["Name"]] for row in rows] == roster
    assert [[row[f"Q{n}"] for n in range(1, ITEMS + 1)] for row in rows[:-1]] == MARKS
    assert [row["Total"] for row in rows] == [*map(sum, MARKS), ""]
    assert rows[-1]["Status"] == "not joined"
    table = await tap(teacher, "Export as CSV", "<document Times-table-results.csv>")
    assert csv_rows(table.file.content)[0]["Q1 answer"] == str(8 - MARKS[0][0])
    report = await tap(teacher, "Report", "<document Times-table-report.html>")
    assert "Q1 1 × 7 = ? Answered 40" in page_text(report.file.content)
    assert (await tap(teacher, "Chart", "<photo")).file.content.startswith(b"\x89PNG")

    await tap(teacher, "shorten the test", "first attempts of 40 people")
    await teacher.hears("[Publish]", within=120)
    await tap(teacher, "Publish", "?start=t_")
    assert await take(api.person("Account 41"), link, "41", [1] * ITEMS) < ITEMS
    await tap(teacher, "Results", "Finished: 41 of 41")
    assert "Traceback" not in deployment.output
