"""A stand-in for Discord on 127.0.0.1: the routes that the bot uses, as strict as documented."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Self

from aiohttp import web
from discord import ChannelType

from tests.support import payloads
from tests.support.channels import Channels
from tests.support.clock import Clock
from tests.support.gateway import Gateway
from tests.support.limits import RateLimits
from tests.support.messages import Messages
from tests.support.payloads import BOT_ID, EPHEMERAL, Json, Message, Place
from tests.support.wire import (
    API,
    Handler,
    answer,
    answer_refusals,
    body_of,
    refusal,
    uses_bot_token,
)

TOKEN = "loopback.only.token"
GUEST_FOLLOW_UPS = 5
ENTRY_POINT = 4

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
        self.clock, self.gateway, self.limits = Clock(), Gateway(guilds), RateLimits()
        self.sockets = self.gateway.sockets
        self._messages = Messages(self.clock, lambda message: self.on_shown(message))
        self.channels = Channels(self.clock, self.gateway, self._messages)
        self.messages, self.places = self._messages.standing, self.channels.places
        self.calls: dict[str, Call] = {}  # by token: delete one and it has expired
        self.requests: Counter[str] = Counter()
        self.own_token_times: list[float] = []  # requests that Discord's global limit counts
        self.commands: dict[str, list[Json]] = {}
        self.emoji: list[Json] = []
        self.application = payloads.application()
        self.logins = 1000
        self.fault: Fault | None = None
        self.on_shown: Callable[[Message], None] = lambda message: None
        self._create = self._messages.create

    async def __aenter__(self) -> Self:
        app = web.Application(
            middlewares=[self._gate, self.limits.enforce, answer_refusals], client_max_size=20 << 20
        )
        app.router.add_get("/gateway", self.gateway.serve)
        for path, handler in {
            "interactions/{id}/{token}/callback": self._callback,
            "webhooks/{app}/{token}": self._webhook,
            "webhooks/{app}/{token}/messages/{message}": self._webhook,
            "channels/{channel}": self.channels.serve,
            "channels/{channel}/{part}": self.channels.serve,
            "channels/{channel}/{part}/{message}": self.channels.serve,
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

    @property
    def archived(self) -> set[int]:
        return self.channels.archived

    def new_id(self) -> int:
        return self.clock.new_id()

    def new_place(self, guild_id: int | None = None, kind: ChannelType = ChannelType.text) -> Place:
        return Place(guild_id or self.guilds[0], self.new_id(), kind=kind)

    async def new_thread(self, parent: Place, kind: ChannelType, name: str = "aside") -> Place:
        """A member's thread. The bot is not in a private one until `gateway.show` adds it."""
        return await self.channels.new_thread(parent, kind, name, owner=1)

    async def interact(self, user: int, place: Place, data: Json, source: Message | None) -> Call:
        await self.channels.enter(place)
        id, installer = self.new_id(), source.installer if source else user if place.guest else None
        call = self.calls[f"t{id}"] = Call(
            place, source, installer, pressed_on=source.components if source else None
        )
        event = payloads.interaction(id, user, installer, place, data, source) | {
            "channel": self.gateway.describe(place),
            "app_permissions": str(self.gateway.permissions(place).value),
        }
        await self.gateway.dispatch(place.guild_id, "INTERACTION_CREATE", event)
        return call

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
        kinds = [
            {each.get("type") for each in of} for of in (self.commands.get(path, []), commands)
        ]
        if ENTRY_POINT in kinds[0] - kinds[1]:
            return refusal(400, 50240)
        ids = {"id": "1", "application_id": str(BOT_ID), "description": ""}
        self.commands[path] = [ids | each for each in commands]
        return answer(self.commands[path])

    async def _callback(self, request: web.Request) -> web.Response:
        call, body = self.calls.get(request.match_info["token"]), await body_of(request)
        if call is None or time.perf_counter() - call.sent > 3:
            return refusal(404, 10062)
        if call.answered.done():
            return refusal(400, 40060)
        kind, result = body["type"], {"interaction": {"id": request.match_info["id"]}}
        if kind in (4, 5):
            call.original = await self._reply(call, body.get("data") or {})
        elif kind == 7 and call.original:
            self.channels.check_open(call.original)
            self._messages.edit(call.original, body["data"])
        call.kind = kind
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
            return answer(payloads.message(await self._reply(call, await body_of(request))))
        named = request.match_info["message"]
        original = call.original.id if call.original else 0
        message = self.messages.get(original if named == "@original" else int(named))
        return await self.channels.serve_message(request, message)

    async def _reply(self, call: Call, body: Json) -> Message:
        """Post with an interaction's token, which needs none of the bot's permissions."""
        if not body.get("flags", 0) & EPHEMERAL:
            await self.channels.make_way(call.place)
        call.messages.append(self._create(call.place, body, call.installer))
        return call.messages[-1]
