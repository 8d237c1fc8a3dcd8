"""Which essay an instructor sees next."""

from collections.abc import Callable

from bot.records.scorers import GRADED, UNGRADED, Pile

# For this long, an essay on one instructor's screen is kept from the others.
_RESERVED_SECONDS = 600

QUEUES: dict[str, Callable[[Pile], list[str]]] = {
    "next": lambda pile: pile.having(*UNGRADED),
    "flagged": lambda pile: pile.having("flagged"),
    "asked": lambda pile: pile.having("second_look"),
    "copies": lambda pile: [essay for group in pile.copies for essay in group],
    "graded": lambda pile: pile.having(*GRADED),
}
# These keep an essay after it is graded, so they are walked from end to end.
BROWSED = ("copies", "graded")


def next_essay(pile: Pile, queue: str, now: float, after: str = "") -> str | None:
    """Ties go by id, which is random, so the order never tells who wrote when."""
    essays = QUEUES[queue](pile)
    if queue in BROWSED:
        essays = essays if queue == "copies" else sorted(essays)
        rest = essays[essays.index(after) + 1 :] if after in essays else essays
        return rest[0] if rest else None
    worth = {essay: place for place, essay in enumerate(pile.best)}
    skipped = {essay: place for place, essay in enumerate(pile.skipped, 1)}

    def turn_of(essay: str) -> tuple[bool, int, int, str]:
        reserved = essay in pile.shown and now - pile.shown[essay] < _RESERVED_SECONDS
        return reserved, skipped.get(essay, 0), worth.get(essay, len(worth)), essay

    return min((essay for essay in essays if essay != after), key=turn_of, default=None)


def reserve(pile: Pile, essay_id: str, now: float) -> None:
    pile.shown = {essay: at for essay, at in pile.shown.items() if now - at < _RESERVED_SECONDS}
    pile.shown[essay_id] = now


def skip(pile: Pile, essay_id: str) -> None:
    pile.shown.pop(essay_id, None)
    pile.skipped = [*(essay for essay in pile.skipped if essay != essay_id), essay_id]
