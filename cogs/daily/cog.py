"""/daily: the solo match of the day, called a voyage, on a board that only its player sees."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.daily import days
from bot.i18n import N_, _, speaking
from bot.rules import Format, Reason, Refusal
from bot.services import Services
from bot.tables.modes import Kind, Sequel
from bot.tables.result_notes import notes_on
from bot.tables.session import Session
from bot.tables.table import Ending, Terms
from cogs.core.checks import check_channel, check_server
from cogs.core.cog import FeatureCog, answered, pressed, servers_only
from cogs.daily.posts import DailyPosts
from cogs.daily.views.voyage import shared_voyage
from cogs.delivery.reply import Reply
from cogs.tables.board import Board
from cogs.tables.boards import Boards
from data.errors import StoreError

VOYAGE = Terms(Format.TOTAL, 5)


class DailyCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards, posts: DailyPosts) -> None:
        super().__init__(services)
        self.boards = boards
        self._posts = posts

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._posts.refresh(guild.id)  # its day may have turned meanwhile

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._posts.review(channel)

    @commands.Cog.listener()
    async def on_guild_channel_update(
        self, _before: discord.abc.GuildChannel, channel: discord.abc.GuildChannel
    ) -> None:
        self._posts.review(channel)

    @commands.Cog.listener()
    async def on_guild_role_update(self, before: discord.Role, role: discord.Role) -> None:
        if before.permissions != role.permissions:  # a paused post may be able to go out
            self._posts.refresh(role.guild.id)

    @commands.Cog.listener()
    async def on_member_update(self, before: discord.Member, member: discord.Member) -> None:
        if before.roles != member.roles:  # with our intents, Discord tells only of the bot's own
            self._posts.refresh(member.guild.id)

    @app_commands.command(description=N_("Today's solo voyage: five turns, one try"))
    @servers_only
    @answered
    async def daily(self, reply: Reply) -> None:
        await self._sail(reply)

    @pressed("voyage")
    async def voyage(self, reply: Reply) -> None:
        self.services.command_limit.spend(reply.user_id)
        await self._sail(reply)

    async def _sail(self, reply: Reply) -> None:
        check_server(reply)
        try:
            board = await self._voyage(reply)
        except StoreError:  # perhaps a second /daily at the same moment got there first
            board = await self._voyage(reply)
        if board.table.day != days.today(reply.server, self.services.now()):
            await reply.send_private(
                _(
                    "Here is the voyage that you left unfinished. Today's is still to come: "
                    "type `/daily` again when this one is over."
                )
            )
        await board.post(reply)

    @pressed("share")
    async def share(self, reply: Reply, session: Session) -> None:
        check_channel(reply)
        table = session.table
        if table.ending is Ending.VOID:
            raise Refusal(Reason.VOYAGE_VOID)
        if table.seat_of(reply.user_id) is None:
            raise Refusal(Reason.SPECTATOR)
        if table.mode.sequel is not Sequel.SHARE or table.ending is not Ending.WON:
            raise Refusal(Reason.UNKNOWN_CONTROL)
        assert table.day is not None
        standing = await notes_on(self.store, table, self.services.now())
        with speaking(reply.server_language):
            view = shared_voyage(table, self.services.dice, standing)
        voyage = table.guild_id, table.day, reply.user_id
        if not await self.store.voyages.mark_shared(*voyage, True):
            raise Refusal(Reason.ALREADY_SHARED)
        try:
            self.services.challenge_limit.spend(reply.user_id)
            await reply.send_public(view)
        except Exception:
            await self.store.voyages.mark_shared(*voyage, False)
            raise

    async def _voyage(self, reply: Reply) -> Board:
        """One that is under way, whatever its day, or else today's."""
        stats, day = self.store.stats, days.today(reply.server, self.services.now())
        sailor = reply.guild_id, reply.user_id
        if begun := await stats.unfinished_voyage(*sailor) or await stats.voyage(*sailor, day):
            return await self.boards.find(begun)
        return await self.boards.open(
            kind=Kind.VOYAGE,
            guild_id=reply.guild_id,
            channel_id=reply.channel_id,
            language=reply.language,
            players=(reply.player,),
            terms=VOYAGE,
            day=day,
        )
