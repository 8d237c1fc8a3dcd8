"""The routes of this package."""

from bot.conversation.routes import Routes

FEATURES: tuple[Routes, ...] = ()
