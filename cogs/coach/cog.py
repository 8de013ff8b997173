"""/rules, /odds, Hint, Review and Verify. Every answer here is private."""

import asyncio
import json

from discord import app_commands
from discord.app_commands import Range

from bot.i18n import N_
from bot.records import verify
from bot.records.record import record
from bot.rules import Reason, Refusal
from bot.services import Services
from bot.solver.positions import Position
from bot.tables.absence import as_contested
from bot.tables.session import TableSession
from bot.tables.table import Table
from cogs.coach.views.advice import hint_view, odds_view
from cogs.coach.views.review import review_view
from cogs.coach.views.rules import Topic, rules_view
from cogs.coach.views.verify import verify_view
from cogs.core import options
from cogs.core.cog import FeatureCog, answered, anywhere, pressed
from cogs.delivery.reply import Reply
from cogs.tables.boards import Boards
from cogs.ui.components import Drawing, View

Score = Range[int, 0, 19 * 12]  # before the last round of the longest match


class CoachCog(FeatureCog):
    admits_barred = True

    def __init__(self, services: Services, boards: Boards) -> None:
        super().__init__(services)
        self.boards = boards
        self._reviewing = asyncio.Lock()

    @app_commands.command(description=N_("How to play, with tips"))
    @anywhere
    @answered
    async def rules(self, reply: Reply) -> None:
        await self.how_to_play(reply)

    @pressed("rules")
    async def how_to_play(self, reply: Reply) -> None:
        await reply.send_private(self._rules(reply, Topic.TURN))

    @pressed("rules_page")
    async def rules_page(self, reply: Reply, *, chosen: Topic) -> None:
        await reply.update(self._rules(reply, chosen))

    @app_commands.command(description=N_("Keep or reroll? The exact odds in a two-player position"))
    @app_commands.describe(
        cargo=N_("The cargo in hand, 2 to 12"),
        rolls_left=N_("How many rolls you have left, 1 or 2"),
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
    @answered
    async def odds(
        self,
        reply: Reply,
        cargo: Range[int, 2, 12],
        rolls_left: Range[int, 1, 2],
        format: str | None = None,
        length: options.Length | None = None,
        round: Range[int, 1] | None = None,
        mine: Score = 0,
        theirs: Score = 0,
        facing: Range[int, 0, 12] | None = None,
        house_rule: bool = False,
        high_die: Range[int, 1, 6] | None = None,
    ) -> None:
        position = Position.typed(
            format,
            length,
            house_rule,
            cargo=cargo,
            rolls_left=rolls_left,
            round=round,
            mine=mine,
            theirs=theirs,
            facing=facing,
            high_die=high_die,
        )
        await self.services.tables.solving.ready(position.rules)
        await reply.send_private(odds_view(position))

    @pressed("hint")
    async def hint(self, reply: Reply, session: TableSession, version: int) -> None:
        board = self.boards[session]
        try:
            if not board.table.mode.allows_hints(reply.server.hints):
                raise Refusal(Reason.HINTS_OFF)
            await self.services.tables.change(
                board.session,
                lambda table: self.services.referee.hint(table, reply.user_id, version),
            )
        except Refusal as refusal:
            await board.refuse(reply, refusal)
        else:
            await reply.send_private(hint_view(as_contested(board.table)))

    @pressed("review")
    async def review(self, reply: Reply, session: TableSession) -> None:
        await reply.send_private(*await self._review(reply, session, 0))

    @pressed("review_page")
    async def review_page(self, reply: Reply, session: TableSession, page: int) -> None:
        await reply.update(*await self._review(reply, session, page))

    @pressed("verify")
    async def verify(self, reply: Reply, session: TableSession) -> None:
        table = self._finished(reply, session)
        content = json.dumps(record(table)).encode() + b"\n"
        mismatch = None
        try:
            verify.check(verify.Claimed.of(json.loads(content)))
        except verify.Mismatch as error:
            mismatch = str(error)
        await reply.send_private(*verify_view(table, content, mismatch))

    def _rules(self, reply: Reply, topic: Topic) -> View:
        limits = self.services.tables.clock.time_limits
        return rules_view(self.services.dice, topic, limits, reply.server.turn_seconds)

    async def _review(self, reply: Reply, session: TableSession, page: int) -> Drawing:
        table = self._finished(reply, session)
        assert table.match is not None
        # One at a time, or a queue of reviews would leave the writer no thread.
        async with self._reviewing:
            return await asyncio.to_thread(
                review_view, table, table.match, self.services.dice, page, reply.user_id
            )

    def _finished(self, reply: Reply, session: TableSession) -> Table:
        self.services.command_limit.spend(reply.user_id)
        table = session.table
        if not (table.ending and table.match):
            raise Refusal(Reason.UNKNOWN_MATCH)
        return table
