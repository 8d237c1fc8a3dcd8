import pytest

from bot.channels.telegram.updates import arrival
from bot.conversation.events import Command, Edited, Tap, Text, Unsupported
from tests.support.botapi.chats import Shown


def event(update):
    arrived = arrival(update, "Mitate_Bot", now=5.0)
    return arrived and arrived.event


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("/Start@mitate_bot  paper ", Command(name="start", argument="paper")),
        ("/new\u3000一行目\n二行目", Command(name="new", argument="一行目\n二行目")),
        ("/usr/bin", Text(text="/usr/bin", message_id=1)),
        ("1/2", Text(text="1/2", message_id=1)),
    ],
)
def test_private_text(ana, text, what):
    found = event(ana.say(text))
    assert (found.what, found.person, found.name, found.language) == (what, str(ana.id), "Ana", "en")
    assert found.group is None


def test_of_a_group_only_commands_for_this_bot_are_kept(api, ana):
    group = api.group()
    assert event(ana.say("/start@mitate_bot", chat=group)).group == str(group.id)
    for text in ("/start@other_bot", "something private"):
        assert event(ana.say(text, chat=group)) is None


def test_an_edited_command_is_not_run_again(ana):
    assert event(ana.edit(ana.say("/help"), "/forget")).what == Edited(text="/forget", message_id=1)


def test_files_keep_their_name_and_caption(ana):
    upload = event(ana.upload("quiz.csv", b"abc", caption="week 1")).what
    assert (upload.media, upload.name, upload.size, upload.caption) == ("document", "quiz.csv", 3, "week 1")
    assert event(ana.upload("", b"abc", media="photo")).what.media == "photo"
    assert event(ana.sticker()).what == event(ana.voice()).what == Unsupported()


def test_a_tap_names_its_message_only_if_that_can_be_edited(ana):
    tapped = event(ana.tap_data("a", Shown(4, "Q")))
    assert (tapped.what, tapped.sent_at) == (Tap(data="a", message_id=4), 5.0)
    assert event(ana.tap_data("a", Shown(4, "Q", media="photo"))).what == Tap(data="a")
    assert event(ana.tap_data("a")).what == Tap(data="a")


@pytest.mark.parametrize(
    "update",
    [[], {}, {"update_id": 1, "channel_post": {"text": "a"}}, {"message": 3}, {"callback_query": {"id": 1}}],
)
def test_anything_else_is_dropped(update):
    assert event(update) is None


def test_text_that_is_not_unicode_cannot_jam_the_intake(ana):
    found = event(ana.send({"text": "half of \ud83d"}))
    assert found is None or found.model_dump_json()
