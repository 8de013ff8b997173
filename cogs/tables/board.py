"""One table's message: answers its presses, keeps it true, and announces the winner."""

from contextlib import suppress

from bot.i18n import _, speaking
from bot.platform.failures import DISCORD_FAILURES, MISSING_ACCESS, THREAD_CLOSED, error_code
from bot.rules import Reason, Refusal
from bot.tables.modes import Kind
from bot.tables.result_notes import evening_tally, notes_on
from bot.tables.session import Session
from bot.tables.table import Ending, Table
from bot.tables.tables import Action
from cogs.delivery.context import DeliveryContext
from cogs.delivery.live_message import LiveMessage
from cogs.delivery.reply import Interaction, Reply
from cogs.delivery.sender import MessageSender
from cogs.tables.pings import Pings
from cogs.tables.views.board import Circumstances, board_view
from cogs.tables.views.lobby import board_link
from cogs.tables.views.result import announcement
from cogs.ui.components import Drawing, jump_url, notice
from cogs.ui.refusal import refusal_view
from data.errors import StoreError

MAX_REPOSTS = 2  # with no move in between


class Board(LiveMessage):
    """The live message of one table."""

    def __init__(self, context: DeliveryContext, session: Session) -> None:
        table = session.table
        guild_id = None if table.guest or table.mode.private else table.guild_id
        super().__init__(context.services, MessageSender(context, table.channel_id, guild_id))
        self._client = context.client
        self.session = session
        self.pings = Pings(context, session)
        self.began_at_once = False
        self._reposts: list[int] = []  # the version at each

    @property
    def table(self) -> Table:
        return self.session.table

    @property
    def message_id(self) -> int | None:
        return self.table.message_id

    async def press(self, reply: Reply, action: Action) -> None:
        """Apply the action of one of the board's buttons, and answer with the new board."""
        pressed, referee = reply.message_id or 0, self.services.referee
        self.pings.note_press(reply.user_id)
        with self.replying():
            try:
                # The press may be the first we hear of this message, if its posting was cut short.
                await self._change(lambda table: action(referee.show_in(table, pressed)))
            except Refusal as refusal:
                if refusal.reason is not Reason.OUTDATED:
                    await self.refuse(reply, refusal)
                    return
            await self._show(reply)

    async def refuse(self, reply: Reply, refusal: Refusal) -> None:
        """Say why a press is refused, and update the board if that may be what misled them."""
        editable = self.reachable and self.sender.has_channel
        if self.outdated and (not editable or self.sender.obstacle(reply.interaction)):
            await self._show(reply)
        await reply.send_private(refusal_view(refusal))
        if self.outdated and self.message_id:
            await self.catch_up()

    async def post(self, reply: Reply) -> None:
        """Answer with the board as a new message, and take down the old one."""
        self.pings.note_press(reply.user_id)
        with self.replying():
            shown = self.table
            self.before_showing()
            view = (await self.draw(reply.interaction)).view
            try:
                if shown.mode.private:
                    message_id = await reply.send_private(view)
                else:
                    message_id = await reply.send_public(view, _to_ping(shown))
            except DISCORD_FAILURES as error:
                await reply.note_failure(error)
                await self.catch_up()
                return
            if shown.ending:
                return
            sender = self.sender.fresh()
            sender.remember(reply)
            spare = await self._move_to(message_id or 0, shown)
            if self.message_id == message_id:
                self.sender, sender = sender, self.sender
            await self.catch_up()
        if spare:
            await sender.remove(spare)

    async def remind(self) -> None:
        if not self.outdated:
            await self.pings.remind(self.sender)

    async def draw(self, interaction: Interaction | None) -> Drawing:
        services, session, table = self.services, self.session, self.table
        if table.match and session not in services.tables:
            with suppress(Refusal):  # it may have been voided since, or a player forgotten
                table = (await services.tables.find(table.id)).table
        standing, tally, placing = None, {}, None
        with suppress(StoreError, Refusal):
            if table.group_id:
                placing = await services.contests.placing(table)
            elif table.ending:
                standing = await notes_on(services.store, table, services.now())
            elif table.kind is Kind.GROUP_REMATCH:
                tally = await evening_tally(services.store, table)
        with speaking(table.language):
            now = Circumstances(
                hints=services.store.servers[table.guild_id].hints,
                deadline=session.deadline,
                obstacle=self.sender.obstacle(interaction),
                began_at_once=self.began_at_once,
                standing=standing,
                tally=tally,
                moved_to=session.moved_to,
                placing=placing,
            )
            return Drawing(board_view(table, services.dice, now))

    async def repost(self) -> None:
        shown = self.table
        if shown.ending or shown.mode.private:
            return
        self._reposts = [version for version in self._reposts if version == shown.version]
        if len(self._reposts) == MAX_REPOSTS:  # something here deletes whatever we post
            await self._give_up_table(Ending.NO_ACCESS)
            return
        self.services.tables.clock.restart(self.session)
        view = (await self.draw(None)).view
        nonce = f"b{shown.message_id or shown.id}"
        await self._move_to((await self.sender.send(view, _to_ping(shown), nonce)).id, shown)
        self._reposts.append(shown.version)

    def before_showing(self) -> None:
        self.services.tables.clock.resume(self.session)

    def on_stalled(self) -> None:
        self.services.tables.clock.pause(self.session)

    async def on_lost(self, error: Exception) -> None:
        if error_code(error) == MISSING_ACCESS and self._in_unjoined_thread():
            self.reachable = False  # the next press brings a token that reaches it
            self.on_stalled()
            return
        closed = error_code(error) in THREAD_CLOSED
        await self._give_up_table(Ending.THREAD_CLOSED if closed else Ending.NO_ACCESS)

    async def after_edits(self) -> None:
        await self.pings.follow(self.sender, shown=not self.outdated)
        tables = self.services.tables
        if self.table.ending and self.session in tables:
            await self.finish(self._announce, lambda: tables.retire(self.session))

    def _in_unjoined_thread(self) -> bool:
        """Whether the channel is one that the gateway withholds, as it does a private thread."""
        table, guild = self.table, self._client.get_guild(self.table.guild_id)
        if guild is None or table.mode.assigned:  # a tournament must not wait for a press
            return False
        return guild.get_channel_or_thread(table.channel_id) is None

    async def _change(self, action: Action) -> None:
        await self.services.tables.change(self.session, action)

    async def _show(self, reply: Reply) -> None:
        """Answer a press with the board, or on an older message with a link to it."""
        table = self.table
        if (reply.message_id or 0) >= (table.message_id or 0):
            await self.answer(reply)
            return
        url = jump_url(reply.interaction.guild_id, table.channel_id, table.message_id)
        with speaking(table.language):
            await reply.update(notice(_("This board has moved."), buttons=[board_link(url)]))

    async def _give_up_table(self, ending: Ending) -> None:
        await self._change(lambda table: table.call_off(ending))
        self.reachable = False

    async def _announce(self) -> None:
        table = self.table
        if table.ending is Ending.WON and not (table.mode.private or table.mode.computer):
            with speaking(table.language):
                view = announcement(table, self.sender.link_to(table.message_id))
            await self.sender.announce(view, f"w{table.id}")

    async def _move_to(self, message_id: int, shown: Table) -> int | None:
        """Make a new message the board. Return the one left over: the old one, or else this."""
        old = None

        def move(table: Table) -> Table:
            nonlocal old
            old = table.message_id
            return self.services.referee.show_in(table, message_id)

        begins = not (shown.match or shown.invited or shown.mode.host_starts)
        self.began_at_once |= begins
        await self._change(move)
        if begins:
            self.pings.note_ping()
        if self.message_id != message_id:
            return message_id
        self.outdated, self.reachable = looks_different(self.table, shown), True
        return None if old == message_id else old


def looks_different(one: Table, other: Table) -> bool:
    """Whether a change shows on the board. A hint and a move to a new message do not."""
    return one.version != other.version or (
        (one.ending, one.players, one.terms) != (other.ending, other.players, other.terms)
    )


def _to_ping(table: Table) -> list[int]:
    """Who a table's first message pings: those who did not ask for it."""
    if table.message_id:
        return []
    if table.invited or table.mode.host_starts:
        return table.invited
    return [player.id for player in table.players if player.id]
