import pytest

from bot.channels.terminal.files import LocalFiles
from bot.channels.terminal.keyboard import understand
from bot.channels.terminal.screen import render
from bot.conversation.events import Command, Tap, Upload
from config.errors import InputError

BUTTONS = {1: Tap(data="one"), 2: Tap(data="two")}


def meaning(line, number_could_answer=False):
    what = understand(line, BUTTONS.get, number_could_answer=number_could_answer)
    return getattr(what, "text", what)


@pytest.mark.parametrize(
    ("line", "usually", "at_a_number_question"),
    [
        ("2", BUTTONS[2], "2"),
        ("２", BUTTONS[2], "２"),
        ("#2", BUTTONS[2], BUTTONS[2]),
        ("=2", "2", "2"),
        ("56", "56", "56"),
        ("=SUM(A1)", "=SUM(A1)", "=SUM(A1)"),
        ("/Start paper", *[Command(name="start", argument="paper")] * 2),
    ],
)
def test_what_a_line_means(line, usually, at_a_number_question):
    assert (meaning(line), meaning(line, number_could_answer=True)) == (usually, at_a_number_question)


@pytest.mark.parametrize(
    ("line", "cause"), [("#3", "no button 3"), ("/file", "Say which"), ("/file absent.csv", "no such file")]
)
def test_a_line_that_means_nothing_says_why(line, cause):
    with pytest.raises(InputError, match=cause):
        meaning(line)


async def test_a_dragged_file_is_uploaded_within_its_limit(tmp_path):
    path = tmp_path / "week 1.csv"
    path.write_bytes(b"abc")
    upload = Upload(media="document", file_id=str(path), name="week 1.csv", size=3)
    assert meaning(f"/file '{path}'") == meaning(f"/file {tmp_path}/week\\ 1.csv") == upload
    assert await LocalFiles().download(upload.file_id, 3) == b"abc"
    with pytest.raises(InputError, match="larger than"):
        await LocalFiles().download(upload.file_id, 2)


def test_markup_becomes_styles_and_an_authors_escape_codes_do_not():
    html = "<b>1 &lt; 2</b>\x1b[2J\n<blockquote>a\nb</blockquote>"
    assert render(html, styled=False) == "1 < 2 [2J\n│ a\n│ b"
    assert render(html, styled=True).startswith("\x1b[1m1 < 2\x1b[22m [2J")
