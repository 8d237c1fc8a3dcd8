"""Real `mitate` processes, each with a clean environment, pointed at the Bot API stand-in."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from bot.store import open_store
from config.settings import Settings
from tests.support.waiting import until

# What Python and the model cache need. No setting of the developer's own bot gets through.
_INHERITED = ("PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "HF_", "SSL_CERT_", "REQUESTS_CA_", "NUMBA_")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Process:
    """A process that leads a group of its own, so that the children it starts end with it."""

    def __init__(self, command, folder, environment, stdin=""):
        self.port = int(environment.get("PORT") or 0)
        descriptor, name = tempfile.mkstemp(".log", dir=folder)
        self._log = Path(name)
        with os.fdopen(descriptor, "wb") as log, tempfile.TemporaryFile() as lines:
            lines.write(stdin.encode())
            lines.seek(0)
            self._popen = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=lines, stdout=log, stderr=log, process_group=0
            )
        self.pid = self._popen.pid
        self._killed = False

    @property
    def output(self):
        """Standard output and standard error together."""
        return self._log.read_text("utf-8", "replace")

    @property
    def status(self):
        return self._popen.poll()

    def signal(self, number):
        """Signal this process alone."""
        self._popen.send_signal(number)

    def kill(self):
        """Kill -9 the process and its children."""
        if not self._killed:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self._killed = True
        self._popen.wait()

    def wait(self):
        return self._popen.wait()

    async def finished(self, within=120):
        await until(lambda: self.status is not None, "the process to end", within)
        return self

    async def stop(self):
        self.signal(signal.SIGTERM)
        return await self.finished()

    async def reaches(self, condition, what):
        """Wait for a condition, and fail at once if the process ends first."""
        await until(lambda: self.status is not None or condition(), what, within=120)
        assert self.status is None or condition(), f"It ended with {self.status}:\n{self.output}"
        return self


class Deployment:
    """One installation: a folder, its settings and its processes. Use with `with`.

    Keyword arguments are environment variables, for all processes or for one; None unsets one.
    """

    def __init__(self, api, folder, **settings):
        self.api = api
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.processes = []
        self.settings = {
            "TELEGRAM_BOT_TOKEN": api.token,
            "TELEGRAM_API_URL": api.url,
            "MITATE_DATA_DIR": self.folder / "data",
            "MITATE_SEND_RATE": 0,
            "MITATE_HOST": "127.0.0.1",
            "OMP_NUM_THREADS": 1,
            "PYTHONUNBUFFERED": 1,
            "LANG": "C.UTF-8",
        } | settings

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()

    @property
    def output(self):
        return "\n".join(process.output for process in self.processes)

    async def open_store(self):
        url, folder = self.settings.get("REDIS_URL"), self.settings["MITATE_DATA_DIR"]
        return await open_store(Settings(_env_file=None, redis_url=url, mitate_data_dir=folder))

    def environment(self, **settings):
        inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
        inherited["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), inherited["PATH"]])
        chosen = self.settings | settings
        return inherited | {name: str(value) for name, value in chosen.items() if value is not None}

    def spawn(self, *command, stdin="", **settings):
        process = Process(list(map(str, command)), self.folder, self.environment(**settings), stdin)
        self.processes.append(process)
        return process

    def start(self, *arguments, **settings):
        """Start `mitate ARGUMENTS` without waiting for it."""
        return self.spawn(sys.executable, "-m", "mitate", *arguments, **settings)

    async def run(self, *arguments, **settings):
        """Run `mitate ARGUMENTS` to its end."""
        return await self.start(*arguments, **settings).finished()

    def start_serving(self, *arguments, webhook=False, **settings):
        port = settings.pop("PORT", None) or free_port()
        if webhook:
            settings.setdefault("MITATE_WEBHOOK_URL", f"http://127.0.0.1:{port}")
        return self.start("serve", *arguments, PORT=port, **settings)

    async def serve(self, *arguments, webhook=False, **settings):
        """Start `mitate serve ARGUMENTS` and wait until it takes updates."""
        method = "setWebhook" if webhook else "getUpdates"
        before = self.api.calls[method]
        process = self.start_serving(*arguments, webhook=webhook, **settings)
        await process.reaches(lambda: self.api.calls[method] > before, f"a call of {method}")
        if webhook:
            await process.reaches(lambda: accepts_connections(process.port), "the webhook's port")
        return process

    def worker(self, *arguments, **settings):
        return self.start("worker", *arguments, **settings)
