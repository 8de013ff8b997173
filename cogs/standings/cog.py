"""/leaderboard and /stats, and the menus that turn their pages."""

import asyncio
from typing import Annotated

import discord
from discord import app_commands
from msgspec import Meta

from bot.daily import days
from bot.i18n import N_, speaking
from bot.services import Services
from bot.solver.computer import Level
from cogs.core.checks import check_channel, check_server
from cogs.core.cog import FeatureCog, answered, one_of, pressed, servers_only
from cogs.delivery.reply import Reply
from cogs.standings import spreadsheet
from cogs.standings.pages import ON_DAY, BoardPages
from cogs.standings.spreadsheet import Dialect
from cogs.standings.views import leaderboard as boards
from cogs.standings.views.download import csv_view
from cogs.standings.views.leaderboard import Shown
from cogs.standings.views.stats import Profile, Rivalry, Topic, stats_view
from cogs.ui.components import Drawing, View
from data import periods
from data.queries.leaderboards import Ranking
from data.records import DAY, Player

RECENT = 5

A_MONTH, A_WEEK = "m-[2-9][0-9]{3}-(0[1-9]|1[0-2])", "w-[2-9][0-9]{3}-[0-5][0-9]"
Period = Annotated[str, one_of(*boards.PERIODS, A_MONTH)]
Scope = Annotated[str, one_of(boards.ALL_TIME, boards.PAST, A_MONTH, A_WEEK, ON_DAY + "[0-9]{5}")]
PageNumber = Annotated[int, Meta(ge=0, lt=1_000_000)]
Day = PageNumber


class StandingsCog(FeatureCog):
    admits_barred = True

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._downloading = asyncio.Lock()  # so one whole board is in memory at a time

    @app_commands.command(description=N_("This server's best players"))
    @app_commands.describe(board=N_("What to rank by"), period=N_("Over which time"))
    @app_commands.choices(
        board=[
            app_commands.Choice(name=n, value=board.value) for board, n in boards.BOARDS.items()
        ],
        period=[app_commands.Choice(name=n, value=period) for period, n in boards.PERIODS.items()],
    )
    @servers_only
    @answered
    async def leaderboard(
        self, reply: Reply, board: str = Ranking.WINS.value, period: str = boards.MONTH
    ) -> None:
        check_server(reply)
        check_channel(reply)
        with speaking(reply.server_language):
            view = await self._view(reply, Shown(reply.user_id, Ranking(board), period), 0)
        await reply.send_public(view)

    @app_commands.command(description=N_("A member's record, luck and recent matches"))
    @app_commands.describe(
        member=N_("Whose record. Without it, yours"), versus=N_("A rival, for the head-to-head")
    )
    @servers_only
    @answered
    async def stats(
        self,
        reply: Reply,
        member: discord.User | None = None,
        versus: discord.User | None = None,
    ) -> None:
        check_server(reply)
        reader = reply.interaction.user
        player = await self._named(reply, member or reader)
        rival = player if versus and versus.bot else await self._named(reply, versus or reader)
        await reply.send_private(*await self._stats(reply, player, rival, Topic.RECORD))

    @pressed("stats")
    async def switch_topic(self, reply: Reply, member: int, versus: int, *, chosen: Topic) -> None:
        """Turn the page of a /stats, which only the member who asked for it can see."""
        check_server(reply)
        self.services.command_limit.spend(reply.user_id)
        player = Player(member, await self.store.members.name(reply.guild_id, member))
        rival = Player(versus, await self.store.members.name(reply.guild_id, versus))
        await reply.update(*await self._stats(reply, player, rival, chosen))

    @pressed("board")
    async def switch_board(
        self, reply: Reply, reader: int, period: Period, *, chosen: Ranking
    ) -> None:
        period = boards.MONTH if period == boards.PAST else period
        await self.turn_page(reply, reader, chosen, period, 0)

    @pressed("period")
    async def switch_period(
        self, reply: Reply, reader: int, board: Ranking, *, chosen: Period
    ) -> None:
        await self.turn_page(reply, reader, board, chosen, 0)

    @pressed("season")
    async def season(self, reply: Reply, month: Day) -> None:
        """Show a month's season privately, or with 0 the running one."""
        check_server(reply)
        self.services.command_limit.spend(reply.user_id)
        shown = Shown(
            reply.user_id, Ranking.SEASON, periods.month(month * DAY) if month else boards.MONTH
        )
        await reply.send_private(await self._view(reply, shown, 0))

    @pressed("standings")
    async def turn_page(
        self, reply: Reply, reader: int, board: Ranking, period: Period, page: PageNumber
    ) -> None:
        """Show another page. Anyone but the reader gets a private copy, with their own row."""
        check_server(reply)
        message = reply.interaction.message
        public = reply.user_id == reader and not (message and message.flags.ephemeral)
        with speaking(reply.server_language if public else reply.language):
            view = await self._view(reply, Shown(reply.user_id, board, period), page)
        await (reply.update(view) if reply.user_id == reader else reply.send_private(view))

    @pressed("csv")
    async def download(self, reply: Reply, board: Ranking, scope: Scope) -> None:
        await self.download_as(reply, board, scope, Dialect.usual())

    @pressed("csv_as")
    async def download_as(
        self, reply: Reply, board: Ranking, scope: Scope, dialect: Dialect
    ) -> None:
        check_server(reply)
        self.services.download_limit.spend(reply.user_id)
        pages, shown = self._pages(reply), Shown(reply.user_id, board, scope)
        async with self._downloading:
            content = await spreadsheet.write(await pages.rows(shown), dialect)
        await reply.send_private(*csv_view(content, pages.file_name(shown), board, scope, dialect))

    async def _view(self, reply: Reply, shown: Shown, number: int) -> View:
        view = await self._pages(reply).view(shown, number)
        self.services.tasks.start(self._named(reply, reply.interaction.user))  # which may commit
        return view

    def _pages(self, reply: Reply) -> BoardPages:
        return BoardPages(self.services, reply.guild_id, reply.player)

    async def _named(self, reply: Reply, user: discord.abc.User) -> Player:
        """A member under their current name, which the standings use from here on."""
        player = reply.seated(user)
        await self.store.members.rename(reply.guild_id, user.id, player.name)
        return player

    async def _stats(self, reply: Reply, player: Player, rival: Player, topic: Topic) -> Drawing:
        assert player.id is not None
        assert rival.id is not None
        stats, at = self.store.stats, (reply.guild_id, player.id)
        rivalry = None
        if rival.id != player.id:
            rivalry = Rivalry(rival, *await stats.head_to_head(*at, rival.id))
        scopes = [periods.ALL_TIME, periods.EVERY_MATCH, *(level.value for level in Level)]
        scopes.append(periods.among_all_hands(periods.ALL_TIME))
        today = days.today(reply.server, self.services.now())
        profile = Profile(
            player,
            player.id == reply.user_id,
            await stats.totals(*at, scopes),
            await stats.titles(*at),
            await self.store.seasons.titles_of(*at),
            await stats.recent(*at, RECENT),
            await stats.voyages(*at, today, reply.server.short_days),
            rivalry,
        )
        return await asyncio.to_thread(stats_view, profile, topic)
