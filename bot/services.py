"""Everything that the cogs are given, put together in one place."""

import sys
import time
from dataclasses import replace

import discord

from bot.all_hands.contests import Contests
from bot.bars.barring import Barring
from bot.daily.closing import DayClosing
from bot.daily.places import all_zones
from bot.daily.posts import DailyPosts
from bot.game_night.game_nights import GameNights
from bot.i18n import LANGUAGES
from bot.metrics import Metrics
from bot.platform.emoji import STANDARD
from bot.platform.failures import DISCORD_FAILURES
from bot.privacy.forgetting import Forgetting
from bot.privacy.tries import DailyMarks
from bot.rules import Format
from bot.rules.dice import Draw
from bot.runtime.scheduler import Scheduler, Uptime
from bot.runtime.tasks import BackgroundTasks
from bot.runtime.throttle import Throttle
from bot.seasons.seasons import Seasons
from bot.settings import Settings
from bot.tables.referee import Referee
from bot.tables.tables import Tables
from bot.tables.time_limits import TURN_SECONDS, TimeLimits
from bot.tournaments.tournaments import Tournaments
from data.errors import StoreError
from data.queries.commands_only import CommandsOnlyServers
from data.records import Server
from data.store import Store


def now() -> int:
    """The time in epoch milliseconds, by the clock that SimCord can advance."""
    return int(discord.utils.utcnow().timestamp() * 1000)


def ticks() -> int:
    """Milliseconds for measuring a duration: setting the host's clock does not move them."""
    return round(time.monotonic() * 1000)


class Services:
    """The store, the game and the machinery of one process."""

    def __init__(
        self,
        settings: Settings,
        time_limits: TimeLimits | None,
        draw: Draw,
        uptime: Uptime,
    ) -> None:
        self.settings = settings
        self.now = now
        self.dice = dict(STANDARD)  # the markup of each die's emoji
        self.metrics = Metrics()
        self.tasks = tasks = BackgroundTasks(self.metrics, (StoreError, *DISCORD_FAILURES))
        self.scheduler = scheduler = Scheduler(tasks, now, uptime)
        self.store = store = Store(settings.database_url)
        self.commands_only = CommandsOnlyServers(store.database)
        shards = settings.shards
        self.referee = referee = Referee(draw)
        self.tables = tables = Tables(store, scheduler, referee, time_limits, shards)
        self.tournaments = Tournaments(store, scheduler, tables)
        self.contests = Contests(store, scheduler, tables, referee)
        self.runners = (tables, self.tournaments, self.contests)
        self.closing = closing = DayClosing(store, scheduler, tables, referee, shards)
        self.daily_posts = DailyPosts(store, scheduler, closing, shards)
        self.game_nights = GameNights(store, scheduler, self.contests, closing, shards)
        self.seasons = Seasons(store, scheduler, self.contests, closing, shards)
        self.forgetting = Forgetting(store, *self.runners, referee, scheduler)
        self.barring = Barring(store, scheduler, tables, self.tournaments, referee, shards)
        self.daily_marks = marks = DailyMarks(store, scheduler, shards)
        self.forgetting.on_forgotten.subscribe(marks.resume)
        store.servers.on_changed.subscribe(lambda _guild_id: marks.resume())  # as its zone may have
        self.command_limit = Throttle(20, 30, now, ticks)
        self.challenge_limit = Throttle(3, 120, now, ticks)
        self.download_limit = Throttle(3, 120, now, ticks)
        for limit in (self.command_limit, self.challenge_limit, self.download_limit):
            limit.enabled = time_limits is not None
        store.corrections.on_cut_short.subscribe(
            lambda: scheduler.retry(store.corrections, self._finish_corrections)
        )

    async def restore(self) -> None:
        """Load the servers' settings and what was being played, from a store that is open."""
        await self.store.servers.load(_usable)
        await self.store.bars.load()
        await self.store.welcomes.load(now())
        await self.commands_only.load()
        await self.tables.sequencer.restore()
        await self.seasons.restore()
        for runner in self.runners:
            await runner.restore(self.settings.shards)

    def resume(self) -> None:
        """Start the time of everything that was restored, now that Discord can be reached."""
        agendas = (self.closing, self.seasons, self.daily_posts, self.game_nights, self.daily_marks)
        for runner in (self.forgetting, *self.runners, self.barring, *agendas):
            runner.resume()
        self.scheduler.after(self.store.corrections, 0, self._finish_corrections)

    async def close(self) -> None:
        self.scheduler.close()
        await self.store.database.close()

    async def _finish_corrections(self) -> None:
        """Take up each forgetting, void and Reset that a kill or a failure has cut short."""
        corrections = self.store.corrections
        for user_id in await corrections.half_forgotten():
            await self.forgetting.forget(user_id)
            await self.store.database.scrubber.scrub(any_size=True)  # as the start came too early
        for guild_id in await corrections.unfinished(self.settings.shards):
            await corrections.finish(guild_id)


def _usable(server: Server) -> Server:
    """Put the default in place of any setting that an earlier release stored unchecked.

    Servers with the same language or zone share its name, as there may be many thousands.
    """
    seconds, zone = server.turn_seconds or 0, server.time_zone
    return replace(
        server,
        format=server.format if server.format in list(Format) else None,
        language=next((each for each in LANGUAGES if each == server.language), None),
        turn_seconds=seconds if TURN_SECONDS[0] <= seconds <= TURN_SECONDS[-1] else None,
        time_zone=sys.intern(zone) if zone and zone in all_zones() else None,
    )
