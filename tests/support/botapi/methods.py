"""What each Bot API method does, once its fields have been checked."""

import dataclasses
import io
import re
import time

from PIL import Image, UnidentifiedImageError

from tests.support.botapi.chats import Shown
from tests.support.botapi.faults import Refusal, Violation
from tests.support.botapi.rules import MEGABYTE, File, entities_of, shown_text


def _chat(api, call):
    chat = api.chats.get(call["chat_id"])
    if chat is None:
        raise Refusal(400, "Bad Request: chat not found")
    if not chat.started:
        raise Refusal(403, "Forbidden: bot can't initiate conversation with a user")
    if chat.blocked:
        raise Refusal(403, "Forbidden: bot was blocked by the user")
    if api.limits:
        api.limits.spend(chat.id)
    return chat


def _keyboard(call):
    return call.get("reply_markup", {}).get("inline_keyboard", [])


def _wording(call):
    raw = call.get("text", call.get("caption", ""))
    return {"text": shown_text(call), "raw": raw, "entities": entities_of(call)}


def _check_photo(content):
    try:
        width, height = Image.open(io.BytesIO(content)).size
    except UnidentifiedImageError:
        raise Refusal(400, "Bad Request: IMAGE_PROCESS_FAILED") from None
    if width + height > 10000 or max(width, height) > 20 * min(width, height):
        raise Refusal(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")


def _file(api, media, given):
    if isinstance(given, File):
        if media == "photo":
            _check_photo(given.content)
        return given
    if re.match("https?://", given):
        # Telegram would fetch it. The stand-in fetches nothing.
        return File(given, b"")
    kind, file = api.files.get(given, (None, None))
    if kind != media:
        raise Refusal(400, "Bad Request: wrong file identifier/HTTP URL specified")
    return file


def _sender(media=""):
    def send(api, call):
        wording = _wording(call)
        chat = _chat(api, call)
        file = _file(api, media, call[media]) if media else None
        shown = Shown(next(chat.message_ids), **wording, keyboard=_keyboard(call), media=media, file=file)
        chat.show(shown)
        return chat.as_json(shown) | (api.describe(media, file) if file else {})

    return send


def _editor(part):
    def edit(api, call):
        wording = _wording(call) if part else {}
        chat = _chat(api, call)
        before = chat.messages.get(call["message_id"])
        if before is None:
            raise Refusal(400, "Bad Request: message to edit not found")
        if part and part != ("caption" if before.media else "text"):
            raise Refusal(400, f"Bad Request: there is no {part} in the message to edit")
        # An edit without a keyboard removes the old one.
        after = dataclasses.replace(
            before, **wording, keyboard=_keyboard(call), edited=True, at=time.perf_counter()
        )
        if all(getattr(after, name) == getattr(before, name) for name in ("raw", "entities", "keyboard")):
            raise Refusal(400, "Bad Request: message is not modified: the content and markup are the same")
        chat.show(after)
        return chat.as_json(after)

    return edit


def _delete(api, call):
    if not _chat(api, call).messages.pop(call["message_id"], None):
        raise Refusal(400, "Bad Request: message to delete not found")
    return True


def _answer_tap(api, call):
    person, tapped_at = api.open_taps.pop(call["callback_query_id"], (None, 0))
    if person is None or time.monotonic() - tapped_at > api.tap_lifetime:
        raise Refusal(
            400, "Bad Request: query is too old and response timeout expired or query ID is invalid"
        )
    if call.get("text"):
        person.toasts.append(call["text"])
    return True


def _get_file(api, call):
    file_id = call["file_id"]
    if file_id not in api.files:
        raise Refusal(400, "Bad Request: invalid file_id")
    size = len(api.files[file_id][1].content)
    if size > 20 * MEGABYTE:
        raise Refusal(400, "Bad Request: file is too big")
    return {"file_id": file_id, "file_unique_id": file_id, "file_size": size, "file_path": f"files/{file_id}"}


def _set_webhook(api, call):
    api.updates.set_webhook(call)
    return True


def _webhook_info(api, call):
    updates = api.updates
    url = updates.webhook["url"] if updates.webhook else ""
    info = {"url": url, "has_custom_certificate": False, "pending_update_count": len(updates.pending)}
    if url and updates.last_error:
        info |= {"last_error_date": int(time.time()), "last_error_message": updates.last_error}
    return info


def _set_commands(api, call):
    scope = call.get("scope", {"type": "default"})
    if (scope["type"] == "chat") != ("chat_id" in scope):
        raise Violation("chat_id goes with the scope `chat`")
    if "chat_id" in scope and scope["chat_id"] not in api.chats:
        raise Refusal(400, "Bad Request: chat not found")
    api.commands[scope.get("chat_id", scope["type"]), call.get("language_code", "")] = call["commands"]
    return True


EFFECTS = {
    "getMe": lambda api, call: api.me,
    "setWebhook": _set_webhook,
    "deleteWebhook": _set_webhook,
    "getWebhookInfo": _webhook_info,
    "setMyCommands": _set_commands,
    "setMyDescription": lambda api, call: True,
    "setMyShortDescription": lambda api, call: True,
    "sendMessage": _sender(),
    "sendPhoto": _sender("photo"),
    "sendAudio": _sender("audio"),
    "sendDocument": _sender("document"),
    "editMessageText": _editor("text"),
    "editMessageCaption": _editor("caption"),
    "editMessageReplyMarkup": _editor(None),
    "deleteMessage": _delete,
    "sendChatAction": lambda api, call: bool(_chat(api, call)),
    "answerCallbackQuery": _answer_tap,
    "getFile": _get_file,
}
