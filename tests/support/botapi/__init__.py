"""A strict stand-in for Telegram's Bot API, on loopback, and the people who chat through it."""

from tests.support.botapi.chats import Person, Shown
from tests.support.botapi.faults import Fault, FloodLimits
from tests.support.botapi.server import BotApi

__all__ = ["BotApi", "Fault", "FloodLimits", "Person", "Shown"]
