"""Make the pictures of docs/results.md: simulated people, put through the bot's own screens and jobs.

Run from the repository's root: python -m docs.pictures.results [--out FOLDER]. The report needs Chromium.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL import Image

from bot.conversation.effects import Job
from bot.conversation.ledger import Ledger
from bot.records.attempts import Attempt
from bot.records.people import Session
from bot.store import open_store
from config.catalogue import plain
from config.exam import Exam
from config.measurement import Length
from config.readers import load_exam
from config.settings import Settings
from tests.support.chat import DAY, OPERATOR, Chat
from tests.support.cohorts import TEST, person_id, plant_attempt, plant_member, plant_test
from tests.support.people import ratings, right_or_wrong

CLASS_NAMES = {"en": ("English 1", "Student {}"), "ja": ("英語 I", "学生{}")}


def save(path: Path, picture: bytes, width: int = 720) -> None:
    image = Image.open(BytesIO(picture)).convert("RGB")
    image.thumbnail((width, 10 * width))
    image.quantize(256).save(path, optimize=True)


def screenshot(page: bytes, height: int) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "report.html").write_bytes(page)
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--hide-scrollbars"]
        flags += [f"--user-data-dir={folder / 'profile'}", f"--window-size=900,{height}"]
        flags += [f"--screenshot={folder / 'report.png'}", *(["--no-sandbox"] if as_root else [])]
        browser = shutil.which("chromium") or "chromium"
        subprocess.run([browser, *flags, (folder / "report.html").as_uri()], check=True, capture_output=True)
        return (folder / "report.png").read_bytes()


@asynccontextmanager
async def new_chat(language: str) -> AsyncIterator[Chat]:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(_env_file=None, redis_url=None, mitate_data_dir=Path(folder))
        async with await open_store(settings) as store:
            chat = Chat(store, settings)
            chat.operator.language = language
            yield chat


def choices_for(exam: Exam, marks: list[int], turn: int) -> list[int]:
    choices = []
    for place, (item, right) in enumerate(zip(exam.items, marks, strict=True)):
        fitting = [n for n, choice in enumerate(item.choices) if (choice in item.correct) == bool(right)]
        choices.append(fitting[(turn * place // 3) % len(fitting)])
    return choices


async def quiz_pictures(out: Path, language: str, height: int) -> None:
    """A class of 40 on twelve of the placement test's questions, one of them given a wrong key."""
    bank = load_exam("placement").exam
    items = tuple(item for item in bank.items if item.kind == "single")[::4][:12]
    exam = Exam(
        title=bank.in_language(language).title, language=language, items=items, length=Length(stop="full")
    )
    wrong = next(choice for choice in items[1].choices if choice not in items[1].correct)
    mis_keyed = items[0], items[1].model_copy(update={"correct": (wrong,)}), *items[2:]
    marks = right_or_wrong(36, len(items), slope=2.2)[0].tolist()
    class_name, name = CLASS_NAMES[language]

    def plant(ledger: Ledger) -> None:
        keyed = exam.model_copy(update={"items": mis_keyed})
        version = plant_test(ledger, OPERATOR, keyed, 40, class_name, name)
        for student, row in enumerate(marks, 1):
            plant_member(ledger, student)
            plant_attempt(ledger, version, student, choices_for(exam, row, student))

    async with new_chat(language) as chat:
        await chat.transact(plant)
        await chat.operator.tap_data(f"chart:{TEST}")
        save(out / f"results-levels-{language}.png", chat.operator.last.file)
        await chat.operator.tap_data(f"report:{TEST}")
        save(out / f"results-report-{language}.png", screenshot(chat.operator.last.file, height), 900)


async def attempt_picture(out: Path, language: str, _height: int) -> None:
    """One student takes the placement test three times, and knows more each time."""
    exam = load_exam("placement").exam
    places = {item.id: place / len(exam.items) for place, item in enumerate(exam.items)}
    async with new_chat(language) as chat:
        await chat.serve("placement")
        student = chat.person("Student 1", language)
        for known in (0.3, 0.45, 0.7):
            await student.say("/start placement")
            while item_id := await chat.transact(partial(item_on_screen, student.id)):
                item = next(item for item in exam.items if item.id == item_id)
                wrong = next((choice for choice in item.choices if choice not in item.correct), "no idea")
                await student.say(item.correct[0] if places[item_id] < known else wrong)
        await student.tap(plain(language, "quiz.picture"))
        save(out / f"results-attempt-{language}.png", student.last.file)


def item_on_screen(person: str, ledger: Ledger) -> str | None:
    attempt_id = ledger.need(Session, person).attempt
    return attempt_id and ledger.need(Attempt, attempt_id).asking


async def health_pictures(out: Path, language: str, height: int) -> None:
    """A workplace screened for five months; one person's checks include a shortened and a worrying one."""
    own = [[2, 2, 2, -1, 2, -1, -1, -1, 0], [2, 2, 2, 2, 1, 2, 1, 1, 0], [1, 1, 1, 1, 1, 1, 1, 0, 1]]
    own += [[1, 1, None, 1, 1, 1, 1, 0, 0], [1, 0, 1, 1, 0, 1, 0, 0, 0]]

    def plant(ledger: Ledger) -> str:
        version = plant_test(ledger, OPERATOR, load_exam("mood-check").exam, class_name="")
        for month, people in enumerate((120, 110, 64, 31, 12), 1):
            when = {"number": month, "at": ledger.now - (5 - month) * 30 * DAY}
            for person, row in enumerate(ratings(people, 9, month).tolist(), 2):
                plant_attempt(ledger, version, person, row, **when)
            last = plant_attempt(ledger, version, 1, own[month - 1], worrying=month == 3, **when)
        ledger.put(Session(id=person_id(1), language=language))
        return last.id

    async with new_chat(language) as chat:
        attempt_id = await chat.transact(plant)
        await chat.operator.tap_data(f"chart:{TEST}")
        save(out / f"results-months-{language}.png", chat.operator.last.file)
        await chat.operator.tap_data(f"report:{TEST}")
        save(out / f"results-health-report-{language}.png", screenshot(chat.operator.last.file, height), 900)
        person = chat.person("Employee 1", language, person_id(1))
        trend = Job(name="trend-picture", args={"attempt": attempt_id}, person=person.id)
        await chat.transact(lambda ledger: ledger.do(trend))
        save(out / f"results-trend-{language}.png", person.last.file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent)
    parser.add_argument("--height", type=int, default=860, help="of the reports' screenshots")
    arguments = parser.parse_args()
    for language in ("en", "ja"):
        for make in (quiz_pictures, attempt_picture, health_pictures):
            asyncio.run(make(arguments.out, language, arguments.height))


if __name__ == "__main__":
    main()
