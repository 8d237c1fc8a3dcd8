"""The product as it is deployed: real processes, stores and encoder, behind the Bot API stand-in."""

import asyncio
from pathlib import Path

import aiohttp
import pytest

from bot.records.attempts import Attempt
from tests.support.classroom import Student, audit, is_essay_result, stored
from tests.support.paper import TABLE_2, write_table
from tests.support.processes import free_port

PROCFILE = Path(__file__).parents[2] / "Procfile"


@pytest.fixture
def deployment(deployment, store_settings):
    url = store_settings.redis_url
    deployment.settings["REDIS_URL"] = url and url.get_secret_value()
    deployment.settings["MITATE_DATA_DIR"] = store_settings.mitate_data_dir
    return deployment


on_redis = pytest.mark.parametrize("store_settings", ["redis"], indirect=True)
on_sqlite = pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)


async def follow(person, answers, level, chance):
    person.say("/start table")
    for number, (item, answer) in enumerate(answers.items(), 1):
        question = await person.hears(f"Question {number} of 4")
        assert (question.text.split()[-1], list(question.buttons)) == (item, ["Right", "Wrong"])
        person.tap(answer)
    assert f"{level} {chance}" in (await person.hears(f"Your level: {level}")).text


@pytest.mark.parametrize("webhook", [False, True], ids=["polling", "webhook"])
async def test_a_table_served_as_a_file_gives_the_papers_table_2(api, deployment, store, webhook):
    await deployment.serve(write_table(deployment.folder), "--questions", 4, "--no-worker", webhook=webhook)
    await asyncio.gather(*(follow(api.person(), *row) for row in TABLE_2))

    histories = [[answer.item for answer in attempt.answers] for attempt in await stored(store, Attempt)]
    assert sorted(histories) == sorted(list(answers) for answers, _, _ in TABLE_2)
    # One call to acknowledge a tap and one to edit in the next question.
    assert (api.calls["sendMessage"], api.calls["editMessageText"]) == (4, 16)


@on_sqlite
async def test_odd_and_forged_updates_cost_no_question(api, deployment, store):
    bot = await deployment.serve(
        write_table(deployment.folder), "--questions", 4, "--no-worker", webhook=True
    )
    student, other = api.person(), api.person("Other")
    start = student.say("/start table")
    question = await student.hears("Question 1 of 4")

    for oddity in (
        student.sticker,
        student.voice,
        lambda: student.edit(start, "hm"),
        lambda: student.say("<b>&what?"),
    ):
        oddity()
        await student.hears("Question 1 of 4")
    other.say("/help")
    for data in (question.buttons["Right"], "a:::", "a:x:1:-1", "\x00"):
        other.tap_data(data)
    student.tap_data(question.buttons["Right"][:-1] + "9")
    tap = {"id": "1", "from": student.user, "chat_instance": "1", "data": question.buttons["Right"]}
    for headers in ({}, {"X-Telegram-Bot-Api-Secret-Token": "guess"}):
        forged = {"json": {"update_id": 1, "callback_query": tap}, "headers": headers}
        async with aiohttp.request("POST", f"http://127.0.0.1:{bot.port}/", **forged) as response:
            assert response.status == 403

    await api.acknowledged()
    for person in (student, other):
        person.say("/nonsense")
        await person.hears("know that command")
    assert [attempt.answers for attempt in await stored(store, Attempt)] == [[]]
    assert "Traceback" not in bot.output


@pytest.fixture
async def honcho(deployment):
    manager = deployment.spawn("honcho", "--procfile", PROCFILE, "start", "--port", free_port())
    yield manager
    # Its children lead groups of their own, so it has to be the one to stop them.
    await manager.stop()


@on_redis
async def test_the_procfile_scores_an_essay_while_a_quiz_goes_on(api, deployment, store, honcho):
    writer, quizzed = Student(api, seed=1), Student(api, seed=2)
    text, draft = await writer.draft_essay()
    await writer.submit(text, draft)
    await quizzed.take("paper")
    assert not writer.has_all_scores, "the scorer was still to be trained, so the quiz did not wait for it"

    await writer.person.hears(is_essay_result, within=230)
    assert await audit(store, [writer, quizzed]) == (4, 1)
    assert not any(secret in deployment.output for secret in (api.token, text[:40], "Traceback"))
