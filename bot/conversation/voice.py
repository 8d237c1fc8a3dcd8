"""Messages and buttons in one person's language."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from markupsafe import Markup

from bot.conversation.effects import Attachment, Button, Message, Send
from bot.conversation.ledger import Ledger
from bot.records.listings import Listing
from bot.records.people import Session
from config.catalogue import Language, plain, say

Rows = Iterable[Button | Sequence[Button] | None]


@dataclass(frozen=True, slots=True)
class Voice:
    language: Language

    def say(self, key: str, /, **values: object) -> Markup:
        return say(self.language, key, **values)

    def plain(self, key: str, /, **values: object) -> str:
        return plain(self.language, key, **values)

    def button(self, key: str, verb: str, /, *args: str | int, **values: object) -> Button:
        return button(self.plain(key, **values), verb, *args)

    def moment(self, at: float, time_zone: str) -> str:
        local = datetime.fromtimestamp(at, ZoneInfo(time_zone))
        # Etc/GMT-8 is eight hours ahead of UTC, which nobody would guess.
        zone = f"UTC{local:%Z}" if time_zone.startswith("Etc/GMT") and local.utcoffset() else time_zone
        return f"{local:%Y-%m-%d %H:%M} ({zone})"

    def due(self, rules: Listing) -> Markup | None:
        if not rules.deadline:
            return None
        return self.say("quiz.due", moment=self.moment(rules.deadline, rules.time_zone))

    def day(self, at: float, time_zone: str) -> str:
        return datetime.fromtimestamp(at, ZoneInfo(time_zone)).date().isoformat()


def button(label: str, verb: str, /, *args: str | int) -> Button:
    return Button(label=label, data=":".join((verb, *map(str, args))))


def message(html: Markup, rows: Rows = (), attachment: Attachment | None = None) -> Message:
    """A lone button is a row of its own, and empty rows are left out."""
    buttons = tuple((row,) if isinstance(row, Button) else tuple(row) for row in rows if row)
    return Message(html=str(html), buttons=buttons, attachment=attachment)


def in_rows(buttons: Sequence[Button], width: int) -> list[Sequence[Button]]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def lines(*parts: str | None) -> Markup:
    """Joins what is not empty. Plain strings are escaped, so they stay text."""
    return Markup("\n").join(filter(None, parts))


def paragraphs(*parts: str | None) -> Markup:
    return Markup("\n\n").join(filter(None, parts))


def bold(text: str) -> Markup:
    return Markup("<b>{}</b>").format(text)


def quoted(text: str) -> Markup:
    return Markup("<blockquote>{}</blockquote>").format(text) if text else Markup()


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def voice_of(ledger: Ledger, person: str) -> Voice:
    session = ledger.get(Session, person)
    return Voice(session.language if session else "en")


def tell(ledger: Ledger, person: str, compose: Callable[[Voice], Message], *, bulk: bool = False) -> None:
    """Send a message in its reader's language, unless they have erased their data."""
    session = ledger.get(Session, person)
    if session and not session.erasing:
        ledger.do(Send(to=person, message=compose(Voice(session.language)), bulk=bulk))
