"""The buttons on a table that has not begun: taking a seat, setting the terms and starting."""

from typing import Any

from bot.rules import Format, Reason, Refusal
from bot.services import Services
from bot.solver.computer import Level
from bot.tables import seating
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tables.tables import Action
from bot.tables.time_limits import wait_for_host
from cogs.core.cog import FeatureCog, Number, pressed
from cogs.core.options import FormatChoice
from cogs.delivery.reply import Reply
from cogs.tables.boards import Boards
from cogs.tables.opener import TableOpener
from cogs.tables.views.terms import USUAL, settings_view


class LobbyCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards, opener: TableOpener) -> None:
        super().__init__(services)
        self.boards = boards
        self._opener = opener

    @pressed("join")
    async def join(self, reply: Reply, session: TableSession) -> None:
        await self._press(reply, session, lambda table: self._opener.seat(table, reply.player))

    @pressed("accept")
    async def accept(self, reply: Reply, session: TableSession) -> None:
        if not await self._opener.move_if_taken(reply, session):
            await self._begin(reply, session, lambda table: seating.accept(table, reply.player))

    @pressed("leave")
    async def leave(self, reply: Reply, session: TableSession) -> None:
        await self._press(reply, session, lambda table: seating.leave(table, reply.user_id))

    @pressed("decline")
    async def decline(self, reply: Reply, session: TableSession) -> None:
        await self._press(reply, session, lambda table: seating.decline(table, reply.user_id))

    @pressed("withdraw")
    async def withdraw(self, reply: Reply, session: TableSession) -> None:
        await self._press(reply, session, lambda table: seating.withdraw(table, reply.user_id))

    @pressed("start")
    async def start(self, reply: Reply, session: TableSession) -> None:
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
    async def computer(self, reply: Reply, session: TableSession) -> None:
        await self._begin(reply, session, lambda table: seating.seat_computer(table, reply.user_id))

    @pressed("settings")
    async def settings(self, reply: Reply, session: TableSession) -> None:
        seating.check_host(session.table, reply.user_id)
        await reply.send_private(settings_view(session.table))

    @pressed("format")
    async def format(self, reply: Reply, session: TableSession, *, chosen: FormatChoice) -> None:
        format = None if chosen == USUAL else Format(chosen)
        await self._set(reply, session, format=format, length=None)

    @pressed("length")
    async def length(self, reply: Reply, session: TableSession, *, chosen: Number) -> None:
        await self._set(reply, session, length=chosen)

    @pressed("level")
    async def level(self, reply: Reply, session: TableSession, *, chosen: Level) -> None:
        await self._set(reply, session, level=chosen)

    @pressed("house_rule")
    async def house_rule(self, reply: Reply, session: TableSession, on: bool) -> None:
        await self._set(reply, session, house_rule=on)

    async def _press(self, reply: Reply, session: TableSession, action: Action) -> None:
        await self.boards[session].press(reply, action)

    async def _begin(self, reply: Reply, session: TableSession, seat: Action) -> None:
        await self._press(reply, session, lambda table: self._opener.begin(seat(table)))

    async def _set(self, reply: Reply, session: TableSession, **changes: Any) -> None:
        def set_terms(table: Table) -> Table:
            return seating.set_terms(table, reply.user_id, table.terms._replace(**changes))

        if reply.on_private_message and reply.message_id != session.table.message_id:
            self.boards[session].pings.note_press(reply.user_id)
            await self.services.tables.change(session, set_terms)
            await reply.update(settings_view(session.table))
        else:  # boards that version 1.1 and earlier posted have the menus themselves
            await self._press(reply, session, set_terms)
