"""/leaderboard and /stats."""

import asyncio

import discord
from discord import app_commands

from bot.client import now
from bot.i18n import N_, speaking
from bot.solver.computer import Level
from cogs.area import Area, check_server, pressed, servers_only
from cogs.ui import leaderboard_view as boards
from cogs.ui.kit import View
from cogs.ui.leaderboard_view import Shown
from cogs.ui.reply import Interaction, Reply, answering, check_channel
from cogs.ui.stats_view import Profile, stats_view
from data import periods
from data.leaderboards import Board
from data.records import DAY

RECENT = 5


class Standings(Area):
    @app_commands.command(description=N_("This server's best players"))
    @app_commands.describe(board=N_("What to rank by"), period=N_("Over which time"))
    @app_commands.choices(
        board=[
            app_commands.Choice(name=n, value=board.value) for board, n in boards.BOARDS.items()
        ],
        period=[app_commands.Choice(name=n, value=period) for period, n in boards.PERIODS.items()],
    )
    @servers_only
    async def leaderboard(
        self, interaction: Interaction, board: str = Board.WINS.value, period: str = boards.MONTH
    ) -> None:
        async with answering(interaction) as reply:
            check_server(reply)
            check_channel(reply)
            with speaking(reply.server_language):
                view = await self._view(reply, Shown(reply.user_id, Board(board), period), 0)
            await reply.post(view)

    @app_commands.command(description=N_("A member's record, luck and recent matches"))
    @app_commands.describe(
        member=N_("Whose record. Without it, yours"), versus=N_("A rival, for the head-to-head")
    )
    @servers_only
    async def stats(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        versus: discord.User | None = None,
    ) -> None:
        async with answering(interaction) as reply:
            check_server(reply)
            profile = await self._profile(
                reply, member or interaction.user, versus or interaction.user
            )
            await reply.tell(*await asyncio.to_thread(stats_view, profile))

    @pressed("board")
    async def switch_board(self, reply: Reply, reader: int, period: str) -> None:
        period = boards.MONTH if period == boards.PAST else period
        await self.turn_page(reply, reader, Board(reply.values[0]), period, 0)

    @pressed("period")
    async def switch_period(self, reply: Reply, reader: int, board: Board) -> None:
        await self.turn_page(reply, reader, board, reply.values[0], 0)

    @pressed("standings")
    async def turn_page(
        self, reply: Reply, reader: int, board: Board, period: str, page: int
    ) -> None:
        """Anyone but the reader gets a private copy, with their own row."""
        message = reply.interaction.message
        public = reply.user_id == reader and not (message and message.flags.ephemeral)
        with speaking(reply.server_language if public else reply.language):
            view = await self._view(reply, Shown(reply.user_id, board, period), page)
        await (reply.update(view) if reply.user_id == reader else reply.tell(view))

    async def _view(self, reply: Reply, shown: Shown, number: int) -> View:
        lists, guild_id = self.store.leaderboards, reply.guild_id
        if shown.board is Board.DAILY:
            page = await lists.daily(guild_id, now() // DAY, number, shown.reader)
            return boards.leaderboard_view(shown, page, [], [])
        past = await lists.past_months(guild_id, now())
        if shown.period == boards.PAST:
            months = past[number * boards.MONTHS_A_PAGE :][: boards.MONTHS_A_PAGE]
            return boards.champions_view(
                shown, await lists.champions(guild_id, months), number, past
            )
        current = {boards.MONTH: periods.month(now()), boards.WEEK: periods.week(now())}
        scope = current.get(shown.period, shown.period)
        page = await lists.page(guild_id, shown.board, scope, number, shown.reader)
        champions = (await lists.champions(guild_id, [scope]))[scope] if scope in past else []
        return boards.leaderboard_view(shown, page, past, champions)

    async def _profile(
        self, reply: Reply, member: discord.abc.User, rival: discord.abc.User
    ) -> Profile:
        stats, at = self.store.stats, (reply.guild_id, member.id)
        rivalry = None
        if rival.id != member.id and not rival.bot:
            rivalry = (reply.seated(rival), *await stats.head_to_head(*at, rival.id))
        scopes = [periods.ALL_TIME, periods.EVERY_MATCH, *(level.value for level in Level)]
        return Profile(
            reply.seated(member),
            await stats.totals(*at, scopes),
            await stats.titles(*at),
            await stats.recent(*at, RECENT),
            rivalry,
        )
