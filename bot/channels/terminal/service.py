"""The conversation in a terminal, over a store of its own, with its jobs in a child process."""

import asyncio
import contextlib
import math
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from bot.channels.terminal import keyboard
from bot.channels.terminal.outlook import coming_jobs, is_reply_owed, number_could_answer
from bot.channels.terminal.screen import PERSON, Screen
from bot.conversation.context import Site
from bot.conversation.events import Command, Event, Happening
from bot.conversation.publishing import is_ready, served_id
from bot.runtime.child import child_worker
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.served import Served, publish, wait_for_plans
from bot.runtime.transactions import Transactor
from bot.store import Store, open_store
from bot.store.sqlite import folder_faults
from config.catalogue import Language
from config.errors import InputError
from config.settings import Settings

_POLL_SECONDS = 0.05
_SECONDS_BEFORE_REMARK = 3


def own_settings(settings: Settings, folder: Path) -> Settings:
    """Never the Telegram bot's store: this process would take its updates and print its messages."""
    return settings.model_copy(update={"redis_url": None, "mitate_data_dir": folder})


@contextlib.contextmanager
def _store_folder(usual: Path, *, temporary: bool) -> Iterator[Path]:
    """The usual one, unless another terminal has it: the two would be one person to the bot."""
    with contextlib.ExitStack() as stack:
        with folder_faults(usual.parent):
            for folder in (usual.parent, usual):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                if not temporary:
                    stack.enter_context(FileLock(usual / "lock", blocking=False))
            except Timeout:
                temporary = True
        scratch = temporary and stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        yield Path(scratch or usual)


async def chat(
    settings: Settings,
    tests: Sequence[Served],
    language: Language,
    *,
    named: bool,
    seed: int | None,
    temporary: bool,
) -> None:
    """With `named`, the one test begins at once. Otherwise the menu offers them all."""
    usual = settings.mitate_data_dir.expanduser().resolve() / "terminal"
    site = Site(operators=(PERSON,), listed=tuple(served_id(test.name) for test in tests))
    async with contextlib.AsyncExitStack() as stack:
        folder = stack.enter_context(_store_folder(usual, temporary=temporary))
        store = await stack.enter_async_context(await open_store(own_settings(settings, folder)))
        await publish(store, site, tests)

        async def start_worker() -> None:
            log = stack.enter_context((folder / "worker.log").open("wb"))
            await stack.enter_async_context(child_worker(("chat", "--jobs-of", str(folder)), log))

        terminal = _Terminal(store, site, usual / "files", language, seed, start_worker)
        if folder != usual and not temporary:
            terminal.screen.note("second_terminal")
        if tests[0].awaited:
            await terminal.wait_for_plan(tests[0])
        await terminal.converse(Command(name="start", argument=tests[0].name if named else ""))


class _Terminal:
    def __init__(
        self,
        store: Store,
        site: Site,
        attachments: Path,
        language: Language,
        seed: int | None,
        start_worker: Callable[[], Awaitable[None]],
    ) -> None:
        self.interactive = keyboard.is_interactive()
        self.screen = Screen(attachments, language, self._number_could_answer)
        self._store = store
        # Not the dispatcher's, whose every use draws from the seed.
        self._reader = Transactor(store, site)
        self._dispatcher = Dispatcher(store, self.screen, site, seed=seed)
        self._start_worker: Callable[[], Awaitable[None]] | None = start_worker

    async def wait_for_plan(self, test: Served) -> None:
        if not await self._reader.transact(partial(is_ready, name=test.name)):
            self.screen.note("solving")
            await self._need_worker()
            await wait_for_plans(self._store, self._reader.site, [test])

    async def converse(self, opening: Command) -> None:
        self.screen.note("how")
        await self._dispatcher.run_until_idle()
        await self._tell(opening)
        lines = keyboard.typed_lines() if self.interactive else keyboard.piped_lines()
        async with contextlib.aclosing(lines):
            while (line := await self._next(anext(lines, None))) is not None:
                if line.lower() in ("/quit", "/exit"):
                    return
                if line:
                    await self._take(line)
        await self._await_replies()

    async def _take(self, line: str) -> None:
        could_answer = await self.screen.number_could_answer()
        try:
            what = keyboard.understand(line, self.screen.button, number_could_answer=could_answer)
        except InputError as error:
            self.screen.note("fault", text=error.describe(self.screen.language))
            return
        await self._tell(what)
        if what == Command(name="help"):
            self.screen.note("help")

    async def _tell(self, what: Happening) -> None:
        self.screen.heard_line()
        event = Event(person=PERSON, what=what, sent_at=time.time(), language=self.screen.language)
        await self._dispatcher.receive(event)
        await self._dispatcher.run_until_idle()
        # A script's next line may be the number of a button that a job has yet to show.
        if not self.interactive:
            await self._await_replies()

    async def _next(self, line: Awaitable[str | None]) -> str | None:
        """Results and reminders are shown while the line is awaited."""
        reading = asyncio.ensure_future(line)
        try:
            while not (await asyncio.wait([reading], timeout=4 * _POLL_SECONDS))[0]:
                await self._dispatcher.run_until_idle()
                if self._start_worker and await coming_jobs(self._store):
                    await self._need_worker()
            return reading.result()
        finally:
            reading.cancel()
            await asyncio.wait([reading])

    async def _await_replies(self) -> None:
        remark_at = time.monotonic() + _SECONDS_BEFORE_REMARK
        while await self._is_reply_owed():
            await self._need_worker()
            if time.monotonic() > remark_at:
                remark_at = math.inf
                self.screen.note("waiting")
            await asyncio.sleep(_POLL_SECONDS)
            await self._dispatcher.run_until_idle()

    async def _is_reply_owed(self) -> bool:
        if await is_reply_owed(self._store):
            return True
        # A job may have just ended, and its result may ask for another.
        await self._dispatcher.run_until_idle()
        return await is_reply_owed(self._store)

    async def _need_worker(self) -> None:
        if start := self._start_worker:
            self._start_worker = None
            await start()

    async def _number_could_answer(self, buttons: int) -> bool:
        return await self._reader.transact(partial(number_could_answer, buttons=buttons))
