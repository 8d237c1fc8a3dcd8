"""Logging that holds no secret and nothing that a person wrote."""

import logging
import traceback
from collections.abc import Iterator
from typing import Any

from telegram.error import TelegramError

from bot.store import StoreError
from config.settings import Settings

# Any other exception's text may quote the value that caused it.
_QUOTABLE = (OSError, ImportError, MemoryError, AttributeError, NameError, StoreError, TelegramError)


class DiscreetFormatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        secrets = (settings.telegram_bot_token, settings.redis_url)
        self._secrets = [secret.get_secret_value().strip() for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another formatter may have left its own here.
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    def formatException(self, ei: Any) -> str:
        return "".join(_describe(ei[1])).rstrip() if ei[1] else ""


def start_logging(settings: Settings, *, quiet: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(settings))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.WARNING if quiet else logging.INFO)
    # It logs whole replies that it cannot parse, and raises the same faults for us to report.
    logging.getLogger("telegram").setLevel(logging.CRITICAL)


def _describe(error: BaseException) -> Iterator[str]:
    if error.__cause__:
        yield from _describe(error.__cause__)
    for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        yield from _describe(member)
    yield from traceback.format_tb(error.__traceback__)
    yield (
        f"{type(error).__name__}: {error}\n" if isinstance(error, _QUOTABLE) else f"{type(error).__name__}\n"
    )
