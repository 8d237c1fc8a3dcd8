"""Text as the scorer sees it: one normal form, words and sentences, in any script."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_KANA = re.compile("[\u3041-\u30ff]")
_HAN = "\u3400-\u9fff"
_JAPANESE_RUN = re.compile(f"([\u3041-\u30fa\u30fc-\u30ff\u3005{_HAN}]+)")
# Python's \w leaves out combining marks, which would cut Indic, Arabic and Hebrew words apart.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
# Chinese, Thai, Lao, Burmese and Khmer put no spaces between words: a character stands for a word.
_UNSPACED = f"{_HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_WORD = re.compile(f"[{_UNSPACED}]|(?:(?![{_UNSPACED}])[\\w{_MARKS}])+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。।])\s*|(?<=[!?])(?=[^\x00-\x7f])")


def normalise(text: str) -> str:
    """Fold full- and half-width forms together, drop invisible characters and collapse white space."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).split())


def words(text: str) -> list[str]:
    """The lower-case words of a normalised text, without punctuation. MeCab splits Japanese."""
    text = text.lower()
    if not _KANA.search(text):
        return _WORD.findall(text)
    found: list[str] = []
    for place, run in enumerate(_JAPANESE_RUN.split(text)):
        found += [word.surface for word in _mecab()(run)] if place % 2 else _WORD.findall(run)
    return found


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


@cache
def _mecab() -> Callable[[str], list[Any]]:
    import fugashi

    tagger: Callable[[str], list[Any]] = fugashi.Tagger()
    return tagger
