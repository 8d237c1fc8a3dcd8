"""Who on the roster a typed name or number means, and who else typed the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.records.people import RosterEntry
from config.text import narrow

_KATAKANA_AS_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
# A registrar keeps the old form of a character where a phone offers the common one.
_SAME_LETTERS = _KATAKANA_AS_HIRAGANA | str.maketrans("髙﨑邊邉齋齊澤濱廣國𠮷", "高崎辺辺斎斉沢浜広国吉")
_IGNORED = re.compile(r"[\u0300-\u036f']|(?<=\w)-(?=\w)")
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")
_LEADING_ZEROS = re.compile(r"^([a-z]*)0+(?=\d)")
_SAYS_NUMBER = ("no", "number", "id", "番", "番号", "学籍番号", "出席番号")
_UNMISTAKABLE = 4


@dataclass(frozen=True, slots=True)
class Match:
    entries: tuple[int, ...]
    """Positions on the roster: none if the label is not on it, several if it could mean any of them."""
    duplicates: tuple[int, ...]
    """Positions of the other labels that mean the same person."""


def match_labels(labels: Sequence[str], roster: Sequence[RosterEntry]) -> list[Match]:
    """A match for each label, whatever its case, width, spaces, leading zeros or order of names."""
    lookup = _Lookup(roster)
    entries, identities = [], []
    sharing: defaultdict[int | str, set[int]] = defaultdict(set)
    for position, label in enumerate(labels):
        words = _words(label)
        found = lookup.find(words)
        meanings: Iterable[int | str] = found if len(found) == 1 else _spellings(words) | _number(words)
        entries.append(tuple(sorted(found)))
        identities.append(meanings)
        for meaning in meanings:
            sharing[meaning].add(position)
    return [
        Match(found, tuple(sorted({other for one in meanings for other in sharing[one]} - {position})))
        for position, (found, meanings) in enumerate(zip(entries, identities, strict=True))
    ]


def _words(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFD", narrow(text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", _IGNORED.sub("", decomposed)).translate(_SAME_LETTERS))


def _number(words: Sequence[str]) -> set[str]:
    return {_LEADING_ZEROS.sub(r"\1", "".join(words))} if words else set()


def _has_digit(word: str) -> bool:
    return any(letter.isdigit() for letter in word)


def _spellings(words: Sequence[str]) -> set[str]:
    """The name run together, begun at each of its words. Numbers in it keep their order."""
    numbers = " ".join(_LEADING_ZEROS.sub(r"\1", word) for word in words if _has_digit(word))
    name = [word for word in words if not _has_digit(word)]
    return {"".join((*name[start:], *name[:start], numbers)) for start in range(len(words))}


class _Lookup:
    def __init__(self, roster: Sequence[RosterEntry]) -> None:
        self._roster = roster
        self._numbers: defaultdict[str, set[int]] = defaultdict(set)
        self._names: defaultdict[str, set[int]] = defaultdict(set)
        for position, entry in enumerate(roster):
            for number in _number(_words(entry.number)):
                self._numbers[number].add(position)
            for spelling in _spellings(_words(entry.name)):
                self._names[spelling].add(position)

    def _numbered(self, words: Sequence[str]) -> set[int]:
        return {position for number in _number(words) for position in self._numbers.get(number, ())}

    def _named(self, words: Sequence[str]) -> set[int]:
        return {position for spelling in _spellings(words) for position in self._names.get(spelling, ())}

    def find(self, words: list[str]) -> set[int]:
        if whole := self._numbered(words) or self._named(words):
            return whole
        # A number and a name that belong to different people give both: a slip must credit nobody else.
        either: set[int] = set()
        for place, word in enumerate(words):
            rest = words[:place] + words[place + 1 :]
            numbered, named = self._numbered([word]), self._named(rest)
            if numbered & named:
                return numbered & named
            if _has_digit(word):
                either |= named | {one for one in numbered if named or self._may_go_with(one, word, rest)}
        return either

    def _may_go_with(self, position: int, number: str, rest: Sequence[str]) -> bool:
        """A short number beside words that are not the entry's name may well be a class or a year."""
        name = "".join(_words(self._roster[position].name))
        others = [word for word in rest if word not in _SAYS_NUMBER]
        return len(number) >= _UNMISTAKABLE or not name or all(word in name for word in others)
