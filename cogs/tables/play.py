"""The buttons on a match's board: the moves, More, and forfeiting."""

from typing import Annotated

from msgspec import Meta

from bot.i18n import _
from bot.rules import KEEP, REROLL, Choice, Reason, Refusal
from bot.services import Services
from bot.tables.referee import seat_in_match
from bot.tables.session import TableSession
from bot.tables.table import Table
from cogs.core.cog import FeatureCog, pressed
from cogs.delivery.reply import Reply
from cogs.tables.boards import Boards
from cogs.tables.views.more import fair_dice_view, forfeit_question, more_view
from cogs.tables.views.turns import turns_view
from cogs.ui.components import View, notice
from cogs.ui.refusal import refusal_view

Face = Annotated[int, Meta(ge=1, le=6)]


class PlayCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards) -> None:
        super().__init__(services)
        self.boards = boards

    @pressed("roll")
    @pressed("reroll")
    async def roll(self, reply: Reply, session: TableSession, version: int) -> None:
        """Throw every die that is not set aside, which is the same move for both buttons."""
        await self._move(reply, session, version, REROLL)

    @pressed("quick")
    async def quick_roll(self, reply: Reply, session: TableSession, version: int) -> None:
        roll = self.services.referee.quick_roll
        await self.boards[session].press(reply, lambda table: roll(table, reply.user_id, version))

    @pressed("hold")
    async def hold(self, reply: Reply, session: TableSession, version: int, face: Face) -> None:
        await self._move(reply, session, version, Choice(True, face))

    @pressed("keep")
    async def keep(self, reply: Reply, session: TableSession, version: int) -> None:
        await self._move(reply, session, version, KEEP)

    @pressed("more")
    async def more(self, reply: Reply, session: TableSession) -> None:
        self.boards[session].pings.note_press(reply.user_id)
        await reply.send_private(await self._more(reply, session))

    @pressed("more_page")
    async def back_to_more(self, reply: Reply, session: TableSession) -> None:
        await reply.update(await self._more(reply, session))

    @pressed("quick_switch")
    async def switch_quick_roll(self, reply: Reply, session: TableSession, on: bool) -> None:
        await self.store.members.switch_quick_roll(reply.user_id, on)
        self.boards.redraw_for(reply.user_id)
        await self.back_to_more(reply, session)

    @pressed("fair")
    async def fair_dice(self, reply: Reply, session: TableSession) -> None:
        await reply.update(fair_dice_view(session.table))

    @pressed("turns")
    async def turns(self, reply: Reply, session: TableSession, page: int) -> None:
        table = session.table
        if not table.match:
            raise Refusal(Reason.UNKNOWN_CONTROL)
        await reply.update(turns_view(table, table.match, self.services.dice, page))

    @pressed("down")
    async def bring_down(self, reply: Reply, session: TableSession) -> None:
        """Post the board again at the foot of the channel."""
        table, board = session.table, self.boards[session]
        if table.match or table.ending:
            seat_in_match(table, reply.user_id)
        elif not table.has_in_play(reply.user_id):
            raise Refusal(Reason.SPECTATOR)
        self.services.command_limit.spend(reply.user_id)
        await board.post(reply)
        board.pings.dismiss(reply.user_id)

    @pressed("give_up")
    async def ask_to_forfeit(self, reply: Reply, session: TableSession) -> None:
        seat_in_match(session.table, reply.user_id)
        await reply.update(forfeit_question(session.table))

    @pressed("forfeit")
    async def ask_to_forfeit_from_board(self, reply: Reply, session: TableSession) -> None:
        """Boards that version 1.1 and earlier posted have the button themselves."""
        try:
            seat_in_match(session.table, reply.user_id)
        except Refusal as refusal:
            await self.boards[session].refuse(reply, refusal)
        else:
            await reply.send_private(forfeit_question(session.table))

    @pressed("stay")
    async def stay(self, reply: Reply, session: TableSession) -> None:
        """Withdraw the question whether to forfeit, and say how things stand by now."""

        def check(table: Table) -> Table:
            seat_in_match(table, reply.user_id)
            return table

        try:
            await self.services.tables.change(session, check)
        except Refusal as refusal:
            await reply.update(refusal_view(refusal))
        else:
            await reply.update(notice(_("You are still in the match.")))

    @pressed("play_on")
    async def play_on(self, reply: Reply) -> None:
        """The same, for a button that names no match."""
        here = (self.services.tables.at(reply.channel_id, who) for who in (reply.user_id, None))
        if session := next((s for s in here if s and s.table.has_in_play(reply.user_id)), None):
            await self.stay(reply, session)
        else:
            await reply.update(notice(_("You are no longer in that match.")))

    @pressed("concede")
    async def forfeit(self, reply: Reply, session: TableSession) -> None:
        tables, referee = self.services.tables, self.services.referee
        await tables.change(session, lambda table: referee.forfeit(table, reply.user_id))
        await reply.update(notice(_("You have forfeited.")))

    async def _more(self, reply: Reply, session: TableSession) -> View:
        quick = await self.store.members.rolling_quickly([reply.user_id])
        return more_view(session.table, reply.user_id, quick=bool(quick))

    async def _move(
        self, reply: Reply, session: TableSession, version: int, choice: Choice
    ) -> None:
        move = self.services.referee.move
        await self.boards[session].press(
            reply, lambda table: move(table, reply.user_id, version, choice)
        )
