"""Make the pictures of the guides: the bot's own messages and buttons, drawn as chat bubbles.

Run from the repository's root: python -m docs.pictures.chats. It needs Chromium.
"""

import asyncio
from html import escape
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageChops

from config.readers import load_exam
from docs.pictures.results import new_chat, save, screenshot
from tests.support.answering import answer
from tests.support.chat import Shown
from tests.support.samples import CHECK_TOML, QUIZ_CSV, SAFETY_QUESTION

STYLE = """
body { margin: 0; padding: 14px; background: #dfe8ee; font: 15px/1.35 "Noto Sans CJK JP", sans-serif;
       display: grid; grid-template-columns: 1fr 1fr; gap: 18px; align-items: start; }
article { margin-bottom: 12px }
.text { background: white; border-radius: 12px; padding: 9px 12px;
        white-space: pre-wrap; overflow-wrap: anywhere }
blockquote { margin: 0; padding-left: 8px; border-left: 3px solid #2f6f9f; display: inline-block }
.row { display: flex; gap: 3px; margin-top: 3px }
.row span { flex: 1; background: #7f9bb0; color: white; border-radius: 8px; padding: 6px; text-align: center }
"""


def bubble(shown: Shown) -> str:
    assert shown.sent is not None
    rows = ("".join(f"<span>{escape(button.label)}</span>" for button in row) for row in shown.sent.buttons)
    keyboard = "".join(f'<div class="row">{row}</div>' for row in rows)
    return f'<article><div class="text">{shown.sent.html}</div>{keyboard}</article>'


def draw(name: str, *columns: list[Shown]) -> None:
    body = "".join(f"<section>{''.join(map(bubble, column))}</section>" for column in columns)
    page = f'<!doctype html><meta charset="utf-8"><style>{STYLE}</style>{body}'
    image = Image.open(BytesIO(screenshot(page.encode(), 1400))).convert("RGB").crop((0, 0, 900, 1250))
    drawn = ImageChops.difference(image, Image.new("RGB", image.size, image.getpixel((0, 0)))).getbbox()
    assert drawn is not None
    cropped = BytesIO()
    image.crop((0, 0, image.width, drawn[3] + 14)).save(cropped, "png")
    save(Path(__file__).parent / f"chat-{name}.png", cropped.getvalue(), 900)


async def quiz(language: str) -> None:
    exam = load_exam("paper").exam.in_language("ja" if language == "ja" else "en")
    async with new_chat(language) as chat:
        await chat.serve("paper")
        student = chat.person(language=language)
        await student.say("/start paper")
        first = student.last
        for right in (True, True, True, False):
            await answer(student, exam, right)
        draw(f"quiz-{language}", [first], [student.last])


async def essay() -> None:
    samples = load_exam("essay-en").exam.prompts[0].samples
    async with new_chat("en") as chat:
        await chat.serve("essay-en")
        student = chat.person()
        await student.say("/start essay-en")
        prompt = student.last
        await student.say(next(sample.text for sample in samples if sample.grade == 4))
        status = student.last
        await student.tap("Submit")
        draw("essay", [prompt], [status, student.last])


async def instructor() -> None:
    async with new_chat("en") as chat:
        teacher, class_screen = chat.operator, await chat.make_class(name="English 1")
        await teacher.tap("＋ Test")
        await teacher.upload("Week 1.csv", QUIZ_CSV + "Largest ocean?,Indian,Pacific,Arctic,E,\n")
        preview = teacher.last
        await teacher.tap("Open")
        draw("instructor", [preview], [class_screen, teacher.last])


async def clinic() -> None:
    async with new_chat("en") as chat:
        nurse = chat.operator
        nurse.name = "Nurse"
        workplace = await chat.make_class(name="Head office")
        await chat.add_test("check.toml", CHECK_TOML)
        await nurse.tap("Rules", "Repeat", "30", "Contact for alerts", "I am the contact", "I got it")
        await nurse.tap("Go to the test", "Open")
        employee = await chat.student(workplace, "Employee 1")
        employee.name = ""
        await employee.tap("Staff wellbeing")
        consent = employee.last
        await employee.tap("I agree")
        while SAFETY_QUESTION not in employee.last.text:
            await employee.tap("Never")
        question = employee.last
        await employee.tap("Sometimes")
        draw("clinic", [consent], [question, employee.news[0], nurse.last])


if __name__ == "__main__":
    for picture in (quiz("en"), quiz("ja"), essay(), instructor(), clinic()):
        asyncio.run(picture)
