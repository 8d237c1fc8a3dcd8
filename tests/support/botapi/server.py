"""The stand-in's HTTP server and its controls."""

import asyncio
import contextlib
import itertools
import json
import time
from collections import Counter, defaultdict, deque
from http import HTTPStatus
from urllib.parse import parse_qsl, unquote

from aiohttp import web

from tests.support.botapi.chats import Chat, Person
from tests.support.botapi.faults import Fault, Refusal, Violation
from tests.support.botapi.methods import EFFECTS
from tests.support.botapi.rules import MEGABYTE, File, checked
from tests.support.botapi.updates import Updates
from tests.support.waiting import until

_MEDIA_FIELDS = {"photo": {"width": 800, "height": 600}, "audio": {"duration": 3}, "document": {}}


def _parsed(content_type, body):
    if content_type == "application/json":
        return json.loads(body)
    return dict(parse_qsl(body.decode(), keep_blank_values=True))


async def _fields(request):
    if request.content_type != "multipart/form-data":
        return {**request.query, **_parsed(request.content_type, await request.read())}
    given = {}
    for name, value in (await request.post()).items():
        if isinstance(value, web.FileField):
            with value.file:
                value = File(unquote(value.filename), value.file.read())
        given[name] = value
    for name, value in list(given.items()):
        if isinstance(value, str) and value.startswith("attach://") and value[9:] in given:
            given[name] = given.pop(value[9:])
    return given


def _error(refusal):
    body = {"ok": False, "error_code": refusal.status, "description": refusal.description}
    if refusal.retry_after is not None:
        body["parameters"] = {"retry_after": refusal.retry_after}
    return web.json_response(body, status=refusal.status)


class BotApi:
    """Use with `async with`; leaving it fails if any request broke the documented API."""

    token = "7000000001:AAstand-in_token_that_opens_nothing"
    username = "mitate_test_bot"

    def __init__(self, latency=0, limits=None):
        self.latency = latency
        """Seconds for a round trip."""
        self.limits = limits
        self.tap_lifetime = 15
        self.chaos = lambda method: None
        """Asked about every call; may return a Fault."""
        self.me = {"id": 7000000001, "is_bot": True, "first_name": "Mitate", "username": self.username}
        self.updates = Updates(self)
        self.chats = {}
        self.files = {}
        self.commands = {}
        self.open_taps = {}
        self.calls = Counter()
        """Requests by method, without those made in a webhook's response."""
        self.refusals = Counter()
        self.violations = []
        self._faults = defaultdict(deque)
        self._ids = itertools.count(1)

    async def __aenter__(self):
        app = web.Application(client_max_size=60 * MEGABYTE)
        app.router.add_route("*", "/bot{token}/{method}", self._serve)
        app.router.add_get("/file/bot{token}/files/{file_id}", self._download)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        await self.updates.close()
        await self._runner.cleanup()
        assert not self.violations, "\n".join(self.violations)

    def person(self, name="Student", language="en", id=None):
        # Real ids have outgrown 32 bits.
        person = Person(self, id or 5_000_000_000 + next(self._ids), name, language)
        self.chats[person.id] = person
        return person

    def group(self, title="Class"):
        chat = Chat(self, {"id": -1_000_000_000_000 - next(self._ids), "type": "supergroup", "title": title})
        self.chats[chat.id] = chat
        return chat

    def fail(self, method, status=502, times=1, **how):
        """Spoil the next calls of a method, or of "download". See Fault for the ways."""
        self._faults[method].extend([Fault(status, **how)] * times)

    async def acknowledged(self):
        """Wait until the bot has confirmed every update."""
        await until(lambda: not self.updates.pending, "every update to be acknowledged")

    def open_tap(self, person):
        tap_id = str(next(self._ids))
        self.open_taps[tap_id] = (person, time.monotonic())
        return tap_id

    def describe(self, media, file):
        """Keep a file, and return the fields of a message that carries it."""
        file_id = f"file{next(self._ids)}"
        self.files[file_id] = (media, file)
        about = {"file_id": file_id, "file_unique_id": file_id, "file_size": len(file.content)}
        about |= _MEDIA_FIELDS[media]
        return {media: [about] if media == "photo" else about | {"file_name": file.name}}

    async def travel(self):
        if self.latency:
            await asyncio.sleep(self.latency / 2)

    async def obey_webhook_reply(self, content_type, body):
        """A webhook's response may hold one call, whose outcome the bot never learns."""
        if body and "method" in (given := _parsed(content_type, body)):
            with contextlib.suppress(Refusal):
                await self._perform(given.pop("method"), given)

    async def _perform(self, method, given):
        try:
            call = checked(method, given)
            return await self.updates.poll(call) if method == "getUpdates" else EFFECTS[method](self, call)
        except Refusal as refusal:
            self.refusals[method, refusal.status] += 1
            if isinstance(refusal, Violation):
                self.violations.append(f"{method}: {refusal.description} in {str(given)[:600]}")
            raise

    def _fault_for(self, method):
        return self._faults[method].popleft() if self._faults[method] else self.chaos(method)

    async def _spoil(self, request, fault):
        await asyncio.sleep(fault.hang)
        if fault.cut and request.transport:
            request.transport.abort()
        return _error(Refusal(fault.status, HTTPStatus(fault.status).phrase, fault.retry_after))

    async def _serve(self, request):
        if request.match_info["token"] != self.token:
            return _error(Refusal(401, "Unauthorized"))
        method = request.match_info["method"]
        try:
            given = await _fields(request)
        except ConnectionError:
            return web.Response(status=400)
        self.calls[method] += 1
        await self.travel()
        fault = self._fault_for(method)
        if fault is None or fault.applied:
            try:
                response = web.json_response({"ok": True, "result": await self._perform(method, given)})
            except Refusal as refusal:
                response = _error(refusal)
        await self.travel()
        return await self._spoil(request, fault) if fault else response

    async def _download(self, request):
        if fault := self._fault_for("download"):
            return await self._spoil(request, fault)
        _, file = self.files.get(request.match_info["file_id"], (None, None))
        if file is None or request.match_info["token"] != self.token:
            return _error(Refusal(404, "Not Found"))
        return web.Response(body=file.content)
