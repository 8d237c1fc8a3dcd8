"""Updates on their way to the bot, kept until it acknowledges them, by polling or by webhook."""

import asyncio
import contextlib
import itertools
from collections import deque

import aiohttp
from yarl import URL

from tests.support.botapi.faults import Refusal


def _queue_of(update):
    """Telegram keeps order within a chat's messages and within a person's taps, but not between the two."""
    if tap := update.get("callback_query"):
        return ("taps", tap["from"]["id"])
    content = next(value for name, value in update.items() if name != "update_id")
    return ("chat", content.get("chat", {}).get("id"))


class Updates:
    def __init__(self, api):
        self._api = api
        self.next_id = 1000
        """Lower this to act as Telegram may after a quiet week."""
        self.pending = {}
        self.allowed = []
        self.webhook = None
        self.webhook_ports = []
        """Deliver to these loopback ports in turn, as a load balancer would."""
        self.last_error = None
        self._turns = itertools.count()
        self._poller = None
        self._queues = {}
        self._deliveries = set()
        self._connections = None
        self._http = None

    def add(self, kind, content):
        update = {"update_id": self.next_id, kind: content}
        self.next_id += 1
        if not self.allowed or kind in self.allowed:
            self.deliver(update)
        return update

    def deliver(self, update):
        """Queue an update as it stands; doing so twice makes a duplicate."""
        turn = next(self._turns)
        self.pending[turn] = update
        if self.webhook:
            self._enqueue(turn)
        else:
            self._wake_poller()

    def swap(self, one, other):
        """Have two updates that were just made arrive in each other's place."""
        for turn, update in self.pending.items():
            self.pending[turn] = other if update is one else one if update is other else update

    def _wake_poller(self, conflict=None):
        if self._poller and not self._poller.done():
            self._poller.set_result(conflict)

    def _apply_options(self, call):
        self.allowed = call.get("allowed_updates", self.allowed)
        if call.get("drop_pending_updates"):
            self.pending.clear()

    def _confirm(self, offset):
        if offset < 0:
            confirmed = list(self.pending)[:offset]
        elif offset <= self.next_id:
            confirmed = [turn for turn, update in self.pending.items() if update["update_id"] < offset]
        else:
            # The server ignores an offset that it cannot use, and starts from the head of the queue.
            confirmed = []
        for turn in confirmed:
            del self.pending[turn]

    async def poll(self, call):
        if self.webhook:
            raise Refusal(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )
        self._wake_poller("other getUpdates request; make sure that only one bot instance is running")
        self._apply_options(call)
        self._confirm(call.get("offset", 0))
        if not self.pending and (seconds := min(call.get("timeout", 0), 50)):
            self._poller = asyncio.get_running_loop().create_future()
            with contextlib.suppress(TimeoutError):
                if conflict := await asyncio.wait_for(self._poller, seconds):
                    raise Refusal(409, f"Conflict: terminated by {conflict}")
        return list(itertools.islice(self.pending.values(), call.get("limit", 100)))

    def set_webhook(self, call):
        """With no `url` in the call, delete the webhook."""
        self._apply_options(call)
        for delivery in self._deliveries:
            delivery.cancel()
        self._queues = {}
        self.webhook = call if "url" in call else None
        if self.webhook:
            self._wake_poller("setWebhook request")
            self._connections = asyncio.Semaphore(call.get("max_connections", 40))
            self._http = self._http or aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=60))
            for turn in self.pending:
                self._enqueue(turn)

    def _enqueue(self, turn):
        name = _queue_of(self.pending[turn])
        if name not in self._queues:
            self._queues[name] = deque()
            delivery = asyncio.create_task(self._drain(name))
            self._deliveries.add(delivery)
            delivery.add_done_callback(self._deliveries.discard)
        self._queues[name].append(turn)

    async def _drain(self, name):
        queue = self._queues[name]
        delay = 0
        while queue:
            async with self._connections:
                delivered = await self._post(self.pending[queue[0]])
            if delivered:
                del self.pending[queue.popleft()]
                delay = 0
            else:
                await asyncio.sleep(delay)
                # Telegram doubles its delay up to a minute or two; tests cannot wait so long.
                delay = min(1, delay * 2 or 0.05)
        del self._queues[name]

    async def _post(self, update):
        url = URL(self.webhook["url"])
        if self.webhook_ports:
            url = url.with_port(self.webhook_ports[next(self._turns) % len(self.webhook_ports)])
        secret = self.webhook.get("secret_token")
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
        await self._api.travel()
        try:
            async with self._http.post(url, json=update, headers=headers, allow_redirects=False) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            self.last_error = f"Connection failed: {type(error).__name__}"
            return False
        await self._api.travel()
        if not 200 <= response.status < 300:
            self.last_error = f"Wrong response from the webhook: {response.status} {response.reason}"
            return False
        await self._api.obey_webhook_reply(response.content_type, body)
        return True

    async def close(self):
        self._wake_poller()
        self.set_webhook({})
        await asyncio.gather(*self._deliveries, return_exceptions=True)
        if self._http:
            await self._http.close()
