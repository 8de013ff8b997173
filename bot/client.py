"""The Discord client: it opens the database, loads the cogs and connects."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.platform import fresh_start, internals
from bot.platform.publisher import Publisher
from bot.platform.registration import Registration, Translator, invite_link
from bot.platform.uptime import Uptime
from bot.rules import Format, Rules
from bot.rules.dice import Draw, fair_draw
from bot.services import Services
from bot.settings import Settings
from bot.tables.time_limits import TimeLimits
from data.engine.sqlite import SQLite
from data.errors import StoreError, Unusable, reason
from data.records import NO_SERVER

log = logging.getLogger(__name__)

EXTENSION = "cogs.extension"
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
        internals.keep_web_pages_out()
        self.shard_count = settings.shard_count or 1
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        self.settings = settings
        self.uptime = Uptime(self)
        self.services = services = Services(settings, time_limits, draw, self.uptime)
        self.publisher = Publisher(
            self,
            services.scheduler,
            services.tasks,
            services.dice,
            leads=0 in (settings.shard_ids or [0]),
            replace=settings.replace_commands,
        )
        self.has_store = False

    async def open_store(self) -> None:
        """Open the database. Before the login this makes no SQLite file, as Discord has a say."""
        if self.has_store:
            return
        database = self.services.store.database
        new = await database.check(to_write=True) is None
        if new and isinstance(database.backend, SQLite):
            if self.application is None:
                return
            await self._allow_new_file()
        await database.open(self.settings.shards)
        self.has_store = True
        log.info("Using the %s database %s", "new" if new else "existing", database.backend.name)

    async def _allow_new_file(self) -> None:
        """A start that is refused must leave no file, or the next would take it for the data."""
        settings, path = self.settings, self.services.store.database.backend.name
        code = await fresh_start.code_needed(
            self, settings.dev_guild_id, path, settings.start_afresh
        )
        if code:
            await fresh_start.use_up(self, code)
        elif not settings.replace_commands:  # the token may be another bot's, by mistake
            await self.registration().refuse_others()

    async def load_commands(self) -> None:
        await self.tree.set_translator(Translator())
        await self.load_extension(EXTENSION)

    def registration(self) -> Registration:
        return Registration(self, self.services.store, self.settings.dev_guild_id)

    async def setup_hook(self) -> None:
        await self.open_store()
        await self.services.restore()
        await self.load_commands()
        await self.services.tables.solving.ready(Rules.of(Format.SINGLE))  # as most screens use it
        await self.publisher.start(self.registration(), self.settings.start_afresh)
        log.info("Invite the bot to a server: %s", invite_link(self.application_id or 0))

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if self.settings.shard_ids is None:
            await super().before_identify_hook(shard_id, initial=initial)
            return
        # Other processes log in too. Each waits out the gap, as their hosts' clocks may differ.
        backend = self.services.store.database.backend
        outages: tuple[type[Exception], ...] = (StoreError, Unusable, *backend.outages)
        try:
            async with backend.alone():
                await asyncio.sleep(IDENTIFY_SECONDS)
        except outages as error:  # if two logins meet, Discord has one of them try again
            log.warning("Shard %s logs in without the database: %s", shard_id, reason(error))
            await asyncio.sleep(IDENTIFY_SECONDS)

    @property
    def all_connected(self) -> bool:
        return self.uptime(NO_SERVER) >= 0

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
