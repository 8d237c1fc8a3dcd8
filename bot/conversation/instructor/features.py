"""The routes of this package."""

from bot.conversation.events import Upload
from bot.conversation.routes import Routes
from bot.conversation.turn import Turn

FEATURES: tuple[Routes, ...] = ()


def offer_to_import(turn: Turn, upload: Upload) -> bool:
    return False
