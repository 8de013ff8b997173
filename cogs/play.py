"""The buttons on a board: taking a seat, setting the terms, moving and forfeiting."""

from typing import Any

from bot.i18n import _
from bot.play import seating
from bot.play.referee import seat_in_match
from bot.play.table import Table
from bot.play.tables import Action
from bot.rules import KEEP, REROLL, Choice, Format, Refusal
from bot.services import Services
from bot.solver.computer import Level
from cogs.core.cog import FeatureCog, pressed
from cogs.delivery.boards import Boards
from cogs.delivery.reply import Reply
from cogs.views.components import DANGER, button, notice
from cogs.views.lobby import USUAL


class PlayCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards) -> None:
        super().__init__(services)
        self.boards = boards

    @pressed("join")
    async def join(self, reply: Reply, match_id: int) -> None:
        await self._press(reply, match_id, lambda table: seating.join(table, reply.player))

    @pressed("leave")
    async def leave(self, reply: Reply, match_id: int) -> None:
        await self._press(reply, match_id, lambda table: seating.leave(table, reply.user_id))

    @pressed("withdraw")
    async def withdraw(self, reply: Reply, match_id: int) -> None:
        await self._press(reply, match_id, lambda table: seating.withdraw(table, reply.user_id))

    @pressed("start")
    async def start(self, reply: Reply, match_id: int) -> None:
        await self._begin(reply, match_id, lambda table: seating.close_seats(table, reply.user_id))

    @pressed("computer")
    async def computer(self, reply: Reply, match_id: int) -> None:
        await self._begin(
            reply, match_id, lambda table: seating.seat_computer(table, reply.user_id)
        )

    @pressed("accept")
    async def accept(self, reply: Reply, match_id: int) -> None:
        await self._begin(reply, match_id, lambda table: seating.accept(table, reply.player))

    @pressed("decline")
    async def decline(self, reply: Reply, match_id: int) -> None:
        await self._begin(reply, match_id, lambda table: seating.decline(table, reply.user_id))

    @pressed("format")
    async def format(self, reply: Reply, match_id: int) -> None:
        (chosen,) = reply.values
        format = None if chosen == USUAL else Format(chosen)
        await self._set(reply, match_id, format=format, length=None)

    @pressed("length")
    async def length(self, reply: Reply, match_id: int) -> None:
        await self._set(reply, match_id, length=int(reply.values[0]))

    @pressed("level")
    async def level(self, reply: Reply, match_id: int) -> None:
        await self._set(reply, match_id, level=Level(reply.values[0]))

    @pressed("house_rule")
    async def house_rule(self, reply: Reply, match_id: int, on: int) -> None:
        await self._set(reply, match_id, house_rule=bool(on))

    @pressed("roll")
    @pressed("reroll")
    async def roll(self, reply: Reply, match_id: int, version: int) -> None:
        await self._move(reply, match_id, version, REROLL)

    @pressed("hold")
    async def hold(self, reply: Reply, match_id: int, version: int, face: int) -> None:
        await self._move(reply, match_id, version, Choice(True, face))

    @pressed("keep")
    async def keep(self, reply: Reply, match_id: int, version: int) -> None:
        await self._move(reply, match_id, version, KEEP)

    @pressed("forfeit")
    async def ask_to_forfeit(self, reply: Reply, match_id: int) -> None:
        board = await self.boards.find(match_id)
        try:
            seat_in_match(board.table, reply.user_id)
        except Refusal as refusal:
            await board.refuse(reply, refusal)
            return
        # The safe answer comes first, where a second tap would land.
        answers = [
            button(_("Play on"), "play_on"),
            button(_("Yes, forfeit"), "concede", match_id, style=DANGER),
        ]
        await reply.send_private(
            notice(_("Forfeit this match? You cannot take it back."), buttons=answers)
        )

    @pressed("play_on")
    async def play_on(self, reply: Reply) -> None:
        await reply.update(notice(_("You are still in the match.")))

    @pressed("concede")
    async def forfeit(self, reply: Reply, match_id: int) -> None:
        tables, referee = self.services.tables, self.services.referee
        session = await tables.find(match_id)
        await tables.change(session, lambda table: referee.forfeit(table, reply.user_id))
        await reply.update(notice(_("You have forfeited.")))

    async def _press(self, reply: Reply, match_id: int, action: Action) -> None:
        await (await self.boards.find(match_id)).press(reply, action)

    async def _begin(self, reply: Reply, match_id: int, seat: Action) -> None:
        def begin(table: Table) -> Table:
            table = self.services.referee.begin(seat(table))
            if table.match and table.players[1].id:  # an invitation that was taken up is no spam
                self.services.challenge_limit.forgive(table.players[0].id)
            return table

        await self._press(reply, match_id, begin)

    async def _set(self, reply: Reply, match_id: int, **changes: Any) -> None:
        await self._press(
            reply,
            match_id,
            lambda table: seating.set_terms(table, reply.user_id, table.terms._replace(**changes)),
        )

    async def _move(self, reply: Reply, match_id: int, version: int, choice: Choice) -> None:
        move = self.services.referee.move
        await self._press(
            reply, match_id, lambda table: move(table, reply.user_id, version, choice)
        )
