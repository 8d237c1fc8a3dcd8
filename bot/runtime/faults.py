"""What cannot be handled is set aside and reported, so that it holds nothing else up."""

import logging
from contextlib import suppress

from bot.conversation.effects import Effect, Notify, Write
from bot.conversation.events import Notice
from bot.conversation.ledger import Ledger
from bot.runtime.queues import EXPIRING, SET_ASIDE
from bot.runtime.transactions import Transactor, Withdrawn

log = logging.getLogger(__name__)

_KEPT_SECONDS = 30 * 86400
_SECONDS_BETWEEN_REPORTS = 600


async def set_aside(
    transactor: Transactor, queue: str, key: str, value: bytes, kind: str, error: Exception, *also: Effect
) -> None:
    """`kind` says what sort of thing it was, in words of ours: it goes to the log and to the operators."""
    what = f"{kind} ({type(error).__name__})"

    def move(ledger: Ledger) -> None:
        listed = {SET_ASIDE: ledger.now, EXPIRING: ledger.now + _KEPT_SECONDS}
        ledger.do(Write(key, value, listed, unlisted=(queue,)), *also)
        reported = f"runtime:reported:{what}"
        if ledger.read(reported) is None:
            ledger.write(reported, b"", {EXPIRING: ledger.now + _SECONDS_BETWEEN_REPORTS})
            notice = Notice(name="set-aside", args={"what": what})
            ledger.do(*(Notify(person=operator, notice=notice) for operator in ledger.site.operators))

    with suppress(Withdrawn):
        await transactor.transact(move, given={key: value})
        log.error("Set aside: %s", what, exc_info=error)
