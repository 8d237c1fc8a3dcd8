"""The routes of this package."""

from bot.conversation.grading import loop, overview, release, reuse, sheets, writer
from bot.conversation.routes import Routes

FEATURES: tuple[Routes, ...] = tuple(one.routes for one in (writer, overview, loop, release, reuse, sheets))
