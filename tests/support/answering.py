"""Answering the question on a transcript's screen, as somebody who knows the key would."""

from tests.support.samples import SAFETY_QUESTION


def asked(person, exam):
    return next(item for item in exam.items if item.text in person.last.text)


async def choose(person, choice):
    lines = person.last.text.splitlines()
    await person.tap(next(line[0] for line in lines if line[1:] == f". {choice}"))


async def answer(person, exam, right):
    item = asked(person, exam)
    await choose(person, next(choice for choice in item.choices if (choice in item.correct) == bool(right)))


async def go_to_safety_question(person):
    await person.tap("I agree")
    while SAFETY_QUESTION not in person.last.text:
        await person.tap("Never")
