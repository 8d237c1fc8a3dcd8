"""Steps the conversation for each stored event."""

import asyncio
from collections.abc import Callable, Iterable, Sequence

from bot.conversation.context import Context
from bot.conversation.effects import Effect, Notify, Toast, Write
from bot.conversation.events import Event, Notice, Tap
from bot.runtime.channel import Channel
from bot.runtime.consumer import Consumer, Held
from bot.runtime.faults import set_aside
from bot.runtime.presence import Presence
from bot.runtime.queues import INBOX, Incoming
from bot.runtime.transactions import Transactor, Withdrawn

_TRIES = 3
_POLL_LEAVES_SECONDS = 0.001

Step = Callable[[Event, Context], Sequence[Effect]]
LikelyKeys = Callable[[Event], Iterable[str]]


class Inbox(Consumer[Incoming]):
    def __init__(
        self,
        transactor: Transactor,
        channel: Channel,
        presence: Presence,
        step: Step,
        likely_keys: LikelyKeys,
        *,
        strict: bool,
    ) -> None:
        super().__init__(transactor, INBOX, Incoming, strict=strict)
        self._channel = channel
        self._presence = presence
        self._step = step
        self._likely_keys = likely_keys
        self.toasts: set[asyncio.Task[None]] = set()

    def owner(self, item: Incoming) -> str:
        return item.event.person

    @property
    def idle(self) -> bool:
        return super().idle and not self.toasts

    async def before_a_crowd(self) -> None:
        # The intake goes first, so that its next poll is on its way while these are stepped.
        await self.store.sync()
        await asyncio.sleep(_POLL_LEAVES_SECONDS)

    async def handle(self, held: Held[Incoming]) -> None:
        await self._presence.confirm()
        effects = await self._step_or_set_aside(held)
        if isinstance(held.item.event.what, Tap):
            text = next((effect.text for effect in effects if isinstance(effect, Toast)), "")
            # Not awaited: the person's next event need not wait for it.
            toast = asyncio.create_task(self._channel.toast(held.item.tap_id, text))
            self.toasts.add(toast)
            toast.add_done_callback(self.toasts.discard)

    async def _step_or_set_aside(self, held: Held[Incoming]) -> Sequence[Effect]:
        event = held.item.event

        def decide(context: Context) -> tuple[Sequence[Effect], Sequence[Effect]]:
            effects = self._step(event, context)
            return effects, [*effects, Write(held.key, None)]

        for _ in range(_TRIES):
            try:
                await self.transactor.prefetch(list(self._likely_keys(event)))
                return await self.transactor.run(decide, given={held.key: held.value})
            except Withdrawn:
                raise
            except Exception as error:
                if self.strict:
                    raise
                failure = error
        if isinstance(event.what, Notice):
            kind, apologies = f"notice {event.what.name}", []
        else:
            kind = f"{event.what.type} update"
            apologies = [Notify(person=event.person, notice=Notice(name="step-failed"))]
        await set_aside(self.transactor, INBOX, held.key, held.value, kind, failure, *apologies)
        return ()
