"""The text of the HTML in a Moodle export."""

import re
from html.parser import HTMLParser

from config.text import raised_or_lowered

_BREAKS = {"p", "div", "br", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.media: list[tuple[str, str]] = []
        self.open: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open.add(tag)
        self.pieces.append("\n" if tag in _BREAKS else " " if tag in ("td", "th") else "_" * (tag == "u"))
        if tag in ("img", "audio", "source") and (address := dict(attrs).get("src")):
            self.media.append(("picture" if tag == "img" else "audio", address))

    def handle_endtag(self, tag: str) -> None:
        self.open.discard(tag)
        # A question may ask about "the underlined word".
        self.pieces.append("\n" if tag in _BREAKS else "_" * (tag == "u"))

    def handle_data(self, data: str) -> None:
        if self.open & {"script", "style"}:
            return
        for tag in self.open & {"sup", "sub"}:
            data = raised_or_lowered(data, tag)
        # Spaces are kept in <pre> as NULs, until the rest have been collapsed.
        self.pieces.append(data.replace(" ", "\0") if "pre" in self.open else re.sub(r"\s+", " ", data))


def html_text(html: str) -> tuple[str, list[tuple[str, str]]]:
    """The text, and each ("picture" or "audio", address) in it."""
    parser = _Text()
    html = re.sub(r"<!--.*?(-->|$)|<!\[[^<>]*>", "", html, flags=re.DOTALL)  # Word leaves many of both.
    # HTMLParser takes minutes over tags that are never closed, so those are text.
    parser.feed(re.sub(r"""<(?!/?\w(?:[^<>"']|"[^<"]*"|'[^<']*')*+>)""", "&lt;", html))
    parser.close()
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).split("\n"))
    return "\n".join(filter(None, lines)).replace("\0", " "), parser.media
