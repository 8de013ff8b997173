"""What goes wrong on Discord's side: failed requests, rate limits and outages."""

import asyncio
import re
from contextlib import suppress

from aiohttp import web

from bench.soak.scene import Scene
from bench.soak.trouble.ambush import Ambush
from bench.soak.witness import serving_late
from tests.support.limits import RATES, Rate, too_many_edits
from tests.support.wire import Handler, refusal

FAULT_RATE = 0.05
FAULTS = ("unknown", "limited", "broken", "slow", "dropped", "cut off", "late", "504")
LONG_WAIT = 12  # more seconds than the bot gives a request


class Mishaps:
    def __init__(self, scene: Scene, ambush: Ambush) -> None:
        self._scene, self._ambush = scene, ambush
        self._server, self._dice, self._counts = scene.server, scene.dice, scene.counts
        self._calm = self._unavailable = self._refusing_edits = False
        self._late: list[asyncio.Task[object]] = []
        self._hurry = asyncio.Event()

    async def come_and_go(self) -> None:
        """Each kind of spell in turn, until the soak is ending and all has landed."""
        self._server.fault = self._fault
        spells = (self._outage, self._edit_limit, self._global_limit, self._503s, self._slow_bucket)
        while not self._scene.ending:
            for spell in spells:
                if not self._scene.ending:
                    await self._scene.linger(0.5, 2.5)
                    await spell()
        await self.land()

    async def land(self) -> None:
        """Carry out the late requests now. None may be minutes late, as a skip would make it."""
        self._hurry.set()
        await asyncio.gather(*self._late)
        self._hurry.clear()

    def after_last_kill(self) -> None:
        """No restart can now hide what a long global 429 does, so there is one."""
        self._calm = True
        self._block(LONG_WAIT)

    async def _outage(self) -> None:
        self._counts["outages"] += 1
        guild_id = self._dice.choice(self._server.guilds)
        await self._server.gateway.begin_outage(guild_id)
        await self._scene.pause(0.5, 3)
        await self._server.gateway.end_outage(guild_id)

    async def _503s(self) -> None:
        self._counts["spells of 503"] += 1
        self._unavailable = True
        await self._scene.pause(1, 4)
        self._unavailable = False

    async def _edit_limit(self) -> None:
        self._counts["spells of too many edits"] += 1
        self._refusing_edits = True
        await self._scene.pause(1, 4)
        self._refusing_edits = False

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
        channel_id = int(request.match_info.get("channel", 0))
        if self._scene.ending or not in_play or channel_id in self._scene.spared:
            return await handler(request)
        if self._unavailable and "callback" not in request.path:
            return refusal(503, 0)
        if self._refusing_edits and channel_id and request.method == "PATCH":
            return too_many_edits()
        if self._scene.chance(FAULT_RATE):
            return await self._fail(request, handler)
        return await (handler(request) if self._calm else self._ambush.serve(request, handler))

    async def _fail(self, request: web.Request, handler: Handler) -> web.StreamResponse:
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
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hurry.wait(), self._dice.choice((0.3, 3.2)))
        if given_up or request.transport is None:
            self._counts["requests carried out though unanswered"] += 1
            serving_late.set(True)
        return await handler(request)
