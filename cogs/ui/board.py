"""Keeps one table's message true to the table, whatever Discord does."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from bot.client import ShipBot
from bot.failures import DISCORD_FAILURES, THREAD_CLOSED, error_code
from bot.i18n import _, speaking
from bot.play.session import Session
from bot.play.table import Ending, Kind, Table
from bot.play.tables import Action
from bot.refusals import explain
from bot.rules import Reason, Refusal
from cogs.ui import words
from cogs.ui.board_view import board_view
from cogs.ui.courier import Courier, NoRoute, Posted
from cogs.ui.kit import Item, jump_url, link, notice, timestamp
from cogs.ui.live_message import Drawing, LiveMessage
from cogs.ui.pacer import Pacer
from cogs.ui.reply import Interaction, Reply, note_failure
from cogs.ui.result_view import Afterword, afterword, announcement
from data.errors import StoreError

MAX_REPOSTS = 2  # with no move in between


class Board(LiveMessage):
    def __init__(
        self, bot: ShipBot, pacer: Pacer, session: Session, on_retired: Callable[[Table], None]
    ) -> None:
        table = session.table
        has_channel = not table.guest and table.kind is not Kind.VOYAGE
        super().__init__(bot, Courier(bot, pacer, table.channel_id, has_channel=has_channel))
        self.session = session
        self._on_retired = on_retired
        self._reminder: Posted | int | None = session.reminder_id
        self._reminded_at = table.version
        self._reposts: list[int] = []  # the version at each

    @property
    def table(self) -> Table:
        return self.session.table

    @property
    def message_id(self) -> int | None:
        return self.table.message_id

    async def change(self, action: Action) -> None:
        await self.bot.tables.change(self.session, action)

    async def press(self, reply: Reply, action: Action) -> None:
        """Act on a press of one of the board's buttons, and answer it."""
        pressed, referee = reply.message_id or 0, self.bot.referee
        try:
            # The press may be the first we hear of this message, if its posting was cut short.
            await self.change(lambda table: action(referee.show_in(table, pressed)))
        except Refusal as refusal:
            if refusal.reason is not Reason.OUTDATED:
                await self.refuse(reply, refusal)
                return
        await self.show(reply)

    async def show(self, reply: Reply) -> None:
        table = self.table
        if (reply.message_id or 0) >= (table.message_id or 0):
            await self.answer(reply)
            return
        url = jump_url(reply.interaction.guild_id, table.channel_id, table.message_id)
        try:
            with speaking(table.language):
                await reply.update(notice(_("This board has moved."), buttons=[board_link(url)]))
        finally:
            await self.redraw()

    async def refuse(self, reply: Reply, refusal: Refusal) -> None:
        """Say why, and bring the board up to date if it may be what misled them."""
        if self.behind and (
            not self.courier.has_channel or self.courier.lacking(reply.interaction)
        ):
            await self.show(reply)
        await reply.tell(explain(refusal))
        if self.behind and self.message_id:
            await self.catch_up()

    async def post(self, reply: Reply) -> None:
        """Answer with the board as a new message, and take down the old one."""
        before = self.table
        view = (await self.draw(reply.interaction)).view
        try:
            if before.kind is Kind.VOYAGE:
                message_id = await reply.tell(view)
            else:
                message_id = await reply.post(view, _to_ping(before))
        except DISCORD_FAILURES as error:
            note_failure(self.bot, error)
            await self.catch_up()
            return
        if before.ending:
            return
        courier = self.courier.fresh()
        courier.remember(reply)
        spare = await self._move_to(message_id or 0, before)
        if self.message_id == message_id:
            self.courier, courier = courier, self.courier
        await self.catch_up()
        if spare:
            await courier.remove(spare)

    async def call_off(self, ending: Ending, *, reachable: bool = True) -> None:
        await self.change(lambda table: table.call_off(ending))
        await (self.redraw() if reachable else self.settled())

    async def remind(self) -> None:
        table, deadline = self.table, self.session.deadline
        if self._reminder or self.behind or table.ending or not table.match or not deadline:
            return
        if table.guest and table.kind is Kind.COMPUTER:  # it could be an unasked DM
            return
        mover = table.players[table.match.mover]
        with speaking(table.language), suppress(NoRoute, *DISCORD_FAILURES):
            call = _("{player}, it is your turn. Time runs out {when}.")
            url = jump_url(table.guild_id, table.channel_id, table.message_id)
            view = notice(
                "⏰ " + call.format(player=words.mention(mover), when=timestamp(deadline)),
                buttons=[] if table.guest else [board_link(url)],
            )
            reminder = await self.courier.send(view, [mover.id or 0])
            self._reminder, self._reminded_at = reminder, table.version
            await self.bot.store.matches.note_reminder(table.id, reminder.id)
            await self._clear_reminder()

    async def run_out(self, timer: asyncio.TimerHandle | None) -> None:
        """A move, or any doubt that the board can be seen, replaces `timer` and saves the turn."""
        session, referee = self.session, self.bot.referee
        stopped = session.deadline is None

        def time_out(table: Table) -> Table:
            if session.timer is not timer:
                return table
            return table.call_off(Ending.EXPIRED) if stopped else referee.time_out(table)

        if self.table.match and not stopped:
            if not self.bot.hears(self.table.guild_id, since=session.wound_at):
                self.bot.tables.clock.wind(session)
            await self.redraw()  # nothing else tells of a deleted board
        before = self.table
        try:
            await self.change(time_out)
        except StoreError as error:
            note_failure(self.bot, error)
            self.bot.tables.clock.wind(session)
        if self.table is not before:
            await self.redraw()

    async def draw(self, interaction: Interaction | None) -> Drawing:
        session, after = self.session, Afterword()
        if self.table.match and session not in self.bot.tables:
            with suppress(Refusal):  # it may have been voided since, or a player forgotten
                session.table = (await self.bot.tables.find(self.table.id)).table
        with speaking(self.table.language):
            if self.table.ending:
                with suppress(StoreError):
                    after = await afterword(self.bot.store, self.table)
            elif session.deadline is None and (interaction or self.courier.can_reach()):
                self.bot.tables.clock.wind(session)
            table, lacking = self.table, self.courier.lacking(interaction)
            server = self.bot.store.servers[table.guild_id]
            return Drawing(
                board_view(table, server, self.bot.dice, session.deadline, lacking, after)
            )

    async def repost(self) -> None:
        before = self.table
        if before.ending or before.kind is Kind.VOYAGE:
            return
        self._reposts = [version for version in self._reposts if version == before.version]
        if len(self._reposts) == MAX_REPOSTS:  # something here deletes whatever we post
            await self.change(lambda table: table.call_off(Ending.NO_ACCESS))
            return
        self.bot.tables.clock.wind(self.session)
        view = (await self.draw(None)).view
        nonce = f"b{before.message_id or before.id}"
        await self._move_to((await self.courier.send(view, _to_ping(before), nonce)).id, before)
        self._reposts.append(before.version)

    async def lost(self, error: Exception) -> None:
        ending = Ending.THREAD_CLOSED if error_code(error) in THREAD_CLOSED else Ending.NO_ACCESS
        await self.change(lambda table: table.call_off(ending))

    def stalled(self) -> None:
        self.bot.tables.clock.stop(self.session)

    async def settled(self) -> None:
        await self._clear_reminder()
        if self.table.ending and self.session in self.bot.tables:
            await self.wind_up(self._announce, self._retire)

    async def _announce(self) -> None:
        table = self.table
        if table.ending is Ending.WON and table.kind is not Kind.VOYAGE:
            with speaking(table.language):
                await self.courier.announce(announcement(table), f"w{table.id}")

    async def _retire(self) -> None:
        await self.bot.tables.retire(self.session)
        self._on_retired(self.table)

    async def _move_to(self, message_id: int, shown: Table) -> int | None:
        """Return the message left over: the old one, or this if the table has moved on."""
        old = None

        def move(table: Table) -> Table:
            nonlocal old
            old = table.message_id
            return self.bot.referee.show_in(table, message_id)

        await self.change(move)
        if self.message_id != message_id:
            return message_id
        unmoved = self.table._replace(message_id=shown.message_id, anchor_id=shown.anchor_id)
        self.behind = unmoved != shown
        return None if old == message_id else old

    async def _clear_reminder(self) -> None:
        table, reminder = self.table, self._reminder
        if reminder and (table.ending or table.version != self._reminded_at):
            self._reminder = None
            await self.courier.remove(reminder)
            with suppress(StoreError):
                await self.bot.store.matches.note_reminder(table.id, None)


def board_link(url: str) -> Item:
    return link(_("Go to the table"), url)


def _to_ping(table: Table) -> list[int]:
    """Only a table's first message pings, and only those who did not ask for it."""
    if table.message_id:
        return []
    return [p.id for p in table.players if p.id] if table.kind is Kind.BOUT else table.invited
