import asyncio
import signal
import socket
from pathlib import Path

import aiohttp

from tests.support.botapi import BotApi
from tests.support.processes import free_port
from tests.support.waiting import until

TABLE = "item,high,low\ne1,0.9,0.6\ne2,0.8,0.2\ne3,0.6,0.5\n"


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text("ascii").split()


def has_ended(pid):
    status = Path(f"/proc/{pid}/status")
    return not status.exists() or "zombie" in status.read_text("ascii")


async def test_a_served_file_is_taken_across_a_kill_and_two_sigterms(api, deployment):
    (deployment.folder / "oral.csv").write_text(TABLE, "utf-8")
    bot = await deployment.serve("oral.csv", "--questions", "2")
    student = api.person()
    student.say("/start oral")
    await student.hears("Right")
    assert {language for _, language in api.commands} == {"", "ja"}
    async with aiohttp.request("GET", f"http://127.0.0.1:{bot.port}/health") as response:
        assert (await response.json())["status"] == "ok"

    [worker] = children(bot)
    bot.signal(signal.SIGKILL)
    await until(lambda: has_ended(worker), "the worker to follow its parent")

    bot = await deployment.serve("oral.csv", "--questions", "2", "--no-worker", webhook=True)
    student.tap("Right")
    await student.hears("Right")
    student.tap("Right")
    await student.hears("high")
    bot.signal(signal.SIGTERM)
    await asyncio.sleep(0.01)
    assert (await bot.stop()).status == 0
    assert not api.open_taps
    assert api.token not in deployment.output
    assert "Traceback" not in deployment.output


async def test_what_stops_start_up_is_named_in_one_line(api, deployment):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        faults = {
            "TELEGRAM_BOT_TOKEN": {"TELEGRAM_BOT_TOKEN": "1:wrong"},
            "Redis at": {"REDIS_URL": f"redis://127.0.0.1:{free_port()}"},
            "MITATE_DATA_DIR": {"MITATE_DATA_DIR": Path(__file__) / "data"},
            "PORT": {"PORT": taken.getsockname()[1], "MITATE_HOST": "127.0.0.1"},
        }
        ended = await asyncio.gather(*(deployment.run("serve", "paper", **one) for one in faults.values()))
    for cause, process in zip(faults, ended, strict=True):
        [line] = process.output.splitlines()
        assert (process.status, cause in line) == (2, True)


async def test_a_store_serves_one_bot_under_any_of_its_tokens_until_another_adopts_it(api, deployment):
    first = await deployment.serve("paper", "--no-worker")
    student = api.person()
    student.say("/start paper")
    await student.hears("Question 1 of 4")
    await first.stop()

    api.token = deployment.settings["TELEGRAM_BOT_TOKEN"] = f"{api.me['id']}:AArotated"
    first = await deployment.serve("paper", "--no-worker")
    student.tap("A")
    await student.hears("Question 2 of 4")

    async with BotApi() as other:
        other.token, other.me["username"] = "7000000002:AAanother", "other_bot"
        theirs = {"TELEGRAM_BOT_TOKEN": other.token, "TELEGRAM_API_URL": other.url}
        for command in (["serve", "paper"], ["worker"], ["doctor"]):
            refused = await deployment.run(*command, **theirs)
            assert refused.status and "belongs to @mitate_test_bot" in refused.output
        assert "Stop it" in (await deployment.run("serve", "paper", "--adopt-store", **theirs)).output
        assert not other.calls["getUpdates"]

        await first.stop()
        deployment.start("serve", "paper", "--no-worker", "--adopt-store", **theirs)
        moved = other.person(id=student.id)
        moved.say("/start paper")
        await moved.hears("Question 2 of 4")
        assert "belongs to @other_bot" in (await deployment.run("serve", "paper")).output


async def test_a_bot_that_could_not_start_leaves_the_store_free(api, deployment):
    api.updates.set_webhook({"url": "http://127.0.0.1:1/"})
    assert "already has a webhook" in (await deployment.run("serve", "paper")).output
    api.updates.set_webhook({})
    api.token = deployment.settings["TELEGRAM_BOT_TOKEN"] = "7000000002:AAanother"
    assert "Serving" in (await deployment.serve("paper", "--no-worker")).output


async def test_a_refusal_is_in_the_terminals_language_and_names_its_test(deployment):
    refused = await deployment.run("serve", "placement", "paper", "--questions", "9", LANG="ja_JP.UTF-8")
    assert refused.output.startswith("paper") and not refused.output.isascii()
