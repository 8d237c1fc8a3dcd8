import json

import pytest

from bot.jobs.essays import training
from bot.records.scorers import model_key
from scoring.scorer import Scorer as Model
from tests.support.assignments import Assignment
from tests.support.chat import Chat

MARKED = "My zyxwvut plant is green, and I look after it every single day. It needs water. It needs sunlight."


async def learnt(assignment):
    [saved] = await assignment.chat.store.read([model_key((await assignment.scorer()).training.id)])
    return " ".join(Model.from_bytes(saved).texts)


async def forget(student):
    await student.say("/forget")
    await student.tap("Erase everything")


async def test_an_erased_essay_leaves_every_scorer_and_every_key(store, store_settings):
    chat = Chat(store, store_settings)
    first = await Assignment.create(chat)
    student = await first.hand_in(MARKED)
    await first.open_prompt("Grade essays", "3")
    await first.hand_in(MARKED.replace("zyxwvut", "bean"))
    await first.teach(12)
    second = await Assignment.create(chat, name="Autumn")
    await second.open_prompt("Reuse a scorer", "13 grades")
    await first.open_prompt("Graded (13)")
    while MARKED not in chat.operator.last.text:
        await chat.operator.tap("Next")
    chat.operator.sees("Nearly the same")
    essay = (await first.essays())[MARKED]
    assert "zyxwvut" in await learnt(first) and "zyxwvut" in await learnt(second)
    assert f"vector:{essay.id}" in await chat.everything_stored()

    chat.jobs_paused = True
    await forget(student)
    await chat.worker.run_one()
    assert "model:" not in await chat.everything_stored()
    chat.jobs_paused = False
    await chat.settle()
    left = await chat.everything_stored()
    assert not [trace for trace in ("zyxwvut", student.id, essay.id) if trace in left]
    for assignment in (first, second):
        assert "zyxwvut" not in await learnt(assignment)
        assert (await assignment.scorer()).training.grades == 12


@pytest.mark.parametrize("moment", ["_lessons", "rank"])
async def test_a_training_under_way_writes_nothing_back(chat, assignment, teacher, monkeypatch, moment):
    student = await assignment.hand_in(MARKED)
    await assignment.teach(12)
    essay, original = (await assignment.essays())[MARKED], getattr(training, moment)

    async def interrupted(workshop, *args):
        """The person erases their data after the job has read their essay."""
        monkeypatch.setattr(training, moment, original)
        await forget(student)
        while "is erased" not in student.heard:
            await chat.worker.run_one()
            await chat.settle()
        return await original(workshop, *args)

    await assignment.open_prompt("Grade essays")
    chat.jobs_paused = True
    await teacher.tap("3")
    monkeypatch.setattr(training, moment, interrupted)
    await chat.worker.run_one()
    await chat.settle()
    left = await chat.everything_stored()
    assert not [trace for trace in ("zyxwvut", "model:", student.id, essay.id) if trace in left]


async def test_a_deleted_test_leaves_nothing_even_in_a_scorer_that_reused_it(chat, assignment, teacher):
    await assignment.hand_in(MARKED)
    await assignment.open_prompt("Grade essays", "3")
    await assignment.teach(12)
    scorer = await assignment.scorer()
    second = await Assignment.create(chat, name="Autumn")
    await second.open_prompt("Reuse a scorer", "13 grades")
    await teacher.tap_data(f"delete-test:{assignment.id}")
    await teacher.say("delete")
    await chat.wait(60)
    left = await chat.everything_stored()
    assert not [trace for trace in ("zyxwvut", "model:", "vector:", f"pile:{scorer.id}") if trace in left]
    assert (await second.scorer()).training is None


async def test_mydata_holds_a_score_only_once_it_is_released(assignment, teacher):
    async def essay_sent():
        await student.say("/mydata")
        return next(one for one in json.loads(student.last.file)["records"] if one["kind"] == "essay")

    student = await assignment.hand_in("My rose plant is green. It needs water.")
    await assignment.teach()
    await teacher.tap("Score the rest")
    essay = await essay_sent()
    student.sees("until they have been released")
    assert essay["question"].startswith("What does a plant")
    assert not essay.keys() & {"score", "grade", "likely", "before"}
    await teacher.tap("Release to students", "Release now")
    assert (await essay_sent())["score"] == 2
