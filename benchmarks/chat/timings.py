"""The time of every command and chat action, on a small input and on one ten times its size.

python -m benchmarks.chat.timings [commands] [actions] [--seed 0]

The inputs are generated from the seed. Times are as a user waits them: a command from start to exit,
a chat action from the update reaching the Bot API stand-in to the reply reaching it.
"""

import argparse
import asyncio
import csv
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.chat.rig import installation, plant_class, question_sheet, wait_for_jobs
from benchmarks.tables import print_table
from config.readers import load_exam
from tests.support.botapi import Person, Shown
from tests.support.classroom import ESSAY_TEST, essay_text, is_essay_result
from tests.support.cohorts import CLASS, TEST
from tests.support.people import right_or_wrong, write_sheet

SCALES = (1, 10)
Times = dict[str, float]


def _write_inputs(folder: Path, scale: int, seed: int) -> None:
    random = Random(seed)
    (folder / "questions.csv").write_bytes(question_sheet(100 * scale, random))
    table = [
        [f"e{n}", *(round(random.uniform(p, p + 0.3), 2) for p in (0.65, 0.35, 0.05))]
        for n in range(10 * scale)
    ]
    write_sheet(folder / "table.csv", ["item", "good", "fair", "poor"], table)
    marks, _ = right_or_wrong(500 * scale, 20, seed)
    write_sheet(folder / "responses.csv", [f"q{n}" for n in range(1, 21)], marks.tolist())
    with (folder / "essays.csv").open("w", encoding="utf-8", newline="") as file:
        grades = (random.randint(1, 5) for _ in range(50 * scale))
        csv.writer(file).writerows(
            [("text", "grade"), *((essay_text(random, 20 + 15 * n), n) for n in grades)]
        )


_COMMANDS = {
    "`--help`": "--help",
    "`chat paper`, to the first question and out": "chat paper",
    "`doctor`": "doctor",
    "`check`, 100 questions": "check questions.csv",
    "`plan --questions 4`, 10 items": "plan table.csv --questions 4",
    "`calibrate`, 500 people × 20 items": "calibrate responses.csv --cuts 10 --out fitted.toml",
    "`replay --questions 6`, 500 people": "replay fitted.toml responses.csv --questions 6 --out rows.csv",
    "`essays train`, 50 essays": "essays train essays.csv --out scorer --no-cache",
    "`essays score`, 50 essays": "essays score scorer essays.csv --out scored.csv --no-cache",
    "`essays evaluate`, 50 essays": "essays evaluate essays.csv --no-cache",
    "`export`, 300 attempts": f"export {TEST} --out results.xlsx",
    "`report`, 300 attempts": f"report {TEST} --out report.html",
    "`backup`, 300 attempts": "backup all.backup",
    "`restore --replace`, 300 attempts": "restore all.backup --replace",
}


async def commands(scale: int, seed: int) -> Times:
    times = {}
    async with installation("SQLite") as (deployment, _):
        _write_inputs(deployment.folder, scale, seed)
        await plant_class(deployment, "1", 300 * scale, seed)
        for name, arguments in _COMMANDS.items():
            began = time.perf_counter()
            process = deployment.start(*arguments.split(), OMP_NUM_THREADS=None)
            assert await asyncio.to_thread(process.wait) == 0, process.output
            times[name] = time.perf_counter() - began
    return times


async def actions(scale: int, seed: int) -> Times:
    times = {}
    random = Random(seed)

    async def timed(name: str, person: Person, act: Callable[[], object], wanted: object = "") -> Shown:
        began = time.perf_counter()
        act()
        shown: Shown = await person.hears(wanted, within=300)
        times[name] = shown.at - began
        await asyncio.sleep(0.05)
        return shown

    def is_file(shown: Shown) -> object:
        return shown.file

    async with installation("SQLite") as (deployment, _):
        teacher, student = deployment.api.person("Teacher"), deployment.api.person()
        await plant_class(deployment, str(teacher.id), 100 * scale, seed)
        await deployment.serve("paper", ESSAY_TEST, MITATE_INSTRUCTORS=teacher.id)
        await wait_for_jobs(deployment)
        [prompt] = load_exam(ESSAY_TEST).exam.prompts

        def say(person: Person, text: str) -> Callable[[], object]:
            return partial(person.say, text)

        def tap(person: Person, label: str) -> Callable[[], object]:
            return partial(person.tap, label)

        def press(data: str) -> Callable[[], object]:
            return partial(teacher.tap_data, data)

        for _ in range(5 * scale):
            await timed(
                "Begin a test, with 5 earlier attempts", student, say(student, "/start paper"), "Question 1"
            )
            await timed("Answer by button", student, tap(student, "A"), "Question 2")
            await timed("Answer by typing", student, say(student, "B"), "Question 3")
            await timed("Answer by button", student, tap(student, "A"), "Question 4")
            await timed("Last answer, to the level", student, tap(student, "A"), "Your level")
        # Twice, and the second time counts: a worker loads a library when it first needs it.
        for _ in range(2):
            await timed("The level as a picture", student, tap(student, "picture"), is_file)
            await timed("/history, 5 attempts", student, say(student, "/history"))
            await timed("/mydata, 5 attempts", student, say(student, "/mydata"), is_file)
            await timed("/start, the menu", student, say(student, "/start"))
            await timed("Begin an essay", student, say(student, f"/start {ESSAY_TEST}"), prompt.text)
            part = essay_text(random, max(prompt.min_length, 15 * scale))
            await timed("Add to an essay, 20 or 150 words", student, say(student, part), "So far")
            await timed("Submit it, to its score", student, tap(student, "Submit"), is_essay_result)

            await timed("/teach", teacher, say(teacher, "/teach"))
            await timed("The class's QR code", teacher, press(f"qr:{CLASS}"), is_file)
            await timed("The list of 100 students", teacher, press(f"students:{CLASS}"))
            await timed("Results of 100 attempts", teacher, press(f"results:{TEST}"), "Results:")
            for name, label in (
                ("Their chart", "Chart"),
                ("Their report", "Report"),
                ("Their xlsx", "Excel"),
            ):
                await timed(name, teacher, tap(teacher, label), is_file)
            await timed("Ask to add a test", teacher, press(f"add-test:{CLASS}"))
            upload = partial(teacher.upload, "week.csv", question_sheet(100 * scale, random))
            await timed("Upload 100 questions, to the preview", teacher, upload, "closed until")
        await timed("Ask to be forgotten", student, say(student, "/forget"))
        await timed("Erase 5 attempts", student, tap(student, "Erase everything"), "is erased")
    return times


async def main() -> None:
    parts = {"commands": (commands, "Command", "s", 1, 2), "actions": (actions, "In the chat", "ms", 1000, 0)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="both by default")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.parts or parts:
        part, heading, unit, factor, digits = parts[name]
        small, large = [await part(scale, options.seed) for scale in SCALES]
        rows = ([what, *(f"{factor * one[what]:,.{digits}f}" for one in (small, large))] for what in small)
        print_table([heading, f"As stated, {unit}", f"Ten times that, {unit}"], rows)


if __name__ == "__main__":
    asyncio.run(main())
