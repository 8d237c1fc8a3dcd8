"""The Bot API methods that the stand-in serves, with their fields and limits (Bot API 10.1).

A documented field that is not modelled is left out, so that its first use fails loudly.
"""

import json
import re
from dataclasses import dataclass

from tests.support.botapi.faults import Violation
from tests.support.botapi.markup import check_entities, utf16_length, visible_text

MEGABYTE = 2**20


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


def _require(condition, cause):
    if not condition:
        raise ValueError(cause)


def _decoded(value, kind):
    """Forms carry every value as text, the structured ones as JSON."""
    value = json.loads(value) if isinstance(value, str) else value
    _require(type(value) is kind, f"expected {kind.__name__}")
    return value


def integer(least=-(2**52), most=2**52):
    def check(value):
        number = _decoded(value, int)
        _require(least <= number <= most, f"outside {least} to {most}")
        return number

    return check


def boolean(value):
    return _decoded(value.lower() if isinstance(value, str) else value, bool)


def text(pattern=".*"):
    compiled = re.compile(pattern, re.DOTALL)

    def check(value):
        _require(isinstance(value, str) and compiled.fullmatch(value), f"does not match {pattern}")
        return value

    return check


def array(member, most=100):
    def check(value):
        members = _decoded(value, list)
        _require(len(members) <= most, f"more than {most} members")
        return [member(one) for one in members]

    return check


def fields(required=None, **optional):
    required = required or {}
    known = required | optional

    def check(value):
        given = {name: one for name, one in _decoded(value, dict).items() if one is not None}
        _require(not given.keys() - known.keys(), f"unknown fields {sorted(given.keys() - known.keys())}")
        _require(not required.keys() - given.keys(), f"missing {sorted(required.keys() - given.keys())}")
        for name, one in given.items():
            try:
                given[name] = known[name](one)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        return given

    return check


def file(megabytes):
    def check(value):
        if isinstance(value, File):
            _require(0 < len(value.content) <= megabytes * MEGABYTE, f"empty or over {megabytes} MB")
            return value
        return text(".+")(value)

    return check


def _callback_data(value):
    _require(isinstance(value, str) and 1 <= len(value.encode()) <= 64, "must be 1 to 64 bytes")
    return value


_button = fields({"text": text(r".*\S.*")}, callback_data=_callback_data, url=text("(https?|tg)://.+"))
_rows = fields({"inline_keyboard": array(array(_button, most=8))})


def _keyboard(value):
    markup = _rows(value)
    buttons = [button for row in markup["inline_keyboard"] for button in row]
    _require(len(buttons) <= 100, "more than 100 buttons")
    _require(all(len(button) == 2 for button in buttons), "a button needs exactly one action")
    return markup


_CHAT = {"chat_id": integer()}
_MESSAGE = _CHAT | {"message_id": integer(1)}
_MARKUP = {"parse_mode": text("(?i)html"), "reply_markup": _keyboard}
_ENTITY_TYPE = text("bold|italic|underline|strikethrough|spoiler|code|pre|blockquote")
_ENTITIES = array(fields({"type": _ENTITY_TYPE, "offset": integer(0), "length": integer(1)}))
_TEXT = {"entities": _ENTITIES, "link_preview_options": fields(is_disabled=boolean)}
_CAPTION = {"caption": text(), "caption_entities": _ENTITIES}
_SENDING = _MARKUP | {
    "disable_notification": boolean,
    "protect_content": boolean,
    "reply_parameters": fields({"message_id": integer(1)}, allow_sending_without_reply=boolean),
}
_KINDS = array(text("(edited_)?message|callback_query|my_chat_member"))
_LANGUAGE = text("([a-z]{2})?")
_COMMAND = fields({"command": text("[a-z0-9_]{1,32}"), "description": text(".{1,256}")})
_SCOPE = fields(
    {"type": text("default|all_private_chats|all_group_chats|all_chat_administrators|chat")}, **_CHAT
)

METHODS = {
    "getMe": fields(),
    "getUpdates": fields(offset=integer(), limit=integer(1, 100), timeout=integer(0), allowed_updates=_KINDS),
    # Telegram itself wants HTTPS. Loopback alone is allowed here, so that no test can post elsewhere.
    "setWebhook": fields(
        {"url": text(r"http://127\.0\.0\.1:\d+(/[\w/.-]*)?")},
        secret_token=text("[A-Za-z0-9_-]{1,256}"),
        max_connections=integer(1, 100),
        allowed_updates=_KINDS,
        drop_pending_updates=boolean,
    ),
    "deleteWebhook": fields(drop_pending_updates=boolean),
    "getWebhookInfo": fields(),
    "setMyCommands": fields({"commands": array(_COMMAND)}, scope=_SCOPE, language_code=_LANGUAGE),
    "setMyDescription": fields(description=text(".{0,512}"), language_code=_LANGUAGE),
    "setMyShortDescription": fields(short_description=text(".{0,120}"), language_code=_LANGUAGE),
    "sendMessage": fields(_CHAT | {"text": text()}, **_SENDING, **_TEXT),
    "sendPhoto": fields(_CHAT | {"photo": file(10)}, **_CAPTION, **_SENDING),
    "sendAudio": fields(_CHAT | {"audio": file(50)}, **_CAPTION, **_SENDING),
    "sendDocument": fields(_CHAT | {"document": file(50)}, **_CAPTION, **_SENDING),
    "editMessageText": fields(_MESSAGE | {"text": text()}, **_MARKUP, **_TEXT),
    "editMessageCaption": fields(_MESSAGE, **_CAPTION, **_MARKUP),
    "editMessageReplyMarkup": fields(_MESSAGE, reply_markup=_keyboard),
    "deleteMessage": fields(_MESSAGE),
    "sendChatAction": fields(_CHAT | {"action": text("typing|upload_photo|upload_document")}),
    "answerCallbackQuery": fields(
        {"callback_query_id": text(".+")}, text=text(".{0,200}"), show_alert=boolean, cache_time=integer(0)
    ),
    "getFile": fields({"file_id": text(".+")}),
}


def checked(method, given):
    """The call's fields, decoded."""
    if method not in METHODS:
        raise Violation("unknown method")
    try:
        return METHODS[method](given)
    except ValueError as error:
        raise Violation(str(error)) from None


def entities_of(call):
    return call.get("entities", call.get("caption_entities", []))


def shown_text(call):
    """A message's text or caption as displayed. Lengths are in UTF-16 units, the stricter reading."""
    name, least, most = ("text", 1, 4096) if "text" in call else ("caption", 0, 1024)
    raw = call.get(name, "")
    if len(raw.encode()) > 32768:
        raise Violation(f"{name} is over 32768 bytes with its markup")
    if entities := entities_of(call):
        if "parse_mode" in call:
            raise Violation("entities are given instead of parse_mode, not with it")
        check_entities(raw, entities)
    shown = (visible_text(raw) if "parse_mode" in call else raw).strip()
    if not least <= utf16_length(shown) <= most:
        raise Violation(f"{name} is {utf16_length(shown)} long, not {least} to {most}")
    return shown
