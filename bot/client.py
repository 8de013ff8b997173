"""The Discord client, and what it holds for the cogs."""

import asyncio
import logging
import math
import time
from contextlib import suppress

import discord
from discord.ext import commands

from bot.chores import Chores
from bot.dice_emoji import STANDARD, upload_dice
from bot.failures import DISCORD_FAILURES
from bot.i18n import LANGUAGES, catalogue
from bot.internals import skip_pressed_components, sweep_buckets_rarely
from bot.metrics import Metrics
from bot.play.clock import Patience
from bot.play.referee import Referee
from bot.play.tables import Tables
from bot.play.throttle import Throttle
from bot.registration import Registration, Translator, invite_link
from bot.rules.dice import Draw, fair_draw
from bot.settings import Settings
from bot.solver.coach import solve_everything
from data.records import NO_SERVER, shard_of
from data.store import Store

log = logging.getLogger(__name__)

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no voice

USUAL_PATIENCE = Patience()
FINISH_SECONDS, HANG_UP_SECONDS = 2, 1  # a shutdown has 5 s in all
IDENTIFY_SECONDS = 5  # Discord takes one shard's login in this time


def now() -> int:
    return int(discord.utils.utcnow().timestamp() * 1000)


class ShipBot(commands.AutoShardedBot):
    """With no `patience`, nothing times out and nobody is slowed down."""

    def __init__(
        self,
        settings: Settings,
        *,
        patience: Patience | None = USUAL_PATIENCE,
        draw: Draw = fair_draw,
    ) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
            allowed_mentions=discord.AllowedMentions.none(),
        )
        skip_pressed_components(self)
        sweep_buckets_rarely(self.http)
        self.shard_count = settings.shard_count or 1
        self.shard_ids = list(settings.shard_ids) if settings.shard_ids else None
        self.settings = settings
        self.store = Store(settings.database_url.get_secret_value())
        self.metrics = Metrics()
        self.chores = Chores(self.metrics)
        self.referee = Referee(draw)
        self.tables = Tables(self.store, patience, now)
        self.dice = STANDARD
        self.command_limit = Throttle(20, 30, now)
        self.challenge_limit = Throttle(3, 120, now)
        self.command_limit.enabled = self.challenge_limit.enabled = patience is not None
        self._connected: dict[int, int] = {}  # since when, by shard
        self.has_store = False
        self.metrics.open_tables.set_function(lambda: len(self.tables))
        self.metrics.gateway_latency.set_function(lambda: self.latency)

    async def open_store(self) -> None:
        if not self.has_store:
            await self.store.database.open(self.settings.shards)
            self.has_store = True

    async def load_commands(self) -> None:
        await self.tree.set_translator(Translator())
        await self.load_extension("cogs.extension")

    def registration(self) -> Registration:
        return Registration(self, self.store, self.settings.dev_guild_id)

    async def setup_hook(self) -> None:
        await self.open_store()
        await self.store.servers.load()
        await self.tables.restore(self.settings.shards)
        await self.load_commands()
        # Before the first press, so that no press ever waits for the solver.
        await asyncio.to_thread(solve_everything)
        for language in LANGUAGES:
            catalogue(language)
        async with self.store.database.backend.alone():
            self.dice = await upload_dice(self)
            try:
                await self.registration().update()
            except DISCORD_FAILURES as error:
                log.warning("Could not register the commands (`shipbot doctor` helps): %s", error)
        log.info("Invite the bot to a server: %s", invite_link(self.application_id or 0))

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if self.settings.shard_ids is None:
            await super().before_identify_hook(shard_id, initial=initial)
            return
        async with self.store.database.backend.alone():  # other processes log in too
            previous = float(await self.store.note("identified_at") or 0)
            await asyncio.sleep(min(IDENTIFY_SECONDS, previous + IDENTIFY_SECONDS - time.time()))
            await self.store.set_note("identified_at", str(time.time()))

    def hears(self, guild_id: int, since: int | None = None) -> bool:
        """Whether a press in this server could reach us: now, or all the time since."""
        count = self.shard_count or 1
        shards = (
            [shard_of(guild_id, count)] if guild_id != NO_SERVER else self.shard_ids or range(count)
        )
        return all(self._connected.get(shard, math.inf) <= (since or now()) for shard in shards)

    @property
    def hears_all(self) -> bool:
        return self.hears(NO_SERVER)

    async def on_shard_connect(self, shard_id: int) -> None:
        self._connected[shard_id] = now()

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._connected[shard_id] = now()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connected.pop(shard_id, None)

    async def on_ready(self) -> None:
        log.info(
            "Ready as %s: %d servers, %d tables", self.user, len(self.guilds), len(self.tables)
        )

    async def close(self) -> None:
        await self.chores.finish(FINISH_SECONDS)
        for session in self.tables:
            self.tables.clock.remove(session)
        with suppress(TimeoutError):
            await asyncio.wait_for(super().close(), HANG_UP_SECONDS)
        await self.http.close()
        await self.store.database.close()
