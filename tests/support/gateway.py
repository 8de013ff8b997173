"""The loopback server's gateway: its shards, and the servers and channels that it tells of."""

import asyncio
import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

from aiohttp import web
from discord import Permissions

from tests.support import payloads
from tests.support.payloads import BOT_ID, EVERYTHING, ChannelState, Json, Place


class Gateway:
    def __init__(self, guilds: list[int]) -> None:
        self.guilds = set(guilds)  # those with a bot member
        self.unavailable: set[int] = set()
        self.roles: dict[int, list[int]] = {}  # by server, besides @everyone
        self.shards, self.identifies, self.heartbeats = 1, 0, 0
        self.flowing = asyncio.Event()  # clear it, and the connections stall with no close
        self.flowing.set()
        self.sockets: dict[int, web.WebSocketResponse] = {}
        self.states: dict[int, ChannelState] = defaultdict(ChannelState)  # by channel
        self._channels: dict[int, dict[int, Place]] = defaultdict(dict)  # by server

    def admits(self, place: Place) -> bool:
        """Whether the bot is a member of the server and, if this is a private thread, of that."""
        if place.guest or place.guild_id not in self.guilds:
            return False
        return not place.private or place.channel_id in self._channels[place.guild_id]

    def permissions(self, place: Place) -> Permissions:
        """The bot's. A thread has those of its parent."""
        denied = self.states[place.parent_id or place.channel_id].denied
        return Permissions(0 if place.guest else EVERYTHING & ~denied)

    def describe(self, place: Place) -> Json:
        return payloads.channel(place, self.states[place.channel_id])

    async def show(self, place: Place) -> None:
        """Tell the bot of a channel or thread. To a private thread, this adds it."""
        if place.guest or place.guild_id not in self.guilds:
            return
        self._channels[place.guild_id][place.channel_id] = place
        await self._tell_of(place, "CREATE")

    async def update(self, place: Place) -> None:
        """Tell the bot that the state of a channel or thread has changed."""
        await self._tell_of(place, "UPDATE")

    async def list_threads(self, channel: Place) -> None:
        """Tell the bot of the open threads in a channel that it can see again."""
        id = str(channel.channel_id)
        threads = [each for each in self._listed(channel.guild_id) if each.get("parent_id") == id]
        listing = {"guild_id": str(channel.guild_id), "channel_ids": [id], "threads": threads}
        await self.dispatch(channel.guild_id, "THREAD_LIST_SYNC", listing | {"members": []})

    async def begin_outage(self, guild_id: int) -> None:
        await self.dispatch(guild_id, "GUILD_DELETE", payloads.unavailable(guild_id))
        self.unavailable.add(guild_id)

    async def end_outage(self, guild_id: int) -> None:
        self.unavailable.discard(guild_id)
        await self.dispatch(guild_id, "GUILD_CREATE", self._guild(guild_id))

    async def dispatch(self, guild_id: int | None, event: str, data: Json) -> None:
        """Send a server's event. It is lost in an outage, or if the shard is not connected."""
        await self.flowing.wait()
        socket = self.sockets.get(self._shard_of(guild_id or 0))
        if socket is not None and not socket.closed and guild_id not in self.unavailable:
            await _send(socket, event, data)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket, shard = web.WebSocketResponse(compress=False), None
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent: Any = json.loads(frame.data) if isinstance(frame.data, str) else {"op": None}
            await self.flowing.wait()
            if sent["op"] == 1:
                self.heartbeats += 1
                await socket.send_json({"op": 11})
            elif sent["op"] == 2:
                self.identifies += 1
                shard, self.shards = sent["d"].get("shard", (0, 1))
                await self._ready(socket, shard, f"ws://{request.host}/gateway")
        if shard is not None and self.sockets.get(shard) is socket:
            del self.sockets[shard]
        return socket

    async def _ready(self, socket: web.WebSocketResponse, shard: int, url: str) -> None:
        own = [id for id in self.guilds if self._shard_of(id) == shard]
        ready = {
            "user": payloads.user(BOT_ID),
            "guilds": [payloads.unavailable(id) for id in own],
            "session_id": "session",
            "resume_gateway_url": url,
            "shard": [shard, self.shards],
        }
        await _send(socket, "READY", ready)
        for id in own:
            if id not in self.unavailable:
                await _send(socket, "GUILD_CREATE", self._guild(id))
        self.sockets[shard] = socket

    async def _tell_of(self, place: Place, change: str) -> None:
        if self._hears_of(place):
            event = f"{'THREAD' if place.parent_id else 'CHANNEL'}_{change}"
            await self.dispatch(place.guild_id, event, self.describe(place))

    def _hears_of(self, place: Place) -> bool:
        """The bot hears of a channel that it cannot view, but not of the threads in it."""
        return self.admits(place) and (not place.parent_id or self.permissions(place).view_channel)

    def _listed(self, guild_id: int | None) -> list[Json]:
        return [
            self.describe(place)
            for place in self._channels[guild_id or 0].values()
            if self._hears_of(place) and not self.states[place.channel_id].archived
        ]

    def _guild(self, id: int) -> Json:
        return payloads.guild(id, self._listed(id), self.roles.get(id, ()))

    def _shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self.shards


async def _send(socket: web.WebSocketResponse, event: str, data: Json) -> None:
    with suppress(ConnectionError):  # the bot was killed
        await socket.send_json({"op": 0, "t": event, "s": 1, "d": data})
