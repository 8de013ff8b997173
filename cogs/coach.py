"""Help, hints and hindsight. All of it is private."""

import asyncio
import json

from discord import app_commands

from bot import verify
from bot.i18n import N_, _
from bot.play.table import Table
from bot.record import record
from bot.rules import Format, Reason, Refusal, Rules
from bot.solver.positions import Position
from cogs import options
from cogs.area import Area, anywhere, pressed
from cogs.ui.advice_view import hint_view, odds_view
from cogs.ui.board_view import hints_allowed
from cogs.ui.kit import attachment, card, download, small, text
from cogs.ui.live_message import Drawing
from cogs.ui.reply import Interaction, Reply, answering
from cogs.ui.review_view import review_view
from cogs.ui.rules_view import rules_view


class Coach(Area):
    async def cog_load(self) -> None:
        self._reviewing = asyncio.Lock()

    @app_commands.command(description=N_("How to play, with tips"))
    @anywhere
    async def rules(self, interaction: Interaction) -> None:
        async with answering(interaction) as reply:
            await reply.tell(rules_view(self.bot.dice))

    @app_commands.command(description=N_("Keep or reroll? The exact odds in a two-player position"))
    @app_commands.describe(
        cargo=N_("The cargo in hand, 2 to 12"),
        rolls_left=N_("1 or 2"),
        format=N_("How the match is won. Without it, a single round or a roll-off"),
        length=options.LENGTH,
        round=N_("The round being played"),
        mine=N_("Your sum or round wins before this round"),
        theirs=N_("Their sum or round wins before this round"),
        facing=N_("Their score in this round. Without it, you lead off"),
        house_rule=options.HOUSE_RULE,
        high_die=N_("The higher cargo die, for the house rule"),
    )
    @app_commands.choices(format=options.FORMATS)
    @anywhere
    async def odds(
        self,
        interaction: Interaction,
        cargo: int,
        rolls_left: int,
        format: str = Format.SINGLE.value,
        length: int | None = None,
        round: int | None = None,
        mine: int = 0,
        theirs: int = 0,
        facing: int | None = None,
        house_rule: bool = False,
        high_die: int | None = None,
    ) -> None:
        async with answering(interaction) as reply:
            rules = Rules.of(Format(format), length, house_rule)
            position = Position(rules, cargo, rolls_left, round, mine, theirs, facing, high_die)
            await reply.tell(odds_view(position))

    @pressed("hint")
    async def hint(self, reply: Reply, match_id: int, version: int) -> None:
        board = await self.boards.find(match_id)
        try:
            if not hints_allowed(board.table, reply.server):
                raise Refusal(Reason.HINTS_OFF)
            await board.change(lambda table: self.bot.referee.hint(table, reply.user_id, version))
        except Refusal as refusal:
            await board.refuse(reply, refusal)
        else:
            await reply.tell(hint_view(board.table.live_match()))

    @pressed("review")
    async def review(self, reply: Reply, match_id: int) -> None:
        await reply.tell(*await self._review(reply, match_id, 0))

    @pressed("review_page")
    async def review_page(self, reply: Reply, match_id: int, page: int) -> None:
        await reply.update(*await self._review(reply, match_id, page))

    @pressed("verify")
    async def verify(self, reply: Reply, match_id: int) -> None:
        table = await self._finished(reply, match_id)
        content = json.dumps(record(table)).encode() + b"\n"
        try:
            verify.check(*verify.read_records(content))
            verdict = "✅ " + _(
                "The seed matches the commitment, and every die and move follows from it."
            )
        except verify.Mismatch as mismatch:
            verdict = "❌ " + _("This record does not hold: {why}").format(why=mismatch)
        filename = f"match-{table.id}.json"
        anchor = _("The dice also depend on the id of the match's first message: {id}")
        how = _(
            "Do not take my word for it: check the file with `shipbot verify`, or your own checker."
        )
        view = card(
            text(
                "### 🔓 " + _("Verify"),
                verdict,
                anchor.format(id=f"`{table.anchor_id}`"),
                small(how),
            ),
            download(filename),
        )
        await reply.tell(view, [attachment(content, filename)])

    async def _review(self, reply: Reply, match_id: int, page: int) -> Drawing:
        table = await self._finished(reply, match_id)
        assert table.match is not None
        # Matplotlib is not thread-safe, and waiting in threads would leave the writer none.
        async with self._reviewing:
            return await asyncio.to_thread(review_view, table, table.match, self.bot.dice, page)

    async def _finished(self, reply: Reply, match_id: int) -> Table:
        self.bot.command_limit.spend(reply.user_id)
        table = (await self.bot.tables.find(match_id)).table
        if not (table.ending and table.match and (table.guest or table.guild_id == reply.guild_id)):
            raise Refusal(Reason.UNKNOWN_MATCH)
        return table
