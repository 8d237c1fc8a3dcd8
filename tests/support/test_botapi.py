"""The other tests lean on the stand-in, so it is itself driven by python-telegram-bot."""

import asyncio

import pytest
from aiohttp import web
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity
from telegram.error import BadRequest, Conflict, Forbidden, NetworkError, RetryAfter

from tests.support.botapi import FloodLimits


@pytest.fixture
async def bot(api):
    async with Bot(api.token, f"{api.url}/bot", f"{api.url}/file/bot") as client:
        yield client


@pytest.fixture
def student(api):
    person = api.person()
    person.say("/start")
    return person


def keyboard(data):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Yes", callback_data=data)]])


async def test_updates_stay_until_a_higher_offset_confirms_them(api, bot, student):
    student.sticker()
    student.edit(student.say("helo"), "hello")
    student.block()
    updates = await bot.get_updates()
    assert updates == await bot.get_updates(offset=updates[0].update_id)
    assert updates[3].edited_message.text == "hello"
    assert await bot.get_updates(offset=updates[4].update_id) == updates[4:]
    assert updates[4].my_chat_member.new_chat_member.status == "kicked"
    with pytest.raises(Forbidden):
        await bot.send_message(student.id, "Hello")


async def test_a_second_poller_ends_the_first(api, bot):
    first = asyncio.create_task(bot.get_updates(timeout=30))
    async with Bot(api.token, f"{api.url}/bot") as other:
        while not first.done():
            await other.get_updates()
    with pytest.raises(Conflict):
        await first


async def test_buttons_edits_and_files(api, bot, student):
    sent = await bot.send_message(student.id, "<b>1 &lt; 2</b>?", "HTML", reply_markup=keyboard("y"))
    assert str(await student.hears()) == "1 < 2? [Yes]"
    student.tap("Yes")
    student.upload("表.csv", b"a,b")
    _, tap, upload = await bot.get_updates()
    await tap.callback_query.answer("Noted")
    await sent.edit_text("Done")
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("Done")
    content = await (await upload.message.document.get_file()).download_as_bytearray()
    await bot.send_document(student.id, bytes(content), filename=upload.message.document.file_name)
    assert (tap.callback_query.data, student.toasts) == ("y", ["Noted"])
    assert str(student) == "Done\n---\n<document 表.csv> "
    assert student.log[-1].file.content == b"a,b"


@pytest.mark.parametrize(
    "call",
    [
        {"text": "😀" * 2049},
        {"text": " "},
        {"text": "😀x", "entities": [MessageEntity("bold", 1, 1)]},
        {"text": "abc", "entities": [MessageEntity("bold", 0, 2), MessageEntity("italic", 1, 2)]},
        {"text": "1 < 2", "parse_mode": "HTML"},
        {"text": "<b><i>x</b></i>", "parse_mode": "HTML"},
        {"text": "<p>x</p>", "parse_mode": "HTML"},
        {"text": "&nbsp;x", "parse_mode": "HTML"},
        {"text": "x", "reply_markup": keyboard("あ" * 22)},
        {"text": "x", "api_kwargs": {"colour": "red"}},
    ],
)
async def test_a_request_outside_the_documented_api_is_a_violation(api, bot, student, call):
    with pytest.raises(BadRequest):
        await bot.send_message(student.id, **call)
    assert api.violations.pop()
    assert not student.log


async def test_faults_and_flood_limits(api, bot, student):
    api.limits = FloodLimits(chat_per_second=0.01, chat_burst=1)
    api.fail("sendMessage", cut=True, applied=True)
    with pytest.raises(NetworkError):
        await bot.send_message(student.id, "Arrives all the same")
    with pytest.raises(RetryAfter):
        await bot.send_message(student.id, "Too soon")
    assert str(student) == "Arrives all the same"


async def test_a_webhook_is_retried_and_may_reply_in_its_response(api, bot, student, aiohttp_app):
    secrets = []

    async def receive(request):
        secrets.append(request.headers["X-Telegram-Bot-Api-Secret-Token"])
        reply = {"method": "sendMessage", "chat_id": student.id, "text": "Welcome"}
        return web.json_response(reply, status=500 if len(secrets) < 3 else 200)

    await bot.set_webhook(await aiohttp_app(receive), secret_token="s3cret")
    await api.acknowledged()
    assert (secrets, str(student)) == (["s3cret"] * 3, "Welcome")
    with pytest.raises(Conflict):
        await bot.get_updates()


@pytest.fixture
async def aiohttp_app():
    app = web.Application()
    runner = web.AppRunner(app)

    async def start(handler):
        app.router.add_post("/", handler)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}/"

    yield start
    await runner.cleanup()
