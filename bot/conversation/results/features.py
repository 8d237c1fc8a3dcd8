"""The routes of this package."""

from bot.conversation.results import requests
from bot.conversation.routes import Routes

FEATURES: tuple[Routes, ...] = (requests.routes,)
