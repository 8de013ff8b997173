"""Knows for how long presses have been able to reach the bot."""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Sequence

import discord
from discord.ext import commands

from bot.platform import internals
from data.records import NO_SERVER, shard_of

log = logging.getLogger(__name__)

STALL_SECONDS = 3  # a press that takes this long to arrive can no longer be answered
PROBE_GAP_SECONDS = 1  # Discord takes 120 messages a minute on a connection


class Uptime:
    """Follows the shards and the servers as they come and go. Times are by `time.monotonic`."""

    def __init__(self, client: commands.AutoShardedBot) -> None:
        self._client = client
        self._shards_up: dict[int, float] = {}
        self._guilds_up: dict[int, float] = {}
        self._probed_at: dict[int, float] = defaultdict(lambda: -math.inf)
        self._unanswered: set[int] = set()
        self._probing: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        internals.dispatch_heartbeat_acks()
        client.add_listener(self._shard_up, "on_shard_connect")
        client.add_listener(self._shard_up, "on_shard_resumed")
        client.add_listener(self._shard_down, "on_shard_disconnect")
        client.add_listener(self._shard_answered, "on_heartbeat_ack")
        client.add_listener(self._guild_up, "on_guild_available")
        client.add_listener(self._guild_gone, "on_guild_remove")

    def __call__(self, guild_id: int) -> float:
        """The seconds for which a press in a server could always reach us. Negative if none can."""
        if (guild := self._client.get_guild(guild_id)) and guild.unavailable:
            return -math.inf
        up = max(map(self._up_since, self._shards_of(guild_id)))
        return time.monotonic() - max(up, self._guilds_up.get(guild_id, up))

    async def probe(self, guild_id: int) -> None:
        """Find out if a server's connection has stalled, which the library takes a minute to see.

        A connection keeps its order, so once a heartbeat is answered, earlier presses are in.
        """
        asked_at = time.monotonic()
        for shard in self._shards_of(guild_id):
            if shard in self._shards_up and internals.has_heartbeats(self._client, shard):
                async with self._probing[shard]:
                    if self._probed_at[shard] < asked_at:  # one serves all who waited for it
                        await self._probe(shard)

    async def _probe(self, shard: int) -> None:
        await asyncio.sleep(self._probed_at[shard] + PROBE_GAP_SECONDS - time.monotonic())
        if self._up_since(shard) == math.inf:
            return
        self._probed_at[shard] = time.monotonic()
        self._unanswered.add(shard)
        await internals.send_heartbeat(self._client, shard)
        while shard in self._unanswered and not self._stalled(shard):
            await asyncio.sleep(0.01)
        if self._stalled(shard):
            log.warning("Shard %d gets no answer from Discord, so its clocks wait", shard)

    def _shards_of(self, guild_id: int) -> Sequence[int]:
        count = self._client.shard_count or 1
        if guild_id == NO_SERVER:
            return self._client.shard_ids or range(count)
        return [shard_of(guild_id, count)]

    def _up_since(self, shard: int) -> float:
        return math.inf if self._stalled(shard) else self._shards_up.get(shard, math.inf)

    def _stalled(self, shard: int) -> bool:
        waited = time.monotonic() - self._probed_at[shard]
        return shard in self._unanswered and waited >= STALL_SECONDS

    async def _shard_up(self, shard: int) -> None:
        self._shards_up[shard] = time.monotonic()

    async def _shard_down(self, shard: int) -> None:
        self._shards_up.pop(shard, None)
        self._unanswered.discard(shard)

    async def _shard_answered(self, shard: int) -> None:
        if self._stalled(shard):
            self._shards_up[shard] = time.monotonic()
        self._unanswered.discard(shard)

    async def _guild_up(self, guild: discord.Guild) -> None:
        self._guilds_up[guild.id] = time.monotonic()

    async def _guild_gone(self, guild: discord.Guild) -> None:
        self._guilds_up.pop(guild.id, None)
