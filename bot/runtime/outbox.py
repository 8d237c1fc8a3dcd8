"""Hands each stored message to the channel, and forgets it only once it has gone."""

import time
from functools import partial

from bot.conversation.effects import Effect, Notify, Send, Write
from bot.conversation.events import Notice
from bot.records.base import blob_key
from bot.runtime.channel import Channel, Parcel, Undeliverable
from bot.runtime.consumer import Consumer, Held
from bot.runtime.faults import set_aside
from bot.runtime.presence import Presence
from bot.runtime.queues import to_commit
from bot.runtime.transactions import Transactor, Withdrawn

_FRESH_SECONDS = 0.25


class Outbox(Consumer[Send]):
    def __init__(
        self, transactor: Transactor, channel: Channel, presence: Presence, queue: str, *, strict: bool
    ) -> None:
        super().__init__(transactor, queue, Send, strict=strict)
        self._channel = channel
        self._presence = presence

    def owner(self, item: Send) -> str:
        return item.to

    async def handle(self, held: Held[Send]) -> None:
        send = held.item
        confirm = partial(self._confirm, held)
        parcel = Parcel(
            send.to, send.message, send.replaces, send.bulk, partial(self._content, send), confirm
        )
        try:
            await self._channel.send(parcel)
            report = send.delivered
        except Undeliverable:
            report = send.undeliverable
        except Withdrawn:
            raise
        except Exception as error:
            if self.strict:
                raise
            after = _afterwards(send, send.undeliverable)
            await set_aside(self.transactor, self.queue, held.key, held.value, "message", error, *after)
            return
        effects = [Write(held.key, None), *_afterwards(send, report)]
        await self.store.commit(to_commit(effects, self.transactor.clock(), {held.key: held.value}))

    async def _content(self, send: Send) -> bytes | None:
        if (attachment := send.message.attachment) is None:
            return None
        [content] = await self.store.read([blob_key(attachment.blob)])
        if content is None and attachment.once:
            # It was erased with somebody's data, and the message was only there to carry it.
            raise Undeliverable
        return content

    async def _confirm(self, held: Held[Send]) -> None:
        await self._presence.confirm()
        fresh = time.monotonic() - held.read_at < _FRESH_SECONDS
        if self.stopping or not (fresh or await self.store.read([held.key]) == [held.value]):
            raise Withdrawn


def _afterwards(send: Send, report: tuple[str, Notice] | None) -> list[Effect]:
    effects: list[Effect] = [Notify(person=report[0], notice=report[1])] if report else []
    if (attachment := send.message.attachment) and attachment.once:
        effects.append(Write(blob_key(attachment.blob), None))
    return effects
