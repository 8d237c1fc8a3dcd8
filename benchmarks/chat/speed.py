"""The bot under load, through the Bot API stand-in, which shares the machine with it.

python -m benchmarks.chat.speed [throughput] [latency] [paperwork] [lecture] [growth]
"""

import argparse
import asyncio
import contextlib
import gc
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.chat.load import Crowd, percentiles, span_of
from benchmarks.chat.rig import cpu_seconds, installation, megabytes, plant_class, prepare, question_sheet
from benchmarks.tables import print_table
from bot.conversation.effects import Message, Send, Write
from bot.records.attempts import Attempt, Standing
from bot.records.people import Session
from bot.runtime.queues import to_commit
from bot.store import Commit, Store
from bot.store.backup import load_backup
from tests.support import cohorts
from tests.support.botapi import FloodLimits
from tests.support.classroom import ESSAY_TEST, Student, audit, is_essay_result, stored
from tests.support.processes import Deployment, Process

TEST = "placement"
STORES = ("SQLite", "Redis")
BASELINE = Path(__file__).with_name("baseline.py")
API_LATENCY = 0.05


@contextlib.asynccontextmanager
async def serving(
    backup: Path, store: str, *, webhook: bool = False, **stand_in: Any
) -> AsyncIterator[tuple[Deployment, Process]]:
    async with installation(store, **stand_in) as (deployment, _):
        async with await deployment.open_store() as opened:
            await load_backup(opened, backup)
        rate = 30 if stand_in.get("limits") else 0
        bot = await deployment.serve(
            TEST, ESSAY_TEST, "paper", webhook=webhook, MITATE_SEND_RATE=rate, OMP_NUM_THREADS=None
        )
        # The stand-in's own collections would be timed as the bot's delays.
        gc.collect()
        gc.disable()
        yield deployment, bot
        gc.enable()


async def _flat_out(crowd: Crowd, bot: Process, *, to_the_end: bool) -> tuple[float, float]:
    """Answers a second, and the bot's CPU milliseconds for each."""
    async with crowd.taking(TEST, to_the_end=to_the_end):
        before = cpu_seconds(bot.pid)
        start, end = await span_of(5)
        used = cpu_seconds(bot.pid) - before
    answers = len(crowd.waits(start, end))
    return answers / (end - start), 1000 * used / answers


async def throughput(backup: Path) -> None:
    rows = []
    for concurrency in (1, 16, 24, 32, 64):
        async with installation("none", latency=API_LATENCY) as (deployment, _):
            api = deployment.api
            bot = deployment.spawn(sys.executable, BASELINE, concurrency, 14)
            await bot.reaches(lambda api=api: api.calls["getUpdates"], "the baseline to start")
            rate, cpu = await _flat_out(Crowd(api, 5 * concurrency), bot, to_the_end=False)
            rows.append((f"Plain python-telegram-bot, {concurrency} at once", rate, cpu, megabytes(bot.pid)))
    best = max(row[1] for row in rows)
    for store in STORES:
        for intake in ("polling", "webhook"):
            async with serving(backup, store, webhook=intake == "webhook", latency=API_LATENCY) as running:
                deployment, bot = running
                crowd = Crowd(deployment.api, 320)
                rate, cpu = await _flat_out(crowd, bot, to_the_end=True)
                rows.append((f"Mitate, {store}, {intake}", rate, cpu, megabytes(bot.pid)))
                async with await deployment.open_store() as opened:
                    await audit(opened, crowd.students[:50])
    print_table(
        ["Bot", "Answers a second", "Times the best baseline", "CPU ms an answer", "Peak MB"],
        (
            [name, f"{rate:.0f}", f"{rate / best:.1f}", f"{cpu:.2f}", f"{peak:.0f}"]
            for name, rate, cpu, peak in rows
        ),
    )


async def _hand_in(writer: Student, draft: tuple[str, Any], after: float) -> None:
    await asyncio.sleep(after)
    await writer.submit(*draft)
    await writer.person.hears(is_essay_result, within=600)


async def latency(backup: Path) -> None:
    rows = []
    for store, intake in (("SQLite", "polling"), ("Redis", "webhook")):
        async with serving(backup, store, webhook=intake == "webhook") as (deployment, _):
            first, *writers = Crowd(deployment.api, 301).students
            await _hand_in(first, await first.draft_essay(), after=0)
            drafts = await asyncio.gather(*(writer.draft_essay() for writer in writers))
            crowd = Crowd(deployment.api, 200, rate=100)
            async with crowd.taking(TEST):
                quiet = await span_of(15)
                await asyncio.gather(*map(_hand_in, writers, drafts, (place / 100 for place in range(300))))
                busy = quiet[1], time.perf_counter()
            for span, beside in (
                (quiet, "nothing"),
                (busy, f"300 essays, scored in {busy[1] - busy[0]:.0f} s"),
            ):
                waits = crowd.waits(*span)
                rate = f"{len(waits) / (span[1] - span[0]):.0f}"
                rows.append([f"{store}, {intake}", beside, rate, *percentiles(waits, 50, 99, 100)])
    print_table(["Set-up", "Meanwhile", "Answers a second", "Median ms", "p99 ms", "Longest ms"], rows)


