"""python-telegram-bot's transport, on aiohttp. Its own pool gets slower as more calls are in flight."""

import asyncio
import json
import math
import ssl
import time
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

from config.limits import UPLOAD_BYTES

READ_SECONDS = 15.0
_UPLOAD_READ_SECONDS = 60.0
_JSON = {"Content-Type": "application/json"}


class AiohttpRequest(BaseRequest):
    def __init__(self, server: str, connections: int) -> None:
        self.answered_at = -math.inf
        """When a call last succeeded, by the monotonic clock."""
        self._server = urlsplit(server)
        # aiohttp's own limit lets a new call take a freed connection from those that were waiting.
        self._turns = asyncio.Semaphore(connections)
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        if self._session is None:
            secure = self._server.scheme == "https"
            # aiohttp's trust_env would look the proxy up again, in a thread, for every call.
            direct = not secure or proxy_bypass(self._server.netloc)
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=_trust() if secure else True),
                cookie_jar=aiohttp.DummyCookieJar(),
                proxy=None if direct else getproxies().get("https"),
            )

    async def shutdown(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        assert self._session is not None
        seconds = read_timeout if isinstance(read_timeout, int | float) else READ_SECONDS
        body: aiohttp.FormData | bytes | None = None
        headers = None
        if request_data and request_data.contains_files:
            body, seconds = _form(request_data), _UPLOAD_READ_SECONDS
        elif request_data:
            body, headers = json.dumps(request_data.parameters).encode(), _JSON
        # aiohttp's errors can quote the URL, which holds the token, so only their kind is passed on.
        try:
            async with (
                self._turns,
                self._session.request(
                    method, url, data=body, headers=headers, timeout=_timeout(seconds), allow_redirects=False
                ) as response,
            ):
                payload = await (_read_file(response) if method == "GET" else response.read())
        except TimeoutError:
            raise TimedOut from None
        except (aiohttp.ClientError, OSError) as error:
            raise NetworkError(getattr(error, "strerror", None) or type(error).__name__) from None
        if response.ok:
            self.answered_at = time.monotonic()
        return response.status, payload


@cache
def _trust() -> ssl.SSLContext:
    """The system's authorities, and Mozilla's for a Python that was installed without any."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


@cache
def _timeout(read_seconds: float) -> aiohttp.ClientTimeout:
    return aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=read_seconds)


def _form(request_data: RequestData) -> aiohttp.FormData:
    form = aiohttp.FormData(request_data.json_parameters, quote_fields=False)
    for field, (name, content, mime_type) in request_data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=mime_type)
    return form


async def _read_file(response: aiohttp.ClientResponse) -> bytes:
    """Stops once the file is known to be too large."""
    content = bytearray()
    while len(content) <= UPLOAD_BYTES and (chunk := await response.content.readany()):
        content += chunk
    return bytes(content)
