"""The ways in which a call can fail."""

import math
import time
from dataclasses import dataclass


class Refusal(Exception):
    """An error that a correct bot also meets, such as a blocked chat."""

    def __init__(self, status, description, retry_after=None):
        super().__init__(description)
        self.status = status
        self.description = description
        self.retry_after = retry_after


class Violation(Refusal):
    """A request that breaks the documented API. It is refused, and it fails the test."""

    def __init__(self, description):
        super().__init__(400, f"Bad Request: {description}")


@dataclass(frozen=True)
class Fault:
    """What happens to a call in place of an ordinary reply."""

    status: int = 502
    retry_after: int | None = None
    hang: float = 0
    """Seconds of silence first."""
    cut: bool = False
    """Close the connection without a reply."""
    applied: bool = False
    """The call takes effect although its caller is not told so."""


class _Bucket:
    def __init__(self, rate, burst):
        self.rate = rate
        self.burst = self.tokens = burst
        self.filled_at = time.monotonic()

    def wait(self):
        now = time.monotonic()
        self.tokens = min(self.burst, self.tokens + (now - self.filled_at) * self.rate)
        self.filled_at = now
        return max(0, (1 - self.tokens) / self.rate)


class FloodLimits:
    """The Bot FAQ's rates. It gives no burst sizes and is silent on edits, which count here."""

    def __init__(self, per_second=30, chat_per_second=1, chat_burst=5, group_per_minute=20):
        self._everyone = _Bucket(per_second, per_second)
        self._private = (chat_per_second, chat_burst)
        self._group = (group_per_minute / 60, group_per_minute)
        self._chats = {}

    def spend(self, chat_id):
        if chat_id not in self._chats:
            self._chats[chat_id] = _Bucket(*(self._group if chat_id < 0 else self._private))
        buckets = (self._everyone, self._chats[chat_id])
        if seconds := math.ceil(max(bucket.wait() for bucket in buckets)):
            raise Refusal(429, f"Too Many Requests: retry after {seconds}", seconds)
        for bucket in buckets:
            bucket.tokens -= 1
