"""How a feature says which events are its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, Concatenate, Literal, TypeVar

from bot.conversation.ledger import Stale
from bot.conversation.turn import Turn

Trigger = Literal["command", "link", "tap", "notice", "text", "file"]
Handler = Callable[Concatenate[Turn, ...], None]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Route:
    handler: Handler
    types: tuple[type, ...]

    def run(self, turn: Turn, *given: object, args: Sequence[str] = ()) -> None:
        """`args` may come from a forged button, so they must fit the handler's own parameters."""
        wanted = self.types[len(given) :]
        if len(args) != len(wanted):
            raise Stale
        converted: list[Any] = []
        for arg, kind in zip(args, wanted, strict=True):
            if kind is int and not (arg.isascii() and arg.isdigit()):
                raise Stale
            converted.append(int(arg) if kind is int else arg)
        self.handler(turn, *given, *converted)


class Routes:
    """Handlers take the turn, then:

    - command: the text after the command; link: the code after `NAME_` in a /start link
    - tap: the button's arguments, as `str` or `int` (never negative)
    - notice: its arguments, by name
    - text, file: the text or the upload, then the arguments given to `Turn.expect`
    """

    def __init__(self, *features: "Routes") -> None:
        self._table: dict[tuple[Trigger, str], Route] = {}
        for feature in features:
            for (trigger, name), route in feature._table.items():
                self._add(trigger, name, route)

    def _add(self, trigger: Trigger, name: str, route: Route) -> None:
        if self._table.setdefault((trigger, name), route) is not route:
            raise ValueError(f"two {trigger} routes are named {name!r}")

    def on(self, trigger: Trigger, name: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            parameters = list(signature(handler).parameters.values())[1:]
            self._add(trigger, name, Route(handler, tuple(one.annotation for one in parameters)))
            return handler

        return register

    def find(self, trigger: Trigger, name: str) -> Route | None:
        return self._table.get((trigger, name))


T = TypeVar("T")


def pick(options: Sequence[T], position: int) -> T:
    """The option that a button named, which a forged or outdated one may not."""
    if position >= len(options):
        raise Stale
    return options[position]
