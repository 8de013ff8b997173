"""Keeps posts in flight until the bot is killed, as a kill at random would seldom find one."""

import asyncio
from collections import Counter

from aiohttp import web

from bench.soak.scene import Scene
from bench.soak.subjects import Kind, subject_of
from tests.support.payloads import EPHEMERAL, Message, Place
from tests.support.wire import Handler, body_of, refusal

# Of so many posts of a kind, the first lands unanswered and the second is lost.
USUAL_PERIOD = 5
PERIODS = {Kind.BOARD: 20, Kind.WINNER: 12, Kind.CARD: 12, Kind.BRACKET: 12}
NEW_MESSAGE = 4  # the type of callback


class Ambush:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._seen: Counter[Kind] = Counter()
        self._caught: list[Place] = []
        self._killed = asyncio.Event()

    def release(self) -> list[Place]:
        """Call this after a kill. Return where posts were in flight."""
        self._killed.set()
        caught, self._caught, self._killed = self._caught, [], asyncio.Event()
        return caught

    async def serve(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        post = await self._post_in(request)
        if not (post and (subject := subject_of(post, self._scene.witness.subjects))):
            return await handler(request)
        number = self._seen[subject.kind] % PERIODS.get(subject.kind, USUAL_PERIOD)
        self._seen[subject.kind] += 1
        if number > 1:
            return await handler(request)
        self._scene.counts["posts held in flight for a kill"] += 1
        self._caught.append(post.place)
        killed = self._killed
        if number == 0:
            await handler(request)
        await killed.wait()
        return refusal(504, 0)

    async def _post_in(self, request: web.Request) -> Message | None:
        """The public message that a request would make, by whichever route."""
        server, named = self._scene.server, request.match_info
        if request.method != "POST" or named.get("part") == "threads":
            return None
        body = await body_of(request)
        if "callback" in request.path:
            if body["type"] != NEW_MESSAGE:
                return None
            body = body["data"]
        if body.get("flags", 0) & EPHEMERAL:
            return None
        call = server.calls.get(named.get("token", ""))
        place = call.place if call else server.places[int(named["channel"])]
        return Message(0, place, body.get("components", []), content=body.get("content") or "")
