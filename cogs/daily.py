"""/daily: the solo match of the day, called a voyage, on a board that only its player sees."""

from discord import app_commands

from bot.i18n import N_, _, speaking
from bot.play.modes import Kind, Sequel
from bot.play.session import Session
from bot.play.standing import standing_after
from bot.play.table import Ending, Terms
from bot.rules import Format, Reason, Refusal
from bot.services import Services
from cogs.core.checks import check_channel, check_server
from cogs.core.cog import FeatureCog, answered, pressed, servers_only
from cogs.delivery.board import Board
from cogs.delivery.boards import Boards
from cogs.delivery.reply import Reply
from cogs.views.voyage import shared_voyage
from data.errors import StoreError
from data.records import DAY

VOYAGE = Terms(Format.TOTAL, 5)


class DailyCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards) -> None:
        super().__init__(services)
        self.boards = boards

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
        if board.table.day != self.services.now() // DAY:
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
        self.services.challenge_limit.spend(reply.user_id)
        standing = await standing_after(self.store, table)
        with speaking(reply.server_language):
            view = shared_voyage(table, self.services.dice, standing)
        await reply.send_public(view)

    async def _voyage(self, reply: Reply) -> Board:
        """One that is under way, whatever its day, or else today's."""
        stats, day = self.store.stats, self.services.now() // DAY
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
