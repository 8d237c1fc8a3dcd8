import re
from pathlib import Path
from string import Formatter

import pytest

from config.catalogue import LANGUAGES, language_for, plain, say, section

ROOT = Path(__file__).parents[2]
SECTIONS = sorted({path.stem for path in (ROOT / "config" / "messages").glob("*/*.toml")})


def placeholders(template):
    text = template if isinstance(template, str) else template["other"]
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("name", SECTIONS)
def test_japanese_has_every_english_message_with_the_same_values(name):
    english, japanese = (
        {key: placeholders(template) for key, template in section(language, name).items()}
        for language in LANGUAGES
    )
    assert japanese == english


def test_every_key_that_the_code_spells_out_exists():
    call = re.compile(r"\b(?:say|plain|button|toast|fault)\(\s*(?:[\w.]+,\s*)?\"(\w+)\.(\w+)\"")
    sources = [path for package in ("bot", "config", "mitate") for path in (ROOT / package).rglob("*.py")]
    used = {key for path in sources for key in call.findall(path.read_text("utf-8"))}
    assert len(used) > 300
    assert [(name, key) for name, key in used if key not in section("en", name)] == []


def test_values_are_escaped_in_messages_and_left_alone_in_plain_text():
    assert say("en", "quiz.level", level="<i>&") == "Your level: <b>&lt;i&gt;&amp;</b>"
    assert plain("en", "quiz.continue", title="<i>&") == "Go on with <i>&"


@pytest.mark.parametrize(("tag", "language"), [("ja", "ja"), ("ja-JP", "ja"), ("fr", "en"), (None, "en")])
def test_a_telegram_language_picks_its_catalogue(tag, language):
    assert language_for(tag) == language
