"""The HTTP port: GET /health, and the webhook's POSTs on any path."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiohttp import web

from bot.runtime.health import health
from bot.store import Store, StoreError
from config.errors import InputError, fault

Receive = Callable[[web.Request], Awaitable[web.Response]]

_HEALTH_SECONDS = 3


class WebServer:
    def __init__(self, store: Store, hears_telegram: Callable[[], bool]) -> None:
        self._store = store
        self._hears_telegram = hears_telegram
        self._open = False
        self._receive: Receive | None = None

    def open(self, receive: Receive | None) -> None:
        """Until this is called, a POST is told to come back later."""
        self._open, self._receive = True, receive

    @asynccontextmanager
    async def listening(self, host: str | None, port: int) -> AsyncIterator[None]:
        app = web.Application()
        app.router.add_get("/health", self._health)
        app.router.add_post("/{path:.*}", self._post)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, host, port, backlog=512).start()
            except OSError as error:
                cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
                raise InputError(fault("runtime.port_unusable", port=port, cause=cause)) from None
            yield
        finally:
            await runner.cleanup()

    async def _post(self, request: web.Request) -> web.Response:
        if self._receive:
            return await self._receive(request)
        return web.Response(status=404 if self._open else 503)

    async def _health(self, request: web.Request) -> web.Response:
        try:
            async with asyncio.timeout(_HEALTH_SECONDS):
                report = await health(self._store)
        except (TimeoutError, StoreError):
            return web.json_response({"status": "store unreachable"}, status=503)
        if self._store.stalled_seconds > _HEALTH_SECONDS:
            return web.json_response({"status": "store refuses writes", **report}, status=503)
        # Still 200: restarting this process would not bring Telegram back.
        status = "starting" if not self._open else "ok" if self._hears_telegram() else "telegram unreachable"
        return web.json_response({"status": status, **report})
