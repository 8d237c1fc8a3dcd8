"""Keeps within Telegram's flood limits, first come first served, with bulk messages in the gaps."""

import asyncio
import math
from collections import deque

# Telegram gives rates, and says only that short bursts are tolerated.
_CHAT_SECONDS = 1.0
_GROUP_SECONDS = 3.6
_BURST = 3
# Calls that leave a second apart may arrive a little closer.
_MARGIN = 1.02
_BULK_SHARE = 0.5
_CHATS_BEFORE_FORGETTING = 10_000


class Pacer:
    def __init__(self, rate: float) -> None:
        """`rate` is messages a second over all chats. At 0 nothing waits unless Telegram says so."""
        self._rate = rate
        self._latest: deque[float] = deque(maxlen=max(1, int(rate)))
        self._line = asyncio.Lock()
        self._bulk_line = asyncio.Lock()
        self._next_bulk = -math.inf
        self._rested_at: dict[str, float] = {}
        """When each chat will have its whole burst again."""
        self._refused: tuple[str, float] = ("", -math.inf)
        self._paused_until = -math.inf

    async def turn(self, chat: str, *, bulk: bool) -> None:
        """Return when one more message may go to this chat."""
        if not self._rate:
            await _sleep_until(self._paused_until)
            return
        gap = _MARGIN * (_GROUP_SECONDS if chat.startswith("-") else _CHAT_SECONDS)
        # A bulk message leaves the rest of the chat's burst for replies.
        await _sleep_until(self._rested_at.get(chat, -math.inf) - (0 if bulk else (_BURST - 1) * gap))
        await (self._bulk_turn() if bulk else self._shared_turn())
        now = _now()
        if len(self._rested_at) > _CHATS_BEFORE_FORGETTING:
            self._rested_at = {one: at for one, at in self._rested_at.items() if at > now}
        self._rested_at[chat] = max(now, self._rested_at.get(chat, now)) + gap

    async def back_off(self, chat: str, seconds: float) -> None:
        """Wait out a 429. It does not name its limit, but two chats at once mean the shared one."""
        until = _now() + seconds
        other_chat, other_until = self._refused
        if other_chat != chat and other_until > _now():
            self._paused_until = max(self._paused_until, min(until, other_until))
        self._refused = (chat, until)
        await _sleep_until(until)

    async def _shared_turn(self) -> None:
        async with self._line:
            while (at := max(self._paused_until, self._next_opening())) > _now():
                await _sleep_until(at)
            self._latest.append(_now())

    async def _bulk_turn(self) -> None:
        async with self._bulk_line:
            await _sleep_until(self._next_bulk)
            while self._line.locked() or self._next_opening() > _now():  # noqa: ASYNC110
                await asyncio.sleep(1 / self._rate)
            await self._shared_turn()
            self._next_bulk = _now() + 1 / (self._rate * _BULK_SHARE)

    def _next_opening(self) -> float:
        if len(self._latest) != self._latest.maxlen:
            return -math.inf
        return self._latest[0] + _MARGIN * len(self._latest) / self._rate


def _now() -> float:
    return asyncio.get_running_loop().time()


async def _sleep_until(at: float) -> None:
    if (seconds := at - _now()) > 0:
        await asyncio.sleep(seconds)
