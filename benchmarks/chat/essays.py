"""Times grading and scoring as their users meet them: over the Bot API, with `serve` and its worker.

Usage: python -m benchmarks.chat.essays [--data ASAP_SAS.csv] [--crowd 300]
"""

import argparse
import asyncio
import time
from pathlib import Path
from statistics import median

from benchmarks.chat.rig import installation
from benchmarks.tables import print_table
from bot.records.scorers import Pile, Scorers
from bot.store import Store
from config.essay_sheet import read_essays
from config.sheets import write_csv
from tests.support.botapi.chats import Person

TEST = """
title = "Experiment"
[[prompts]]
id = "replicate"
text = "What further information would you need in order to replicate the experiment?"
scale = [0, 3]
"""
GRADED, UNGRADED, REPEATS = 260, 40, 15
PATIENCE = 240


async def drafted(student: Person, text: str) -> Person:
    student.say("/start experiment")
    await student.hears("Write in one message", PATIENCE)
    student.say(text)
    await student.hears("[Submit]", PATIENCE)
    return student


async def seconds_to_score(student: Person) -> float:
    began = time.perf_counter()
    student.tap("Submit")
    return float((await student.hears("Essay:", PATIENCE)).at - began)


async def settled(store: Store, scorer_id: str, after: int) -> tuple[float, int]:
    """When the scorer has learnt a revision later than `after`, and that revision."""
    while True:
        pile = Pile.model_validate_json((await store.read([Pile.key_of(scorer_id)]))[0] or b"")
        if pile.learnt == pile.revision > after:
            return time.perf_counter(), pile.revision
        await asyncio.sleep(0.02)


async def grade(teacher: Person, store: Store, grades: dict[str, int]) -> tuple[list[float], list[float]]:
    """The seconds from each grade to the next essay, and to the retrained scorer."""
    listed = (await store.read([Scorers.key_of("experiment")]))[0] or b""
    [scorer_id] = Scorers.model_validate_json(listed).scorers
    _, revision = await settled(store, scorer_id, 0)
    teacher.tap("Grade essays")
    screen, shown, retrained = await teacher.hears("Your grade"), [], []
    for _ in range(REPEATS):
        await asyncio.sleep(1)
        began = time.perf_counter()
        teacher.tap(str(grades[max((text for text in grades if text in screen.text), key=len)]))
        screen = await teacher.hears("Your grade")
        done, revision = await settled(store, scorer_id, revision)
        shown.append(screen.at - began)
        retrained.append(done - began)
    return shown, retrained


async def main(data: Path, crowd: int) -> None:
    essays = {one.text: int(one.grade or 0) for one in read_essays(data).essays if one.prompt == "1"}
    taught, rest = list(essays)[: GRADED + UNGRADED], list(essays)[GRADED + UNGRADED :]
    rest.sort(key=lambda text: abs(len(text) - 400))
    rows = [(text, essays[text] if place < GRADED else None) for place, text in enumerate(taught)]
    async with installation("SQLite") as (deployment, _):
        api, teacher = deployment.api, deployment.api.person("Teacher")
        (deployment.folder / "experiment.toml").write_text(TEST, "utf-8")
        await deployment.serve("experiment.toml", MITATE_INSTRUCTORS=teacher.id, OMP_NUM_THREADS=None)
        teacher.say("/teach")
        teacher.tap_data("grading:experiment")
        for label, then in (("Spreadsheets", "Prompt 1"), ("import essays", "import essays")):
            await teacher.hears(then)
            teacher.tap(label)
        await teacher.hears("one essay a row")
        began = time.perf_counter()
        teacher.upload("earlier.csv", write_csv([("text", "grade"), *rows]))
        first = (await teacher.hears("Agreement with your grades", PATIENCE)).at - began
        async with await deployment.open_store() as store:
            shown, retrained = await grade(teacher, store, {text: essays[text] for text in taught})
        await asyncio.sleep(2)
        alone = [await seconds_to_score(await drafted(api.person("Alone"), text)) for text in rest[:REPEATS]]
        texts = rest[REPEATS : REPEATS + crowd]
        students = await asyncio.gather(*(drafted(api.person("Crowd"), text) for text in texts))
        together = await asyncio.gather(*map(seconds_to_score, students))
    print_table(
        ["From", "To", "Seconds"],
        [
            (
                f"sending {len(rows)} essays, {GRADED} graded, to a cold worker",
                "the agreement",
                f"{first:.1f}",
            ),
            ("tapping a grade", "the next essay (median)", f"{median(shown):.3f}"),
            ("tapping a grade", "the retrained scorer (median)", f"{median(retrained):.2f}"),
            ("Submit, one essay of 400 characters", "its score (median)", f"{median(alone):.3f}"),
            (f"Submit, {len(texts)} such essays at once", "the first score", f"{min(together):.1f}"),
            (f"Submit, {len(texts)} such essays at once", "the last score", f"{max(together):.1f}"),
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data/essays/asap_sas.csv"))
    parser.add_argument("--crowd", type=int, default=300)
    options = parser.parse_args()
    asyncio.run(main(options.data, options.crowd))
