from bot.records.essays import Essay
from config.exam import Exam, Prompt
from config.sheets import Sheet, read_grids, write_csv, write_xlsx
from tests.support.assignments import answers, as_sheet, filled_in
from tests.support.classroom import stored

TEXTS = answers(6)


async def download(assignment):
    await assignment.open_prompt("Spreadsheets", "Download")
    return assignment.teacher.last


async def grades(assignment):
    return {text: essay.grade for text, essay in (await assignment.essays()).items()}


async def test_a_sheet_comes_back_whenever_it_is_ready(chat, assignment, teacher):
    formula = "=1+1 <b>is</b> what it needs"
    texts = TEXTS | {formula: 1}
    for number, text in enumerate(texts):
        await assignment.hand_in(text, label=f"00{number}")
    sent = await download(assignment)
    essays, names = read_grids(sent.file)
    assert essays.rows[0].cells == ["Essay ID", "Essay", "Grade (1 to 5)"]
    assert {row.cells[2] for row in names.rows[1:]} == {f"00{number}" for number in range(7)}

    await teacher.say("/history")
    header, *rows = filled_in(sent.file, texts.get)
    await teacher.upload(sent.file_name.replace(".", " (1)."), write_xlsx([Sheet("Prompt 1", header, rows)]))
    teacher.sees("New grades: 7. Changed: 0. Unchanged: 0. Blank: 0.")
    assert await grades(assignment) == texts


async def test_every_row_that_is_not_taken_is_named(assignment, teacher):
    await assignment.bring_in(as_sheet(dict.fromkeys(TEXTS)))
    header, *rows = filled_in((await download(assignment)).file, TEXTS.get)
    rows[0][2], rows[1][2], rows[2][2] = 7, "good", 2.5
    rows += [[*rows[3][:2], rows[3][2] % 5 + 1], ["", "Typed in by hand", 3], ["#aaaaaaaaaaaa", "", 3]]
    rows += [[rows[4][0], rows[5][1], 1]]
    await teacher.upload("marks.csv", write_csv([header, *rows]))
    report = teacher.sees("New grades: 2.", "Please check (8)").text.splitlines()
    causes = {2: "7 is not", 3: "good", 4: "2.5 is not", 5: "several rows", 8: "several rows"}
    for row, cause in (causes | {9: "ID is missing", 10: "no essay with that ID", 11: "sorted"}).items():
        assert any(f"row {row}:" in line and cause in line for line in report), (row, report)
    taken = {text: grade for text, grade in (await grades(assignment)).items() if grade}
    assert taken == {text: grade for _, text, grade in rows[4:6]}


async def test_an_old_sheet_does_not_undo_a_newer_grade(assignment, teacher):
    await assignment.bring_in(as_sheet({"It needs water.": 2}))
    sent = await download(assignment)
    await assignment.open_prompt("Graded (1)", "4")
    await teacher.upload(sent.file_name, sent.file)
    teacher.sees("row 2", "I kept the newer one")
    assert await grades(assignment) == {"It needs water.": 4}


async def test_an_anonymous_sheet_has_no_names_and_no_order(assignment):
    for number, text in enumerate(TEXTS):
        await assignment.hand_in(text, label=f"Secret {number}")
    await assignment.set_rule("Make it anonymous", "for good")
    _, names = grids = read_grids((await download(assignment)).file)
    assert "Secret" not in repr(grids)
    codes = [row.cells[0] for row in names.rows[1:]]
    assert codes == sorted(codes)


async def test_an_import_is_whole_or_nothing_and_never_doubles(assignment, teacher):
    rows = [
        ("氏名", "本文", "評点"),
        ("髙学生", "光と水が要る。", "３"),
        ("学生B", "わからない。", ""),
        ("学生C", "わからない。", 9),
    ]
    await assignment.bring_in(write_csv(rows).decode("utf-8-sig").encode("cp932"))
    teacher.sees("Nothing was imported", "row 4")
    assert not await assignment.essays()
    mended = write_csv([*rows[:3], ("学生C", "わからない。", 1)])
    await teacher.tap("Send the corrected file")
    await teacher.upload("earlier.csv", mended)
    teacher.sees("New essays: 3. Grades: 2.")
    await assignment.bring_in(mended)
    teacher.sees("New essays: 0.", "3 essays were already here")
    assert (await assignment.essays())["光と水が要る。"].label == "髙学生"

    await assignment.open_prompt("Spreadsheets", "delete imported", "Delete them")
    teacher.sees("No essays yet")
    assert not await assignment.essays()


async def test_a_file_that_is_no_sheet_changes_nothing(assignment, teacher):
    await assignment.bring_in(as_sheet({"It needs water.": 2}))
    await download(assignment)
    await teacher.upload("photo.jpg", b"\xff\xd8", media="photo")
    teacher.sees("not a spreadsheet")
    await teacher.upload("other.csv", "question,answer\nTwo and two?,4\n")
    teacher.sees("I took no grades", "“Essay ID” and “Grade”")


async def test_an_import_names_what_it_leaves_out(assignment, teacher):
    essays = Sheet("Week 1", ["Name", "Essay"], [["S1", "It needs water."], ["S2", None]])
    await assignment.bring_in(write_xlsx([essays, essays]), "weeks.xlsx")
    teacher.sees("Nothing was imported", "Several of its sheets")
    await assignment.bring_in(write_xlsx([essays, Sheet("Notes", ["Room"], [["B12"]])]), "week.xlsx")
    teacher.sees("New essays: 1.", "row 3: There is no essay", "Notes")


async def test_one_file_can_hold_the_essays_of_several_prompts(chat, teacher):
    prompts = (Prompt(id="sun", text="Why sun?"), Prompt(id="rain", text="Why rain?", scale=(0, 10)))
    await chat.serve("weather", Exam(title="Weather", prompts=prompts))
    rows = [("prompt", "text", "grade"), ("2", "To drink.", 9), ("why sun?", "To grow.", 4)]
    await teacher.tap_data("grading:weather")
    await teacher.tap("Spreadsheets", "Prompt 1: import essays")
    await teacher.upload("all.csv", write_csv([*rows, ("3", "To blow.", 1), ("sun", "To see.", 9)]))
    teacher.sees("Nothing was imported", "row 4: “3” is none", "row 5: The grade 9")
    await teacher.tap("Send the corrected file")
    await teacher.upload("all.csv", write_csv(rows))
    essays = await stored(chat.store, Essay)
    assert {(essay.prompt, essay.grade) for essay in essays} == {("rain", 9), ("sun", 4)}
