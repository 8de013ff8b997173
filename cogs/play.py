"""The buttons on a board: taking a seat, setting the terms, moving and forfeiting."""

from typing import Annotated, Any

from pydantic import Field

from bot.i18n import _
from bot.play import seating
from bot.play.referee import seat_in_match
from bot.play.session import Session
from bot.play.table import Table
from bot.play.tables import Action
from bot.play.timeouts import wait_for_host
from bot.rules import KEEP, REROLL, Choice, Reason, Refusal
from bot.services import Services
from bot.solver.computer import Level
from cogs.core.cog import FeatureCog, Number, pressed
from cogs.core.options import FormatChoice
from cogs.delivery.boards import Boards
from cogs.delivery.reply import Reply
from cogs.views.components import DANGER, button, notice
from cogs.views.lobby import USUAL
from cogs.views.refusal import refusal_view

Face = Annotated[int, Field(ge=1, le=6)]


class PlayCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards) -> None:
        super().__init__(services)
        self.boards = boards

    @pressed("join")
    async def join(self, reply: Reply, session: Session) -> None:
        await self._press(reply, session, lambda table: seating.join(table, reply.player))

    @pressed("leave")
    async def leave(self, reply: Reply, session: Session) -> None:
        await self._press(reply, session, lambda table: seating.leave(table, reply.user_id))

    @pressed("withdraw")
    async def withdraw(self, reply: Reply, session: Session) -> None:
        await self._begin(reply, session, lambda table: seating.withdraw(table, reply.user_id))

    @pressed("start")
    async def start(self, reply: Reply, session: Session) -> None:
        def close_seats(table: Table) -> Table:
            for_host = reply.is_admin and not table.mode.computer
            if not (for_host or table.match or table.ending) and seating.has_accepted(
                table, reply.user_id
            ):
                if when := wait_for_host(session.changed_at, self.services.now()):
                    raise Refusal(Reason.WAIT_FOR_HOST, host=table.players[0].id, when=when)
                for_host = True
            return seating.close_seats(table, reply.user_id, for_host=for_host)

        await self._begin(reply, session, close_seats)

    @pressed("computer")
    async def computer(self, reply: Reply, session: Session) -> None:
        await self._begin(reply, session, lambda table: seating.seat_computer(table, reply.user_id))

    @pressed("accept")
    async def accept(self, reply: Reply, session: Session) -> None:
        await self._begin(reply, session, lambda table: seating.accept(table, reply.player))

    @pressed("decline")
    async def decline(self, reply: Reply, session: Session) -> None:
        await self._begin(reply, session, lambda table: seating.decline(table, reply.user_id))

    @pressed("format")
    async def format(self, reply: Reply, session: Session, *, chosen: FormatChoice) -> None:
        await self._set(reply, session, format=None if chosen == USUAL else chosen, length=None)

    @pressed("length")
    async def length(self, reply: Reply, session: Session, *, chosen: Number) -> None:
        await self._set(reply, session, length=chosen)

    @pressed("level")
    async def level(self, reply: Reply, session: Session, *, chosen: Level) -> None:
        await self._set(reply, session, level=chosen)

    @pressed("house_rule")
    async def house_rule(self, reply: Reply, session: Session, on: bool) -> None:
        await self._set(reply, session, house_rule=on)

    @pressed("roll")
    @pressed("reroll")
    async def roll(self, reply: Reply, session: Session, version: int) -> None:
        """Throw every die that is not set aside, which is the same move for both buttons."""
        await self._move(reply, session, version, REROLL)

    @pressed("hold")
    async def hold(self, reply: Reply, session: Session, version: int, face: Face) -> None:
        await self._move(reply, session, version, Choice(True, face))

    @pressed("keep")
    async def keep(self, reply: Reply, session: Session, version: int) -> None:
        await self._move(reply, session, version, KEEP)

    @pressed("forfeit")
    async def ask_to_forfeit(self, reply: Reply, session: Session) -> None:
        board = self.boards[session]
        try:
            seat_in_match(board.table, reply.user_id)
        except Refusal as refusal:
            await board.refuse(reply, refusal)
            return
        # The safe answer comes first, where a second tap would land.
        answers = [
            button(_("Play on"), "stay", session.table.id),
            button(_("Yes, forfeit"), "concede", session.table.id, style=DANGER),
        ]
        await reply.send_private(
            notice(_("Forfeit this match? You cannot take it back."), buttons=answers)
        )

    @pressed("stay")
    async def stay(self, reply: Reply, session: Session) -> None:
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
    async def forfeit(self, reply: Reply, session: Session) -> None:
        tables, referee = self.services.tables, self.services.referee
        await tables.change(session, lambda table: referee.forfeit(table, reply.user_id))
        await reply.update(notice(_("You have forfeited.")))

    async def _press(self, reply: Reply, session: Session, action: Action) -> None:
        await self.boards[session].press(reply, action)

    async def _begin(self, reply: Reply, session: Session, seat: Action) -> None:
        def begin(table: Table) -> Table:
            table = self.services.referee.begin(seat(table))
            if table.match and table.players[1].id:  # an invitation that was taken up is no spam
                self.services.challenge_limit.forgive(table.players[0].id)
            return table

        await self._press(reply, session, begin)

    async def _set(self, reply: Reply, session: Session, **changes: Any) -> None:
        await self._press(
            reply,
            session,
            lambda table: seating.set_terms(table, reply.user_id, table.terms._replace(**changes)),
        )

    async def _move(self, reply: Reply, session: Session, version: int, choice: Choice) -> None:
        move = self.services.referee.move
        await self._press(reply, session, lambda table: move(table, reply.user_id, version, choice))
