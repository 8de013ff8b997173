"""The Discord client: it connects, loads the cogs and knows which shards and servers are up."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.i18n import LANGUAGES, catalogue
from bot.platform import internals
from bot.platform.emoji import upload_dice
from bot.platform.failures import DISCORD_FAILURES
from bot.platform.registration import Registration, Translator, invite_link
from bot.rules import Format, Rules
from bot.rules.dice import Draw, fair_draw
from bot.services import Services
from bot.settings import Settings
from bot.tables.time_limits import TimeLimits
from data.errors import reason
from data.records import NO_SERVER, shard_of

log = logging.getLogger(__name__)

DEFAULT_TIME_LIMITS = TimeLimits()
FINISH_SECONDS, HANG_UP_SECONDS = 2, 1  # a shutdown has 5 s in all
IDENTIFY_SECONDS = 5  # Discord takes one shard's login in this time


def proxy_options(settings: Settings) -> dict[str, Any]:
    """The forward proxy, for discord.py or aiohttp. Their errors quote `proxy`, so it is bare."""
    if (proxy := settings.proxy) is None:
        return {}
    login = aiohttp.BasicAuth(proxy.user, proxy.password, "utf-8")
    return {"proxy": proxy.address, "proxy_auth": login if proxy.user or proxy.password else None}


class CommandTree(app_commands.CommandTree["ShipBot"]):
    """Passes the commands that the library turns down to the cogs, as an event."""

    async def on_error(
        self, interaction: discord.Interaction["ShipBot"], error: app_commands.AppCommandError
    ) -> None:
        self.client.dispatch("app_command_error", interaction, error)


class ShipBot(commands.AutoShardedBot):
    """The Discord client. Pass no time limits to switch off clocks and rate limits."""

    def __init__(
        self,
        settings: Settings,
        *,
        time_limits: TimeLimits | None = DEFAULT_TIME_LIMITS,
        draw: Draw = fair_draw,
    ) -> None:
        internals.silence_voice_warnings()
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=CommandTree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            allowed_mentions=discord.AllowedMentions.none(),
            **proxy_options(settings),
        )
        internals.shield_requests(self)
        internals.return_before_buckets_refill()
        self.shard_count = settings.shard_count or 1
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        self.settings = settings
        self.services = Services(settings, time_limits, draw, self.uptime)
        # Since when, by time.monotonic.
        self._shards_up: dict[int, float] = {}
        self._guilds_up: dict[int, float] = {}
        self.has_store = False
        self.services.metrics.gateway_latency.set_function(lambda: self.latency)

    async def open_store(self) -> None:
        if not self.has_store:
            await self.services.store.database.open(self.settings.shards)
            self.has_store = True

    async def load_commands(self) -> None:
        await self.tree.set_translator(Translator())
        await self.load_extension("cogs.extension")

    def registration(self) -> Registration:
        return Registration(self, self.services.store, self.settings.dev_guild_id)

    async def setup_hook(self) -> None:
        await self.open_store()
        await self.services.restore()
        await self.load_commands()
        await self.services.tables.solving.ready(Rules.of(Format.SINGLE))  # as most screens use it
        for language in LANGUAGES:
            catalogue(language)
        async with self.services.store.database.backend.alone():
            try:
                await self.registration().update(replace=self.settings.replace_commands)
            except DISCORD_FAILURES as error:
                why = reason(error)
                log.warning("Could not register the commands (`shipbot doctor` helps): %s", why)
            self.services.dice.update(await upload_dice(self))
        log.info("Invite the bot to a server: %s", invite_link(self.application_id or 0))

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if self.settings.shard_ids is None:
            await super().before_identify_hook(shard_id, initial=initial)
            return
        # Other processes log in too. Each waits out the gap, as their hosts' clocks may differ.
        async with self.services.store.database.backend.alone():
            await asyncio.sleep(IDENTIFY_SECONDS)

    def uptime(self, guild_id: int) -> float:
        """The seconds for which a press in a server could always reach us. Negative if none can."""
        if (guild := self.get_guild(guild_id)) and guild.unavailable:
            return -math.inf
        count = self.shard_count or 1
        shards = (
            [shard_of(guild_id, count)] if guild_id != NO_SERVER else self.shard_ids or range(count)
        )
        up = max(self._shards_up.get(shard, math.inf) for shard in shards)
        return time.monotonic() - max(up, self._guilds_up.get(guild_id, up))

    @property
    def all_connected(self) -> bool:
        return self.uptime(NO_SERVER) >= 0

    async def on_shard_connect(self, shard_id: int) -> None:
        self._shards_up[shard_id] = time.monotonic()

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._shards_up[shard_id] = time.monotonic()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._shards_up.pop(shard_id, None)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._guilds_up[guild.id] = time.monotonic()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._guilds_up.pop(guild.id, None)

    async def on_ready(self) -> None:
        log.info(
            "Ready as %s: %d servers, %d tables",
            self.user,
            len(self.guilds),
            len(self.services.tables),
        )

    async def close(self) -> None:
        await self.services.tasks.finish(FINISH_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(super().close(), HANG_UP_SECONDS)
        await self.http.close()
        await self.services.close()
