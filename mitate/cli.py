"""The `mitate` command. A command's module is imported only when that command runs."""

import io
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

# Each name is a module of this package with a typer `app`.
COMMANDS = {
    "init": "Set up the bot's token and its first instructor.",
    "chat": "Hold the bot's conversation in this terminal.",
    "serve": "Run the Telegram bot.",
    "worker": "Run jobs: scoring, solving, reports.",
    "check": "Validate a test file.",
    "plan": "Solve a test and show how well it does.",
    "calibrate": "Fit a test to recorded answers.",
    "replay": "Give a test to recorded people.",
    "essays": "Train, run and evaluate essay scorers.",
    "export": "Write a test's results as xlsx or CSV.",
    "report": "Write a test's class report as one HTML file.",
    "backup": "Write the whole store to one file.",
    "restore": "Load a backup into the store.",
    "doctor": "Check the set-up and name what is wrong.",
}


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return TyperCommand(cmd_name, help=COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None:
            command = typer.main.get_command(import_module(f"mitate.{name}").app)
            command.params = [param for param in command.params if "completion" not in (param.name or "")]
        return name, command, rest


# Typer's own tracebacks can print local variables, the token among them.
app = typer.Typer(cls=_LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _about() -> None:
    """Adaptive tests and graded essays, over Telegram or in a terminal."""


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # Windows would otherwise put pipes through a code page that may have no Japanese.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="mitate")
    except Exception as error:
        from config.errors import InputError
        from mitate.terminal import terminal_language

        if not isinstance(error, InputError | OSError):
            raise
        print(
            error.describe(terminal_language()) if isinstance(error, InputError) else error, file=sys.stderr
        )
        sys.exit(2)