async def paperwork(backup: Path) -> None:
    """An instructor's largest requests, while others answer a hundred times a second."""
    rows = []
    for store in STORES:
        async with serving(backup, store) as (deployment, _):
            teacher = deployment.api.person("Teacher")
            await plant_class(deployment, str(teacher.id), 10_000, seed=0)
            teacher.say("/teach")
            teacher.tap_data(f"results:{cohorts.TEST}")
            await teacher.hears("Results:")
            crowd = Crowd(deployment.api, 200, rate=100)
            async with crowd.taking(TEST):
                began = time.perf_counter()
                teacher.tap("Excel")
                exported = (await teacher.hears(lambda shown: shown.file)).at
                teacher.tap_data(f"add-test:{cohorts.CLASS}")
                await teacher.hears("")
                teacher.upload("bank.csv", question_sheet(1000, Random(0)))
                checked = (await teacher.hears("closed until")).at
            for name, start, end in (
                ("An export of 10,000 attempts", began, exported),
                ("An upload of 1,000 questions", exported, checked),
            ):
                rows.append(
                    [store, name, f"{end - start:.1f}", *percentiles(crowd.waits(start, end), 50, 100)]
                )
    print_table(["Store", "Meanwhile", "It takes, s", "Next question, median ms", "Longest ms"], rows)


async def lecture(backup: Path) -> None:
    """With Telegram's limits enforced by the stand-in and kept by the bot."""
    async with serving(backup, "SQLite", latency=API_LATENCY, limits=FloodLimits()) as (deployment, _):
        api = deployment.api
        students = Crowd(api, 300).students
        start = time.perf_counter()
        await asyncio.gather(*(student.take("paper") for student in students))
        took = time.perf_counter() - start
        firsts = [student.person.log[0].at for student in students]
        served = sorted(range(len(students)), key=firsts.__getitem__)
        waits = [wait for student in students for _, wait in student.waits]
        calls = api.calls["editMessageText"] + api.calls["answerCallbackQuery"] + api.calls["sendMessage"]
        rows = [
            ["The last first question arrives after", f"{max(firsts) - start:.1f} s"],
            ["Most places that anybody lost in the queue", max(at - came for at, came in enumerate(served))],
            ["Longest wait for a next question", f"{max(waits):.1f} s"],
            ["All have their level after", f"{took:.0f} s"],
            ["Bot API calls an answer", f"{(calls - len(students)) / len(waits):.2f}"],
        ]

        crowd = Crowd(api, 60, rate=10)
        async with crowd.taking(TEST), await deployment.open_store() as store:
            await asyncio.sleep(3)
            alone = await span_of(10)
            reminders = [
                Send(to=str(one.person.id), message=Message(html="Due"), bulk=True) for one in students
            ]
            await store.commit(to_commit(reminders, time.time(), {}))
            beside = await span_of(10)
            reminded = sum(student.person.log[-1].text == "Due" for student in students)
        for span, name in ((alone, "alone"), (beside, f"while {reminded} reminders go out")):
            median, longest = percentiles(crowd.waits(*span), 50, 100)
            rows.append(
                [f"Median and longest wait at 10 answers a second, {name}", f"{median}, {longest} ms"]
            )
        rows.append(
            ["Calls refused with 429", sum(n for (_, status), n in api.refusals.items() if status == 429)]
        )
    print_table(["300 students start a four-question test at once", "Measured"], rows)


async def _fill(store: Store, model: Attempt, count: int) -> None:
    """Copies of a real attempt, each by a person of its own."""
    for first in range(0, count, 500):
        records = []
        for number in range(first, first + 500):
            person, attempt = f"9{number:09}", f"copy{number:08}"
            standing = Standing.id_for(TEST, person)
            records += [
                model.model_copy(update={"id": attempt, "person": person}),
                Standing(id=standing, test=TEST, person=person, attempts=[attempt], begun=1),
                Session(id=person, tests=[TEST]),
            ]
        await store.commit(
            Commit([Write(one.key, one.model_dump_json().encode(), one.indexes()) for one in records])
        )


async def growth(backup: Path) -> None:
    rows = []
    for store in STORES:
        for count in (1_000, 100_000):
            async with serving(backup, store) as (deployment, bot), await deployment.open_store() as opened:
                await Crowd(deployment.api, 1).students[0].take(TEST)
                await _fill(opened, (await stored(opened, Attempt))[0], count)
                crowd = Crowd(deployment.api, 100, rate=100)
                async with crowd.taking(TEST):
                    before = cpu_seconds(bot.pid)
                    span = await span_of(10)
                    used = cpu_seconds(bot.pid) - before
                waits = crowd.waits(*span)
                costs = f"{1000 * used / len(waits):.2f}", f"{megabytes(bot.pid):.0f}"
                rows.append([store, f"{count:,}", *percentiles(waits, 50, 99), *costs])
    print_table(["Store", "Attempts stored", "Median ms", "p99 ms", "CPU ms an answer", "Peak MB"], rows)


async def main() -> None:
    parts = {part.__name__: part for part in (throughput, latency, paperwork, lecture, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all of them by default")
    parser.add_argument("--prepared", type=Path, help="keep the solved and trained store in this file")
    options = parser.parse_args()
    chosen = [parts[name] for name in options.parts or parts]
    with tempfile.TemporaryDirectory() as folder:
        backup = options.prepared or Path(folder, "prepared.backup")
        if not backup.exists():
            await prepare(backup, TEST, ESSAY_TEST)
        for part in chosen:
            await part(backup)


if __name__ == "__main__":
    asyncio.run(main())
