"""The conversation's HTML as plain text with styled spans, which can be split without breaking a tag."""

import re
from dataclasses import dataclass
from html import unescape
from typing import NamedTuple

_TAG = re.compile(r"<(/?)(b|i|code|pre|blockquote)>")
_BREAKS = ("\n\n", "\n", "。", ". ", " ")


class Span(NamedTuple):
    tag: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Styled:
    text: str
    spans: tuple[Span, ...] = ()
    """In order of their starts, counted in characters."""

    def cut(self, start: int, end: int) -> "Styled":
        clipped = (Span(tag, max(a, start) - start, min(b, end) - start) for tag, a, b in self.spans)
        return Styled(self.text[start:end], tuple(span for span in clipped if span.start < span.end))


def parse(html: str) -> Styled:
    html, text = str(html), ""  # A Markup would escape whatever is joined to it.
    spans = []
    opened: dict[str, list[int]] = {}
    position = 0
    for found in _TAG.finditer(html):
        text += unescape(html[position : found.start()])
        position = found.end()
        closing, tag = found.groups()
        if not closing:
            opened.setdefault(tag, []).append(len(text))
        elif opened.get(tag) and (start := opened[tag].pop()) < len(text):
            spans.append(Span(tag, start, len(text)))
    spans.sort(key=lambda span: (span.start, -span.end))
    return Styled(text + unescape(html[position:]), tuple(spans))


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def split(styled: Styled, most_units: int, most_spans: int) -> list[Styled]:
    """Parts of at most so many UTF-16 units and spans, cut at the best break. Blank parts are left out."""
    parts = []
    while utf16_length(styled.text) > most_units or len(styled.spans) > most_spans:
        fitting = styled.text.encode("utf-16-le")[: 2 * most_units].decode("utf-16-le", "ignore")
        if len(styled.spans) > most_spans:
            fitting = fitting[: max(1, styled.spans[most_spans].start)]
        end = _best_break(fitting)
        parts.append(styled.cut(0, end))
        styled = styled.cut(end, len(styled.text))
    return [_trimmed(part) for part in (*parts, styled) if part.text.strip()]


def _best_break(text: str) -> int:
    for mark in _BREAKS:
        if (place := text.rfind(mark, len(text) // 2)) >= 0:
            return place + len(mark)
    return len(text)


def _trimmed(part: Styled) -> Styled:
    start, end = len(part.text) - len(part.text.lstrip("\n")), len(part.text.rstrip())
    return part if (start, end) == (0, len(part.text)) else part.cut(start, end)
