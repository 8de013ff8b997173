"""/daily: the solo match of the day, called a voyage, on a board that only its player sees."""

from contextlib import suppress

from discord import app_commands

from bot.daily import days
from bot.daily.closing import GRACE
from bot.daily.voyage_notes import notes_on_voyage
from bot.i18n import N_, _, speaking
from bot.rules import Format, Reason, Refusal
from bot.services import Services
from bot.tables.modes import Kind
from bot.tables.session import TableSession
from bot.tables.table import Ending, Table, Terms
from cogs.core.checks import check_channel, check_server
from cogs.core.cog import FeatureCog, answered, pressed, servers_only
from cogs.daily.views.voyage import shared_voyage, voided_voyage, voyage_parts
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.delivery.reply import Reply
from cogs.tables.board import Board
from cogs.tables.boards import Boards
from cogs.tables.views.solo import Solo
from cogs.tables.views.waiting import waits_for
from cogs.ui.components import View
from data.errors import FaultyQuery, StoreError
from data.queries.posts import new_post
from data.queries.voyages import SHARE
from data.records import PostRow

VOYAGE = Terms(Format.TOTAL, days.VOYAGE_TURNS)


class DailyCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards, posts: Posts) -> None:
        super().__init__(services)
        self.boards = boards
        self._posts = posts
        boards.solos[Kind.VOYAGE] = self._voyage_parts
        posts.register(SHARE, PostKind(self._draw_share))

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
        with self.services.closing.holding_today(reply.guild_id) as day:
            try:
                board = await self._voyage(reply, day)
            except FaultyQuery:  # perhaps a second /daily at the same moment got there first
                board = await self._voyage(reply, day)
        if board.table.day != days.today(reply.server, self.services.now()):
            await reply.send_private(
                _(
                    "Here is the voyage that you left unfinished. Today's is still to come: "
                    "type `/daily` again when this one is over."
                )
            )
        await board.post(reply)

    @pressed("share")
    async def share(self, reply: Reply, session: TableSession) -> None:
        check_channel(reply)
        table = session.table
        if table.ending is Ending.VOID:
            raise Refusal(Reason.VOYAGE_VOID)
        if table.seat_of(reply.user_id) is None:
            raise Refusal(Reason.SPECTATOR)
        if table.kind is not Kind.VOYAGE or table.ending is not Ending.WON:
            raise Refusal(Reason.UNKNOWN_CONTROL)
        notes = await notes_on_voyage(self.store, table, self.services.now())

        def shared() -> View:
            self.services.challenge_limit.spend(reply.user_id)
            with speaking(reply.server_language):
                return shared_voyage(table, self.services.dice, notes)

        row = new_post(SHARE, table.id, table.guild_id, reply.channel_id)
        # An earlier try may have been in another channel.
        earlier = await self.store.posts.get(row.key)
        if not await self._posts[earlier or row].send_as_answer(row, shared, reply):
            raise Refusal(Reason.ALREADY_SHARED)

    async def _draw_share(self, row: PostRow) -> Notice:
        """Only a press sends one, so this serves to correct it."""
        table = (await self.services.tables.find(row.subject)).table
        notes = await notes_on_voyage(self.store, table, self.services.now())
        with speaking(self._posts.context.language_of(row.guild_id, table.language)):
            if table.ending is Ending.VOID:
                return Notice(voided_voyage(), stale=True)
            return Notice(shared_voyage(table, self.services.dice, notes), stale=True)

    async def _voyage_parts(self, table: Table) -> Solo:
        notes, waiting, sailor = None, 0, table.players[0].id or 0
        with suppress(StoreError):
            if notes := await notes_on_voyage(self.store, table, self.services.now()):
                theirs = await self.services.tables.waiting_for(table.guild_id, sailor)
                waiting = sum(waits_for(each, sailor) for each in theirs)
        ends = days.end_of(self.store.servers[table.guild_id], table.day or 0)
        ends += GRACE * (ends <= self.services.now())
        return voyage_parts(table, self.services.dice, notes, ends, waiting)

    async def _voyage(self, reply: Reply, day: int) -> Board:
        """One that is under way, whatever its day, or else this day's."""
        stats, sailor = self.store.stats, (reply.guild_id, reply.user_id)
        if begun := await stats.unfinished_voyage(*sailor) or await stats.voyage(*sailor, day):
            return await self.boards.find(begun)
        if await self.store.tries.has(reply.guild_id, day, reply.user_id):
            raise Refusal(Reason.ALREADY_SAILED, when=days.end_of(reply.server, day) // 1000)
        return await self.boards.open(
            kind=Kind.VOYAGE,
            guild_id=reply.guild_id,
            channel_id=reply.channel_id,
            language=reply.language,
            players=(reply.player,),
            terms=VOYAGE,
            day=day,
        )
