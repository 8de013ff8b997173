"""What goes wrong on Discord's side during the soak."""

import asyncio
import random
import re
from collections import Counter
from contextvars import ContextVar
from typing import NamedTuple

from aiohttp import web

from tests.support.limits import RATES, Rate
from tests.support.loopback import Loopback
from tests.support.wire import Handler, refusal

FAULT_RATE = 0.05
FAULTS = ("unknown", "limited", "broken", "slow", "dropped", "cut off", "late", "504")
LONG_WAIT = 12  # more seconds than the bot gives a request


class LateRequest(NamedTuple):
    """A request that is carried out, and whose answer its sender will not hear."""

    calm: bool  # sent after the last kill


being_served: ContextVar[LateRequest | None] = ContextVar("being_served", default=None)


class Mishaps:
    def __init__(self, server: Loopback, dice: random.Random, counts: Counter[str]) -> None:
        self.over = False
        self._server, self._dice, self._counts = server, dice, counts
        self._calm = False
        self._late: list[asyncio.Task[object]] = []
        server.fault = self._fault

    async def come_and_go(self) -> None:
        """Outages, global 429s and slow buckets in turn, until it is `over` and all has landed."""
        while not self.over:
            for spell in (self._outage, self._global_limit, self._slow_bucket):
                await asyncio.sleep(self._dice.uniform(1, 3))
                if not self.over:
                    await spell()
        await asyncio.gather(*self._late)

    def after_last_kill(self) -> None:
        """No restart can now hide what a long global 429 does, so there is one."""
        self._calm = True
        self._block(LONG_WAIT)

    async def _outage(self) -> None:
        self._counts["outages"] += 1
        guild_id = self._dice.choice(self._server.guilds)
        await self._server.gateway.begin_outage(guild_id)
        await asyncio.sleep(self._dice.uniform(0.5, 3))
        await self._server.gateway.end_outage(guild_id)

    async def _global_limit(self) -> None:
        if not self._calm:
            self._block(self._dice.choice((0.2, 1, 3)))

    def _block(self, seconds: float) -> None:
        self._counts["global limits"] += 1
        self._server.limits.block(seconds)

    async def _slow_bucket(self) -> None:
        self._counts["slow buckets"] += 1
        route, rates = self._dice.choice(list(RATES)), self._server.limits.rates
        rates[route] = Rate(1, LONG_WAIT)
        await asyncio.sleep(0.5)
        rates[route] = RATES[route]

    async def _fault(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        in_play = re.search("interactions|webhooks|channels", request.path)
        if self.over or not in_play or self._dice.random() > FAULT_RATE:
            return await handler(request)
        self._counts["failed replies"] += 1
        kind = self._dice.choice(FAULTS)
        if kind == "cut off":
            await handler(request)
        if kind in ("dropped", "cut off", "late") and request.transport:
            request.transport.abort()
        if kind in ("504", "slow", "late"):
            serving = asyncio.create_task(self._serve_late(request, handler, kind == "504"))
            self._late.append(serving)
            if kind != "504":  # there a proxy gives up, and what is behind it does not
                return await serving
        if kind == "unknown" and "callback" in request.path:
            return refusal(404, 10062)
        return refusal({"limited": 429, "504": 504}.get(kind, 502), 0)

    async def _serve_late(
        self, request: web.Request, handler: Handler, given_up: bool
    ) -> web.StreamResponse:
        calm = self._calm
        await asyncio.sleep(self._dice.choice((0.3, 3.2)))
        if given_up or request.transport is None:
            self._counts["requests carried out though unanswered"] += 1
            being_served.set(LateRequest(calm))
        return await handler(request)
