"""A stand-in for Discord on 127.0.0.1: the routes that the bot uses, as strict as documented."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Self

from aiohttp import web
from discord import ChannelType

from tests.support import payloads
from tests.support.gateway import Gateway
from tests.support.limits import RateLimits
from tests.support.payloads import BOT_ID, EPHEMERAL, LAYOUT, Json, Message, Place
from tests.support.wire import API, Handler, answer, body_of, refusal, uses_bot_token

TOKEN = "loopback.only.token"
GUEST_FOLLOW_UPS = 5
THREADS_IN = {
    ChannelType.text: (ChannelType.public_thread, ChannelType.private_thread),
    ChannelType.news: (ChannelType.news_thread,),
}

Fault = Callable[[web.Request, Handler], Awaitable[web.StreamResponse]]


@dataclass(slots=True)
class Call:
    """An interaction. `answered` gets the seconds that the first reply took."""

    place: Place
    original: Message | None
    installer: int | None  # whose own install it came through
    sent: float = field(default_factory=time.perf_counter)
    answered: asyncio.Future[float] = field(default_factory=asyncio.Future)
    messages: list[Message] = field(default_factory=list)
    kind: int | None = None
    follow_ups: int = 0
    pressed_on: list[Json] | None = None  # what the message showed

    async def seconds(self) -> float | None:
        await asyncio.wait([self.answered], timeout=3)
        return self.answered.result() if self.answered.done() else None


class Loopback:
    """The bot is a member of `guilds`. Any other server has only its commands, or is a guest."""

    def __init__(self, guilds: list[int]) -> None:
        self.guilds = guilds
        self.gateway, self.limits = Gateway(guilds), RateLimits()
        self.sockets = self.gateway.sockets
        self.messages: dict[int, Message] = {}
        self.calls: dict[str, Call] = {}  # by token: delete one and it has expired
        self.places: dict[int, Place] = {}
        self.archived: set[int] = set()  # threads
        self.requests: Counter[str] = Counter()
        self.own_token_times: list[float] = []  # requests that Discord's global limit counts
        self.commands: dict[str, list[Json]] = {}
        self.emoji: list[Json] = []
        self.application = payloads.application()
        self.logins = 1000
        self.fault: Fault | None = None
        self.on_shown: Callable[[Message], None] = lambda message: None
        self._ids = itertools.count(1_400_000_000_000_000_000)
        self._own_threads: set[int] = set()
        self._nonces: dict[str, Message] = {}

    async def __aenter__(self) -> Self:
        app = web.Application(
            middlewares=[self._gate, self.limits.enforce], client_max_size=20 << 20
        )
        app.router.add_get("/gateway", self.gateway.serve)
        for path, handler in {
            "interactions/{id}/{token}/callback": self._callback,
            "webhooks/{app}/{token}": self._webhook,
            "webhooks/{app}/{token}/messages/{message}": self._webhook,
            "channels/{channel}": self._channel,
            "channels/{channel}/{part}": self._channel,
            "channels/{channel}/{part}/{message}": self._channel,
            "{rest:.*}": self._application,
        }.items():
            app.router.add_route("*", API + path, handler)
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

    def new_place(self, guild_id: int | None = None, kind: ChannelType = ChannelType.text) -> Place:
        return Place(guild_id or self.guilds[0], self.new_id(), kind=kind)

    async def new_thread(self, parent: Place, kind: ChannelType, name: str = "aside") -> Place:
        """A member's thread. The bot is not in a private one until `gateway.show` adds it."""
        thread = parent._replace(
            channel_id=self.new_id(), kind=kind, parent_id=parent.channel_id, name=name
        )
        await self._enter(parent)
        await self._enter(thread)
        return thread

    async def interact(self, user: int, place: Place, data: Json, source: Message | None) -> Call:
        await self._enter(place)
        id, installer = self.new_id(), source.installer if source else user if place.guest else None
        call = self.calls[f"t{id}"] = Call(
            place, source, installer, pressed_on=source.components if source else None
        )
        event = payloads.interaction(id, user, installer, place, data, source)
        await self.gateway.dispatch(place.guild_id, "INTERACTION_CREATE", event)
        return call

    async def _enter(self, place: Place) -> None:
        known, self.places[place.channel_id] = place.channel_id in self.places, place
        if not known and not place.private:
            await self.gateway.show(place)

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        kind = request.path.removeprefix(API).strip("/").partition("/")[0]
        self.requests[f"{request.method} {kind}"] += 1
        if uses_bot_token(request):
            self.own_token_times.append(time.perf_counter())
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return refusal(401, 0)
        try:
            await request.read()
        except ConnectionError:  # the bot was killed in mid-request
            return refusal(400, 0)
        return await (self.fault(request, handler) if self.fault else handler(request))

    async def _application(self, request: web.Request) -> web.Response:
        path = request.match_info["rest"]
        if path == "users/@me":
            return answer(payloads.user(BOT_ID))
        if path.endswith("applications/@me"):
            return answer(self.application)
        if path == "gateway/bot":
            limit = {"total": 1000, "remaining": self.logins, "reset_after": 3_600_000}
            url, shards = f"ws://{self.address}/gateway", self.gateway.shards
            return answer({"url": url, "shards": shards, "session_start_limit": limit})
        if path.endswith("/commands"):
            if request.method == "PUT":
                return self._register(path, await body_of(request))
            return answer(self.commands.get(path, []))
        if path.endswith("/emojis") and request.method == "POST":
            self.emoji.append({"id": str(self.new_id()), "name": (await body_of(request))["name"]})
            return answer(self.emoji[-1])
        return answer({"items": self.emoji}) if path.endswith("/emojis") else refusal(404, 0)

    def _register(self, path: str, commands: list[Json]) -> web.Response:
        named = {str(kind) for each in commands for kind in each.get("integration_types") or ()}
        if named - self.application["integration_types_config"].keys():
            return refusal(400, 50035)
        ids = {"id": "1", "application_id": str(BOT_ID), "description": ""}
        self.commands[path] = [ids | each for each in commands]
        return answer(self.commands[path])

    async def _callback(self, request: web.Request) -> web.Response:
        call, body = self.calls.get(request.match_info["token"]), await body_of(request)
        if call is None or time.perf_counter() - call.sent > 3:
            return refusal(404, 10062)
        if call.answered.done():
            return refusal(400, 40060)
        call.kind, result = body["type"], {"interaction": {"id": request.match_info["id"]}}
        if call.kind in (4, 5):
            call.original = self._create(call.place, body.get("data") or {}, call.installer)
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
            call.follow_ups += 1
            if call.installer and call.follow_ups > GUEST_FOLLOW_UPS:
                return refusal(400, 40094)
            call.messages.append(self._create(call.place, await body_of(request), call.installer))
            return answer(payloads.message(call.messages[-1]))
        named = request.match_info["message"]
        original = call.original.id if call.original else 0
        return await self._existing(request, original if named == "@original" else int(named))

    async def _channel(self, request: web.Request) -> web.Response:
        named = request.match_info
        if (place := self.places.get(int(named["channel"]))) is None:
            return refusal(404, 10003)
        if not self.gateway.admits(place):
            return refusal(403, 50001)
        if place.guild_id in self.gateway.unavailable:
            return refusal(503, 0)
        match request.method, named.get("part"):
            case "GET", None:
                return answer(payloads.channel(place))
            case "PATCH", None:
                return await self._archive(place, await body_of(request))
            case "POST", "threads":
                return await self._start_thread(place, await body_of(request))
            case "POST", "messages":
                return self._post(place, await body_of(request))
            case _, "messages":
                return await self._existing(request, int(named["message"]))
        return refusal(404, 0)

    async def _start_thread(self, parent: Place, body: Json) -> web.Response:
        kind = ChannelType(body["type"])
        if kind not in THREADS_IN.get(parent.kind, ()) or not 1 <= len(body["name"]) <= 100:
            return refusal(400, 50035)
        thread = await self.new_thread(parent, kind, body["name"])
        self._own_threads.add(thread.channel_id)
        if thread.private:
            await self.gateway.show(thread)
        return answer(payloads.channel(thread))

    async def _archive(self, thread: Place, body: Json) -> web.Response:
        """Without Manage Threads, only its creator may archive a thread, and nobody lock it."""
        if thread.channel_id not in self._own_threads or body != {"archived": True}:
            return refusal(403, 50013)
        self.archived.add(thread.channel_id)
        payload = payloads.channel(thread)
        payload["thread_metadata"]["archived"] = True
        await self.gateway.dispatch(thread.guild_id, "THREAD_UPDATE", payload)
        return answer(payload)

    def _post(self, place: Place, body: Json) -> web.Response:
        if body["nonce"] not in self._nonces:
            self._nonces[body["nonce"]] = self._create(place, body)
        return answer(payloads.message(self._nonces[body["nonce"]]))

    async def _existing(self, request: web.Request, id: int) -> web.Response:
        if id not in self.messages:
            return refusal(404, 10008)
        if request.method == "DELETE":
            del self.messages[id]
            return web.Response(status=204)
        if request.method == "PATCH":
            self._edit(self.messages[id], await body_of(request))
        return answer(payloads.message(self.messages[id]))

    def _create(self, place: Place, body: Json, installer: int | None = None) -> Message:
        pings = body.get("allowed_mentions", {}).get("users", [])
        message = Message(self.new_id(), place, pings=pings, installer=installer)
        message.flags |= body.get("flags", 0) & EPHEMERAL
        self.messages[message.id] = message
        self._edit(message, body)
        return message

    def _edit(self, message: Message, body: Json) -> None:
        content = body.get("content", message.content) or ""
        flags = message.flags | body.get("flags", 0) & LAYOUT
        assert not (content and flags & LAYOUT), "Discord refuses a card that has plain text too"
        message.content, message.flags = content, flags
        message.components = body.get("components", [])
        self.on_shown(message)
