"""Sending a person a file that a job has made."""

from collections.abc import Iterable
from typing import Literal

from markupsafe import Markup

from bot.conversation.effects import Attachment, Send
from bot.conversation.ledger import Ledger
from bot.conversation.voice import message
from bot.records.base import blob_key, exam_index, person_index
from bot.runtime.queues import pending_index


def send_file(
    ledger: Ledger,
    to: str,
    name: str,
    content: bytes,
    caption: Markup,
    *,
    test_id: str | None = None,
    about: Iterable[str] = (),
) -> None:
    """It is kept only until it has gone, and goes at once with its reader, its test or anybody in it."""
    media: Literal["photo", "document"] = "photo" if name.endswith(".png") else "document"
    attachment = Attachment(media=media, name=name, blob=ledger.new_id(24), once=True)
    indexes = [person_index(to), *map(pending_index, about), *([exam_index(test_id)] if test_id else [])]
    ledger.write(blob_key(attachment.blob), content, dict.fromkeys(indexes, 0))
    ledger.do(Send(to=to, message=message(caption, attachment=attachment)))
