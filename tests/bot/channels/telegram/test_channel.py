import asyncio
import io

import pytest
from PIL import Image
from telegram.error import NetworkError

from bot.channels.telegram import channel as channel_module
from bot.channels.telegram import request
from bot.channels.telegram.channel import TelegramChannel
from bot.channels.telegram.client import connect
from bot.conversation.effects import Attachment, Button, Message
from bot.runtime.channel import Parcel, Undeliverable
from config.errors import InputError
from tests.support.botapi.faults import Fault
from tests.support.processes import free_port

BUTTONS = ((Button(label="A", data="a"),),)


@pytest.fixture
def channel(client, monkeypatch):
    monkeypatch.setattr(channel_module, "FIRST_PAUSE_SECONDS", 0)
    return TelegramChannel(client, rate=0)


def parcel(person, html="", *, replaces=None, blob=None, **more):
    async def content():
        return blob

    async def confirm():
        pass

    return Parcel(str(person.id), Message(html=html, **more), replaces, False, content, confirm)


def styles(shown):
    return [(entity["type"], entity["offset"], entity["length"]) for entity in shown.entities]


def picture(width, height):
    file = io.BytesIO()
    Image.new("L", (width, height)).save(file, "PNG")
    return file.getvalue()


async def test_styles_land_on_the_right_letters_after_emoji(channel, student):
    html = "😀 <b>太字 <i>😀</i></b> &lt;b&gt; <code>x &amp; y</code>"
    await channel.send(parcel(student, html))
    [shown] = student.log
    assert shown.text == "😀 太字 😀 <b> x & y"
    assert styles(shown) == [("bold", 3, 5), ("italic", 6, 2), ("code", 13, 5)]


async def test_a_long_message_is_split_with_its_buttons_last_and_a_retry_repeats_no_part(
    api, channel, student
):
    await channel.send(parcel(student, "old"))
    api.fail("sendMessage")
    await channel.send(parcel(student, "😀" * 5000, buttons=BUTTONS, replaces=1))
    assert [(len(shown.text), list(shown.buttons)) for shown in student.messages.values()] == [
        (2048, []),
        (2048, []),
        (904, ["A"]),
    ]


async def test_an_edit_that_changes_nothing_succeeds_and_one_that_cannot_be_made_is_sent(channel, student):
    for html, replaces in (("one", None), ("two", 1), ("two", 1), ("three", 99)):
        await channel.send(parcel(student, html, replaces=replaces))
    assert [shown.text for shown in student.messages.values()] == ["two", "three"]


@pytest.mark.parametrize(
    "how", [{"status": 500}, {"cut": True}, {"hang": 1}, {"status": 429, "retry_after": 1}]
)
async def test_a_passing_failure_is_tried_again(api, channel, student, how, monkeypatch):
    monkeypatch.setattr(request, "READ_SECONDS", 0.5)
    api.fail("sendMessage", **how)
    await channel.send(parcel(student, "hello"))
    assert {shown.text for shown in student.log} == {"hello"}
    assert api.calls["sendMessage"] >= 2


async def test_an_outage_of_all_telegram_loses_no_message(api, channel, student):
    api.fail("sendMessage", times=3 * channel_module.MOST_STRIKES)
    await channel.send(parcel(student, "hello"))
    assert len(student.log) == 1


async def test_a_message_that_keeps_failing_while_others_go_is_given_up(api, channel, student):
    api.chaos = lambda method: Fault(500) if method == "sendAudio" else None
    doomed = asyncio.create_task(
        channel.send(parcel(student, attachment=Attachment(media="audio", remote="a")))
    )
    while not doomed.done():
        await channel.send(parcel(student, "fine"))
    with pytest.raises(NetworkError):
        await doomed


async def test_somebody_who_blocked_the_bot_or_never_met_it_is_undeliverable(api, channel, student):
    student.block()
    unknown = api.person()
    del api.chats[unknown.id]
    for person in (student, api.person(), unknown):
        with pytest.raises(Undeliverable):
            await channel.send(parcel(person, "hello", replaces=1))
    assert api.calls["sendMessage"] == 0


async def test_a_picture_is_uploaded_once_for_a_whole_class(api, channel):
    people = [api.person() for _ in range(5)]
    attachment = Attachment(media="photo", blob="a", name="図.png")
    blob = picture(10, 10)
    for person in people:
        person.started = True
    await asyncio.gather(
        *(
            channel.send(parcel(one, "<b>Q</b>", attachment=attachment, buttons=BUTTONS, blob=blob))
            for one in people
        )
    )
    assert len({id(person.log[0].file) for person in people}) == 1
    for person in people:
        assert (str(person.log[0]), styles(person.log[0])) == ("<photo 図.png> Q [A]", [("bold", 0, 1)])


async def test_a_long_caption_follows_its_picture_and_a_refused_picture_goes_as_a_file(channel, student):
    attachment = Attachment(media="photo", blob="a", name='tall "one".png')
    await channel.send(
        parcel(student, "x" * 1025, attachment=attachment, buttons=BUTTONS, blob=picture(1, 100))
    )
    assert list(map(str, student.log)) == ["<document tall _one_.png> ", "x" * 1025 + " [A]"]


async def test_a_question_still_goes_when_its_picture_cannot(channel, student):
    await channel.send(
        parcel(student, "Q", attachment=Attachment(media="photo", remote="gone"), buttons=BUTTONS)
    )
    [shown] = student.log
    assert "could not be sent" in shown.text
    assert str(shown).endswith("Q [A]")


async def test_a_toast_is_cut_to_fit_and_one_too_late_is_let_go(api, channel, student):
    api.fail("answerCallbackQuery")
    await channel.toast(api.open_tap(student), "😀" * 200)
    await channel.toast("expired", "late")
    assert student.toasts == ["😀" * 99 + "…"]


async def test_downloads_are_limited_and_their_faults_named(client, student):
    file_id = student.upload("a.csv", b"x" * 2000)["message"]["document"]["file_id"]
    huge_id = student.upload("b.csv", bytes(21 * 2**20))["message"]["document"]["file_id"]
    assert await client.download(file_id, 2000) == b"x" * 2000
    for wanted, cause in ((file_id, "larger than"), (huge_id, "larger than"), ("gone", "no longer")):
        with pytest.raises(InputError, match=cause):
            await client.download(wanted, 1999)


async def test_a_wrong_token_or_address_is_one_line_without_the_token(api, settings):
    nowhere = {"telegram_api_url": f"http://127.0.0.1:{free_port()}"}
    wrong = {"telegram_bot_token": type(settings.telegram_bot_token)(api.token + "x")}
    for change, cause in ((wrong, "rejected"), (nowhere, "cannot be reached")):
        with pytest.raises(InputError, match=cause) as raised:
            async with connect(settings.model_copy(update=change)):
                pass
        assert api.token not in str(raised.value)
        assert "\n" not in str(raised.value)
