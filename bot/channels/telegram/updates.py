"""Telegram's updates as the conversation's events."""

import logging
import re
import zlib
from typing import Any

from pydantic_core import PydanticSerializationError

from bot.conversation.events import Command, Edited, Event, Happening, Tap, Text, Unsupported, Upload
from bot.runtime.intake import Arrival

log = logging.getLogger(__name__)

ALLOWED_UPDATES = ["message", "edited_message", "callback_query"]

_COMMAND = re.compile(r"/([A-Za-z0-9_]{1,64})(?:@(\w+))?(?:\s+(.*))?", re.DOTALL)

Json = dict[str, Any]


def arrival(update: Any, username: str, now: float) -> Arrival | None:
    """None for what is not meant for the bot: channel posts, and all but its own commands in a group."""
    try:
        if tap := update.get("callback_query"):
            return Arrival(_name(update, tap["id"]), _tapped(tap, now), tap["id"])
        message = update.get("message") or update.get("edited_message")
        if message and (what := _written(message, username, edited="edited_message" in update)):
            date = message.get("edit_date") or message["date"]
            event = _event(message["from"], message["chat"], what, date)
            return Arrival(_name(update, f"{message['message_id']} {date}"), event)
    except (AttributeError, LookupError, TypeError, ValueError, PydanticSerializationError) as error:
        log.warning("An update that could not be read was dropped (%s)", type(error).__name__)
    return None


def _name(update: Json, detail: str) -> str:
    """Update ids can start again, so a repeat must also match in a detail, kept too short to name anybody."""
    return f"{int(update['update_id'])}-{zlib.crc32(detail.encode()):x}"


def _tapped(tap: Json, now: float) -> Event:
    message = tap.get("message", {})
    # Only a text message can be edited into the next one, and trying costs a call.
    what = Tap(data=tap.get("data", ""), message_id=message["message_id"] if "text" in message else None)
    return _event(tap["from"], message.get("chat"), what, now)


def _written(message: Json, username: str, *, edited: bool) -> Happening | None:
    text = message.get("text", "")
    command = None if edited else _COMMAND.fullmatch(text)
    if _is_group(message["chat"]) and not (command and (command[2] or username).lower() == username.lower()):
        return None
    if command:
        return Command(name=command[1].lower(), argument=(command[3] or "").strip())
    if edited:
        text = text or message.get("caption", "")
        return Edited(text=text, message_id=message["message_id"]) if text else None
    return Text(text=text, message_id=message["message_id"]) if text else _upload(message) or Unsupported()


def _upload(message: Json) -> Upload | None:
    # An animation also carries a document.
    for media in () if "animation" in message else ("document", "photo", "audio"):
        if file := message.get(media):
            file = file[-1] if media == "photo" else file
            return Upload(
                media=media,
                file_id=file["file_id"],
                name=file.get("file_name", ""),
                size=file.get("file_size", 0),
                caption=message.get("caption", ""),
            )
    return None


def _event(user: Json, chat: Json | None, what: Happening, sent_at: float) -> Event:
    event = Event(
        person=str(int(user["id"])),
        what=what,
        sent_at=sent_at,
        name=f"{user.get('first_name', '')} {user.get('last_name', '')}".strip(),
        language=user.get("language_code"),
        group=str(int(chat["id"])) if chat and _is_group(chat) else None,
    )
    # Half a surrogate pair must fail here, and not where it would hold up the updates behind it.
    event.model_dump_json()
    return event


def _is_group(chat: Json) -> bool:
    return bool(chat["type"] != "private")
