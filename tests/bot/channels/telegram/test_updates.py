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
def test_private_text(student, text, what):
    found = event(student.say(text))
    assert (found.what, found.person, found.name, found.language) == (what, str(student.id), "Student", "en")
    assert found.group is None


def test_of_a_group_only_commands_for_this_bot_are_kept(api, student):
    group = api.group()
    assert event(student.say("/start@mitate_bot", chat=group)).group == str(group.id)
    for text in ("/start@other_bot", "something private"):
        assert event(student.say(text, chat=group)) is None


def test_an_edited_command_is_not_run_again(student):
    assert event(student.edit(student.say("/help"), "/forget")).what == Edited(text="/forget", message_id=1)


def test_files_keep_their_name_and_caption(student):
    upload = event(student.upload("quiz.csv", b"abc", caption="week 1")).what
    assert (upload.media, upload.name, upload.size, upload.caption) == ("document", "quiz.csv", 3, "week 1")
    assert event(student.upload("", b"abc", media="photo")).what.media == "photo"
    assert event(student.sticker()).what == event(student.voice()).what == Unsupported()


def test_a_tap_names_its_message_only_if_that_can_be_edited(student):
    tapped = event(student.tap_data("a", Shown(4, "Q")))
    assert (tapped.what, tapped.sent_at) == (Tap(data="a", message_id=4), 5.0)
    assert event(student.tap_data("a", Shown(4, "Q", media="photo"))).what == Tap(data="a")
    assert event(student.tap_data("a")).what == Tap(data="a")


@pytest.mark.parametrize(
    "update",
    [[], {}, {"update_id": 1, "channel_post": {"text": "a"}}, {"message": 3}, {"callback_query": {"id": 1}}],
)
def test_anything_else_is_dropped(update):
    assert event(update) is None


def test_text_that_is_not_unicode_cannot_jam_the_intake(student):
    found = event(student.send({"text": "half of \ud83d"}))
    assert found is None or found.model_dump_json()
