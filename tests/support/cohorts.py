"""A class and its attempts written straight into the store, for when a transcript of each would be slow."""

from functools import partial
from random import Random

from bot.conversation.context import Site
from bot.conversation.publishing import store_version
from bot.records.attempts import Answer, Attempt, Standing
from bot.records.essays import Essay
from bot.records.listings import Listing
from bot.records.people import Class, Instructor, Member, Roster, RosterEntry, Session
from bot.runtime.transactions import transact
from config.exam import Response

CLASS, TEST = "class1", "test1"


def person_id(number):
    return str(8_100_000_000 + number)


def plant_test(ledger, teacher, exam, roster=0, class_name="Class 1", name="Student {}", **rules):
    """An open test in a class of the teacher's, with a roster numbered from 0001."""
    version = store_version(ledger, TEST, exam, {})
    rules = {"open": True, "health": exam.health is not None, **rules}
    ledger.put(Listing(id=TEST, title=exam.title, version=version.id, class_id=CLASS, **rules))
    ledger.put(Class(id=CLASS, name=class_name, instructors=[teacher], tests=[TEST]))
    ledger.put(Instructor(id=teacher, invited=True, classes=[CLASS]))
    if roster:
        entries = [RosterEntry(number=f"{n:04}", name=name.format(n)) for n in range(1, roster + 1)]
        ledger.put(Roster(id=CLASS, entries=entries))
    return version


def plant_member(ledger, number, label=None):
    person = person_id(number)
    ledger.put(Session(id=person, name=f"Account {number}", classes=[CLASS]))
    label = str(number) if label is None else label
    ledger.put(
        Member(id=Member.id_for(CLASS, person), class_id=CLASS, person=person, joined=number, label=label)
    )


def plant_attempt(ledger, version, student, choices, *, number=1, at=None, essays=(), **fields):
    """`choices` has a choice for each item: None where it was declined, -1 where it was not asked."""
    person, at = person_id(student), ledger.now - 3600 + student / 100 if at is None else at
    attempt_id = f"{Random(f'{student}:{number}').getrandbits(48):012x}"
    answers = [
        Answer(
            item=item.id, response=Response(chosen=() if choice is None else (choice,)), at=at + 10 * place
        )
        for place, (item, choice) in enumerate(zip(version.exam.items, choices, strict=False), 1)
        if choice != -1
    ]
    who = {"person": person, "test": TEST}
    written = [
        Essay(
            id=f"{attempt_id}{prompt.id}", prompt=prompt.id, submitted=at, attempt=attempt_id, **who, **essay
        )
        for prompt, essay in zip(version.exam.prompts, essays, strict=False)
    ]
    fields = {
        "finished": at + 10 * len(answers),
        "asked_at": at,
        "essays": [one.id for one in written],
        **fields,
    }
    attempt = Attempt(
        id=attempt_id,
        version=version.id,
        number=number,
        seed=student,
        started=at,
        answers=answers,
        **who,
        **fields,
    )
    earlier = ledger.need(Standing, Standing.id_for(TEST, person)).attempts if number > 1 else []
    standing = Standing(
        id=Standing.id_for(TEST, person), attempts=[*earlier, attempt_id], begun=number, **who
    )
    for record in (attempt, standing, *written):
        ledger.put(record)
    return attempt


def plant_students(ledger, version, rows, first=1, **fields):
    """A member with one attempt for each row of choices."""
    for student, choices in enumerate(rows, first):
        plant_member(ledger, student)
        plant_attempt(ledger, version, student, choices, **fields)


def picks(marks, seed=0):
    """Choices for `people.quiz`, whose key is the first of three, from 1 for right, 0 for wrong and -1."""
    random = Random(seed)
    return [[{1: 0, -1: -1}.get(mark, random.choice((1, 2))) for mark in row] for row in marks.tolist()]


async def plant_large_class(store, teacher, exam, rows, **fields):
    """A test with a roster and an attempt for each row, in commits of a size that a store takes easily."""
    version = await transact(store, Site(), partial(plant_test, teacher=teacher, exam=exam, roster=len(rows)))
    for start in range(0, len(rows), 500):
        some = rows[start : start + 500]
        await transact(
            store, Site(), partial(plant_students, version=version, rows=some, first=start + 1, **fields)
        )
