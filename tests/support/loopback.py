"""A stand-in for Discord on 127.0.0.1: the gateway, and the routes that the bot uses."""

import asyncio
import itertools
import json
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Self

from aiohttp import web

from tests.support import payloads
from tests.support.payloads import BOT_ID, EPHEMERAL, Json, Message, Place

TOKEN = "loopback.only.token"

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
Fault = Callable[[web.Request, Handler], Awaitable[web.StreamResponse]]


def answer(body: object, status: int = 200) -> web.Response:
    # discord.py parses only this exact content type, and retries a 429 only with a Via.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def refusal(status: int, code: int) -> web.Response:
    return answer({"code": code, "message": "refused", "retry_after": 0.05}, status)


@dataclass(slots=True)
class Call:
    """An interaction. `answered` gets the seconds that the first reply took."""

    place: Place
    original: Message | None
    sent: float = field(default_factory=time.perf_counter)
    answered: asyncio.Future[float] = field(default_factory=asyncio.Future)
    messages: list[Message] = field(default_factory=list)
    kind: int | None = None
    pressed_on: list[Json] | None = None  # what the message showed

    async def seconds(self) -> float | None:
        await asyncio.wait([self.answered], timeout=3)
        return self.answered.result() if self.answered.done() else None


class Loopback:
    def __init__(self, guilds: list[int]) -> None:
        self.guilds = guilds
        self.messages: dict[int, Message] = {}
        self.calls: dict[str, Call] = {}  # by token: delete one and it has expired
        self.places: dict[int, Place] = {}
        self.requests: Counter[str] = Counter()
        self.own_token_times: list[float] = []  # requests that Discord's global limit counts
        self.commands: dict[str, list[Json]] = {}
        self.emoji: list[Json] = []
        self.shards, self.logins, self.identifies = 1, 1000, 0
        self.sockets: dict[int, web.WebSocketResponse] = {}
        self.fault: Fault | None = None
        self.on_shown: Callable[[Message], None] = lambda message: None
        self._ids = itertools.count(1_400_000_000_000_000_000)
        self._nonces: dict[str, Message] = {}

    async def __aenter__(self) -> Self:
        app = web.Application(middlewares=[self._gate], client_max_size=20 << 20)
        app.router.add_get("/gateway", self._gateway)
        for path, handler in {
            "interactions/{id}/{token}/callback": self._callback,
            "webhooks/{app}/{token}": self._webhook,
            "webhooks/{app}/{token}/messages/{message}": self._webhook,
            "channels/{channel}/messages": self._channel,
            "channels/{channel}/messages/{message}": self._channel,
            "{rest:.*}": self._application,
        }.items():
            app.router.add_route("*", f"/api/v10/{path}", handler)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    @property
    def environment(self) -> dict[str, str]:
        return {
            "DISCORD_TOKEN": TOKEN,
            "DISCORD_API_URL": f"http://{self.address}/api/v10",
            "DISCORD_GATEWAY_URL": f"ws://{self.address}/gateway",
        }

    def new_id(self) -> int:
        return next(self._ids)

    def new_place(self, guild_id: int | None = None) -> Place:
        return Place(guild_id or self.guilds[0], self.new_id())

    async def interact(self, user: int, place: Place, data: Json, source: Message | None) -> Call:
        id, self.places[place.channel_id] = self.new_id(), place
        call = self.calls[f"t{id}"] = Call(
            place, source, pressed_on=source.components if source else None
        )
        socket = self.sockets.get(((place.guild_id or 0) >> 22) % self.shards)
        if socket is not None and not socket.closed:
            event = payloads.interaction(id, user, place, data, source)
            try:
                await _dispatch(socket, "INTERACTION_CREATE", event)
            except ConnectionError:
                return call
        return call

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        kind = request.path.removeprefix("/api/v10/").strip("/").partition("/")[0]
        self.requests[f"{request.method} {kind}"] += 1
        if kind not in ("interactions", "webhooks") and request.path != "/gateway":
            self.own_token_times.append(time.perf_counter())
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return refusal(401, 0)
        try:
            await request.read()
        except ConnectionError:  # the bot was killed in mid-request
            return refusal(400, 0)
        return await (self.fault(request, handler) if self.fault else handler(request))

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket, shard = web.WebSocketResponse(compress=False), None
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent: Any = json.loads(frame.data) if isinstance(frame.data, str) else {"op": None}
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 2:
                self.identifies += 1
                shard, self.shards = sent["d"].get("shard", (0, 1))
                await self._ready(socket, shard)
        if shard is not None and self.sockets.get(shard) is socket:
            del self.sockets[shard]
        return socket

    async def _ready(self, socket: web.WebSocketResponse, shard: int) -> None:
        own = [id for id in self.guilds if (id >> 22) % self.shards == shard]
        ready = {
            "user": payloads.user(BOT_ID),
            "guilds": [{"id": str(id), "unavailable": True} for id in own],
            "session_id": "session",
            "resume_gateway_url": f"ws://{self.address}/gateway",
            "shard": [shard, self.shards],
        }
        await _dispatch(socket, "READY", ready)
        for id in own:
            await _dispatch(socket, "GUILD_CREATE", payloads.guild(id))
        self.sockets[shard] = socket

    async def _application(self, request: web.Request) -> web.Response:
        path = request.match_info["rest"]
        if path == "users/@me":
            return answer(payloads.user(BOT_ID))
        if path == "oauth2/applications/@me":
            return answer(payloads.application())
        if path == "gateway/bot":
            limit = {"total": 1000, "remaining": self.logins, "reset_after": 3_600_000}
            url = f"ws://{self.address}/gateway"
            return answer({"url": url, "shards": self.shards, "session_start_limit": limit})
        if path.endswith("/commands"):
            if request.method == "PUT":
                ids = {"id": "1", "application_id": str(BOT_ID), "description": ""}
                self.commands[path] = [ids | each for each in await _body(request)]
            return answer(self.commands.get(path, []))
        if path.endswith("/emojis") and request.method == "POST":
            self.emoji.append({"id": str(self.new_id()), "name": (await _body(request))["name"]})
            return answer(self.emoji[-1])
        return answer({"items": self.emoji}) if path.endswith("/emojis") else refusal(404, 0)

    async def _callback(self, request: web.Request) -> web.Response:
        call, body = self.calls.get(request.match_info["token"]), await _body(request)
        if call is None or time.perf_counter() - call.sent > 3:
            return refusal(404, 10062)
        if call.answered.done():
            return refusal(400, 40060)
        call.kind, result = body["type"], {"interaction": {"id": request.match_info["id"]}}
        if call.kind in (4, 5):
            call.original = self._create(call.place, body.get("data") or {})
            call.messages.append(call.original)
        elif call.kind == 7 and call.original:
            self._edit(call.original, body["data"])
        call.answered.set_result(time.perf_counter() - call.sent)
        if request.query.get("with_response") not in ("1", "true"):
            return web.Response(status=204)
        if call.kind not in (4, 7) or not call.original:
            return answer(result)
        result["interaction"]["response_message_id"] = str(call.original.id)
        resource = {"type": call.kind, "message": payloads.message(call.original)}
        return answer({**result, "resource": resource})

    async def _webhook(self, request: web.Request) -> web.Response:
        call = self.calls.get(request.match_info["token"])
        if call is None or not call.answered.done():
            return refusal(401, 50027)
        if request.method == "POST":
            call.messages.append(self._create(call.place, await _body(request)))
            return answer(payloads.message(call.messages[-1]))
        named = request.match_info["message"]
        original = call.original.id if call.original else 0
        return await self._existing(request, original if named == "@original" else int(named))

    async def _channel(self, request: web.Request) -> web.Response:
        place = self.places[int(request.match_info["channel"])]
        if place.guest:
            return refusal(403, 50001)
        if request.method != "POST":
            return await self._existing(request, int(request.match_info["message"]))
        body = await _body(request)
        if body["nonce"] not in self._nonces:
            self._nonces[body["nonce"]] = self._create(place, body)
        return answer(payloads.message(self._nonces[body["nonce"]]))

    async def _existing(self, request: web.Request, id: int) -> web.Response:
        if id not in self.messages:
            return refusal(404, 10008)
        if request.method == "DELETE":
            del self.messages[id]
            return web.Response(status=204)
        self._edit(self.messages[id], await _body(request))
        return answer(payloads.message(self.messages[id]))

    def _create(self, place: Place, body: Json) -> Message:
        message = Message(
            self.new_id(), place, pings=body.get("allowed_mentions", {}).get("users", [])
        )
        message.flags |= body.get("flags", 0) & EPHEMERAL
        self.messages[message.id] = message
        self._edit(message, body)
        return message

    def _edit(self, message: Message, body: Json) -> None:
        message.components = body.get("components", [])
        self.on_shown(message)


async def _dispatch(socket: web.WebSocketResponse, event: str, data: Json) -> None:
    await socket.send_json({"op": 0, "t": event, "s": 1, "d": data})


async def _body(request: web.Request) -> Any:
    content = await request.read()
    if request.content_type.startswith("multipart"):  # the JSON is its first part
        content = content.partition(b"\r\n\r\n")[2].partition(b"\r\n--")[0]
    return json.loads(content)
