"""Sends messages to Telegram, and keeps trying for as long as that can help."""

import asyncio
import logging
import math
import re
import time
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache
from telegram import InputFile
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.channels.telegram.client import Client, cause_of, retry_seconds
from bot.channels.telegram.pacing import Pacer
from bot.channels.telegram.rendering import Part, render, toast_text
from bot.conversation.effects import Attachment, Message
from bot.runtime.channel import Parcel, Undeliverable
from config.catalogue import LANGUAGES, say

log = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 10.0
MOST_STRIKES = 12
_OUTAGE_SECONDS = 900

_METHODS = {"photo": "sendPhoto", "audio": "sendAudio", "document": "sendDocument"}
_NO_SUCH_CHAT = ("chat not found", "peer_id_invalid", "not enough rights", "have no rights", "topic_closed")


class TelegramChannel:
    def __init__(self, client: Client, rate: float) -> None:
        self._client = client
        self._pacer = Pacer(rate)
        self._sent_at = -math.inf
        self._complained_at = -math.inf
        self._file_ids: LRUCache[Attachment, str] = LRUCache(2000)
        self._uploading: WeakValueDictionary[Attachment, asyncio.Lock] = WeakValueDictionary()

    async def send(self, parcel: Parcel) -> None:
        for place, part in enumerate(render(parcel.message)):
            if part.attachment:
                await self._send_attachment(parcel, part, part.attachment)
            elif place > 0 or not await self._edit(parcel, part):
                await self._call(parcel, "sendMessage", part.fields)

    async def toast(self, tap_id: str, text: str) -> None:
        fields = {"callback_query_id": tap_id} | ({"text": toast_text(text)} if text else {})
        # Telegram takes an answer for some seconds only, and without one a button merely spins a while.
        for _ in range(3):
            try:
                await self._client.call("answerCallbackQuery", fields, read_timeout=5)
                return
            except RetryAfter as error:
                await asyncio.sleep(min(retry_seconds(error), 5))
            except BadRequest:
                return
            except TelegramError:
                await asyncio.sleep(FIRST_PAUSE_SECONDS)

    async def _edit(self, parcel: Parcel, part: Part) -> bool:
        if parcel.replaces is None:
            return False
        try:
            await self._call(parcel, "editMessageText", part.fields | {"message_id": parcel.replaces})
        except TelegramError as error:
            return "not modified" in error.message
        return True

    async def _send_attachment(self, parcel: Parcel, part: Part, attachment: Attachment) -> None:
        # What Telegram refuses as a picture or a sound, such as a very tall chart, it takes as a file.
        for media in dict.fromkeys((attachment.media, "document")):
            with suppress(BadRequest, FileNotFoundError):
                await self._send_file(parcel, part.fields, attachment.model_copy(update={"media": media}))
                return
        log.warning("A %s could not be sent, so its message went without it", attachment.media)
        notice = "\n".join(say(language, "runtime.attachment_failed") for language in LANGUAGES)
        if "caption" in part.fields or "reply_markup" in part.fields:
            bare = Message(html=f"{notice}\n\n{parcel.message.html}", buttons=parcel.message.buttons)
        else:
            bare = Message(html=notice)
        await self._call(parcel, "sendMessage", render(bare)[0].fields)

    async def _send_file(self, parcel: Parcel, fields: dict[str, Any], attachment: Attachment) -> None:
        media, method = attachment.media, _METHODS[attachment.media]
        # When a class starts together, one of them uploads the picture and the rest reuse its file id.
        async with self._uploading.setdefault(attachment, asyncio.Lock()):
            if not (known := self._file_ids.get(attachment)):
                file = attachment.remote or await _upload(parcel, attachment)
                sent = await self._call(parcel, method, fields | {media: file})
                described = sent.get(media)
                if described and not attachment.once:
                    self._file_ids[attachment] = (described[-1] if media == "photo" else described)["file_id"]
                return
        try:
            await self._call(parcel, method, fields | {media: known})
        except BadRequest:
            self._file_ids.pop(attachment, None)
            raise

    async def _call(self, parcel: Parcel, method: str, fields: dict[str, Any]) -> Any:
        """A failure is a strike against the message only while Telegram is otherwise seen to work."""
        began = failed_at = time.monotonic()
        pause, strikes = FIRST_PAUSE_SECONDS, 0
        while True:
            await self._pacer.turn(parcel.to, bulk=parcel.bulk)
            await parcel.confirm()
            try:
                result = await self._client.call(method, {"chat_id": int(parcel.to), **fields})
            except RetryAfter as error:
                await self._pacer.back_off(parcel.to, retry_seconds(error))
            except (Forbidden, ChatMigrated) as error:
                raise Undeliverable from error
            except BadRequest as error:
                if any(cause in error.message.lower() for cause in _NO_SUCH_CHAT):
                    raise Undeliverable from error
                raise
            except TelegramError as error:
                overdue = failed_at - began > _OUTAGE_SECONDS
                strikes += (self._client.answered_at if overdue else self._sent_at) > failed_at
                if strikes >= MOST_STRIKES:
                    raise
                failed_at = time.monotonic()
                self._complain(method, error)
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            else:
                self._sent_at = time.monotonic()
                return result

    def _complain(self, method: str, error: TelegramError) -> None:
        if time.monotonic() - self._complained_at > 30:
            self._complained_at = time.monotonic()
            log.warning("%s failed and will be tried again: %s", method, cause_of(error))


async def _upload(parcel: Parcel, attachment: Attachment) -> InputFile:
    if not (content := await parcel.content()):
        raise FileNotFoundError
    return InputFile(content, filename=re.sub(r'[\x00-\x1f"\\/]', "_", attachment.name) or attachment.media)
