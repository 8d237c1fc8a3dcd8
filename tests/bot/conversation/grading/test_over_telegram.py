"""A three-prompt assignment from zero grades to released scores, through `mitate serve` and its worker."""

import asyncio
import re
from collections import Counter

from config.sheets import Sheet, write_xlsx
from tests.support.assignments import answers, filled_in

PROMPTS = [f"What does a plant need in {season}?" for season in ("spring", "summer", "autumn")]
STUDENTS, GRADED = 20, 14
FOREIGN = "Meine Lieblingsmannschaft hat gestern leider wieder hoch verloren, schade eigentlich."


async def tap(person, label, then=""):
    person.tap(label)
    return await person.hears(then)


async def say(person, text, then):
    person.say(text)
    return await person.hears(then)


async def set_assignment(teacher):
    """Returns the command that its link sends."""
    await say(teacher, "/teach", "New class")
    await tap(teacher, "New class", "name")
    await say(teacher, "Biology", "Essay assignment")
    await tap(teacher, "Essay assignment", "title")
    await say(teacher, "Plants", "prompt 1")
    for number, prompt in enumerate(PROMPTS, 1):
        await say(teacher, prompt, "Any length")
        await tap(teacher, "Any length", "No reference answer")
        await tap(teacher, "No reference answer", "Finish")
        await tap(teacher, *(("Another prompt", "Type prompt") if number < 3 else ("Finish", "Trial run")))
    opened = await tap(teacher, "Open", "?start=t_")
    return "/start " + re.search(r"start=(t_\w+)", opened.text)[1]


async def write(student, link, essays):
    await say(student, link, "name")
    await say(student, str(student.id), "Essay 1 of 3")
    for essay in essays:
        await say(student, essay, "[Submit]")
        await tap(student, "Submit", "when your instructor releases it")


async def test_three_prompts_from_zero_grades_to_released_scores(api, deployment):
    teacher = api.person("Teacher")
    await deployment.serve("paper", MITATE_INSTRUCTORS=teacher.id)
    link = await set_assignment(teacher)
    truth = answers(3 * STUDENTS)
    texts = list(truth)
    written = {api.person(f"Student {n}"): texts[3 * n : 3 * n + 3] for n in range(STUDENTS)}
    stray = api.person("Stray")
    for student, essays in [*written.items(), (stray, [FOREIGN] * 3)]:
        await write(student, link, essays)

    screen = await tap(teacher, "Grade essays", "Prompt 3")
    while screen.text.count(f"{STUDENTS + 1} essays") < 3:
        await asyncio.sleep(0.3)
        teacher.tap_data(f"grading:{link.removeprefix('/start t_')}")
        screen = await teacher.hears("Prompt 3")

    # The first prompt is graded in the chat.
    await tap(teacher, "Prompt 1", "No scorer yet")
    screen, graded = await tap(teacher, "Grade essays", "Your grade"), set()
    while len(graded) < GRADED:
        text = next((line for line in screen.text.splitlines() if line in truth), None)
        graded |= {text} - {None}
        screen = await tap(teacher, str(truth[text]) if text else "Skip", "Your grade")
    await tap(teacher, "Stop", "Refresh")

    # The other two are graded in a workbook.
    await tap(teacher, "Spreadsheets", "Download")
    sent = await tap(teacher, "Download", lambda shown: shown.file)
    graded |= {text for essays in list(written.values())[:GRADED] for text in essays[1:]}
    header, *rows = filled_in(sent.file.content, lambda text: truth[text] if text in graded else None)
    teacher.upload(sent.file.name, write_xlsx([Sheet("Grades", header, rows)]))
    await teacher.hears(f"New grades: {2 * GRADED}.")
    for _ in range(2):
        await teacher.hears(f"from {GRADED} essays", within=200)  # The worker first loads the encoder.

    for number in (1, 2, 3):
        await tap(teacher, "Go to the essays" if number == 1 else "Back", "Prompt 3:")
        # Training after grades in the chat is not announced, and may come last.
        while f"from {GRADED} essays" not in (await tap(teacher, f"Prompt {number}:", "[Graded (")).text:
            await asyncio.sleep(0.3)
            await tap(teacher, "Back", "Prompt 3:")
        await tap(teacher, "Score the rest", "scored.")
    assert not any("out of 5" in str(student) for student in written)
    await tap(teacher, "Back", "Prompt 3:")
    await tap(teacher, "Release to students", "cannot be taken back")
    await tap(teacher, "Release now", f"Released: grades {3 * GRADED}")

    kinds = Counter()
    for student, essays in written.items():
        result = await student.hears("Essay 3:")
        for number, text in enumerate(essays, 1):
            line = re.search(rf"Essay {number}: (?:(\d) out of 5 \((.*)\)|waiting)", result.text)
            kinds[line[2]] += 1
            if text in graded:
                assert line.groups() == (str(truth[text]), "your instructor's grade")
            elif line[1]:
                assert line[2] == "automatic score" and abs(int(line[1]) - truth[text]) <= 1
    assert kinds["automatic score"] >= 9
    assert (await stray.hears("Essay 3:")).text.count("waiting for your instructor") == 3
    assert "Traceback" not in deployment.output
