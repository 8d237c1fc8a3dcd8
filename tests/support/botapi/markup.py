"""Telegram's HTML parse mode and its entities, as strict as their documentation."""

import html
import itertools
import re

from tests.support.botapi.faults import Violation

_TAGS = {
    "b",
    "strong",
    "i",
    "em",
    "u",
    "ins",
    "s",
    "strike",
    "del",
    "tg-spoiler",
    "code",
    "pre",
    "blockquote",
}
_WITH_ATTRIBUTE = re.compile(
    r'a href="[^"<>]+"|span class="tg-spoiler"|code class="language-[\w+-]+"|blockquote expandable'
)
_PIECE = re.compile(r"<(/?)([^<>]*)>|(&(?:lt|gt|amp|quot|#\d+|#x[0-9a-fA-F]+);)|([^<>&]+)|(.)", re.DOTALL)


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def _bad(cause):
    return Violation(f"can't parse entities: {cause}")


def check_entities(text, entities):
    units = text.encode("utf-16-le")
    spans = [(one["offset"], one["offset"] + one["length"]) for one in entities]
    for edge in itertools.chain(*spans):
        if 2 * edge > len(units) or b"\xdc" <= units[2 * edge + 1 : 2 * edge + 2] <= b"\xdf":
            raise _bad(f"offset {edge} is past the end or inside a character")
    for (start, end), (later_start, later_end) in itertools.combinations(sorted(spans), 2):
        if start < later_start < end < later_end:
            raise _bad("two entities overlap, and neither holds the other")


def visible_text(markup):
    """The text that a person sees."""
    shown, opened, entities = [], [], 0
    for closing, tag, entity, text, stray in _PIECE.findall(markup):
        if text or entity:
            shown.append(text or html.unescape(entity))
        elif stray:
            raise _bad(f"{stray!r} is not escaped")
        elif closing:
            if not opened or opened.pop() != tag:
                raise _bad(f"unmatched end tag {tag!r}")
        else:
            if tag not in _TAGS and not _WITH_ATTRIBUTE.fullmatch(tag):
                raise _bad(f"unsupported start tag {tag!r}")
            name = tag.split()[0]
            if "code" in opened or ("pre" in opened and name != "code") or name == "blockquote" in opened:
                raise _bad(f"{name!r} cannot stand inside {opened}")
            opened.append(name)
            entities += 1
    if opened:
        raise _bad(f"no end tag for {opened[-1]!r}")
    if entities > 100:
        raise _bad(f"{entities} entities, of which only 100 would be shown")
    return "".join(shown)
