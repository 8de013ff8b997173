"""/daily: a voyage is a table with one seat, on a board that only its player sees."""

from discord import app_commands

from bot.client import now
from bot.i18n import N_, _, speaking
from bot.play.table import Kind, Terms
from bot.rules import Format
from cogs.area import Area, check_server, pressed, servers_only
from cogs.ui import words
from cogs.ui.board import Board
from cogs.ui.kit import GOLD, notice, small
from cogs.ui.match_view import players
from cogs.ui.reply import Interaction, Reply, answering, check_channel
from cogs.ui.result_view import afterword
from data.errors import StoreError
from data.periods import moment
from data.records import DAY

VOYAGE = Terms(Format.TOTAL, 5)


class Daily(Area):
    @app_commands.command(description=N_("Today's solo voyage: five turns, one try"))
    @servers_only
    async def daily(self, interaction: Interaction) -> None:
        async with answering(interaction) as reply:
            check_server(reply)
            try:
                board = await self._voyage(reply)
            except StoreError:  # perhaps a second /daily at the same moment got there first
                board = await self._voyage(reply)
            await board.post(reply)

    @pressed("share")
    async def share(self, reply: Reply, match_id: int) -> None:
        check_channel(reply)
        self.bot.challenge_limit.spend(reply.user_id)
        table = (await self.bot.tables.find(match_id)).table
        assert table.match is not None and table.day is not None
        with speaking(reply.server_language):
            title = _("{name}'s daily voyage").format(name=words.name(table.players[0]))
            view = notice(
                f"### 🧭 {title}",
                *players(table, table.match, self.bot.dice),
                (await afterword(self.store, table)).record,
                small(
                    words.dotted(
                        f"{moment(table.day * DAY):%Y-%m-%d}", _("Type `/daily` for yours.")
                    )
                ),
                colour=GOLD,
            )
        await reply.post(view)

    async def _voyage(self, reply: Reply) -> Board:
        day = now() // DAY
        if begun := await self.store.stats.voyage(reply.guild_id, reply.user_id, day):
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
