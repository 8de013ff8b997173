"""Finds a spot for a new table: the channel, a thread, or a member's own spot."""

from collections.abc import Iterator
from contextlib import contextmanager

import discord

from bot.i18n import _, speaking
from bot.rules import Reason, Refusal
from bot.tables import seating
from bot.tables.modes import MODES, Kind
from bot.tables.session import TableSession
from bot.tables.table import THE_COMPUTER, Table, Terms
from cogs.delivery.access import obstacle_to_thread
from cogs.delivery.reply import Reply
from cogs.tables.board import Board
from cogs.tables.boards import Boards
from cogs.tables.views.closed import NO_RESULT
from cogs.tables.views.lobby import board_link, channel_taken
from cogs.ui.components import View, jump_url, notice
from data.records import Player


class TableOpener:
    """Opens the tables that members ask for, and deals with a channel that is taken."""

    def __init__(self, boards: Boards) -> None:
        self._boards = boards
        self._services = boards.context.services
        self._tables = self._services.tables
        self._making_threads: set[int | None] = set()  # by the message pressed, or the offer

    async def ask_for(
        self,
        reply: Reply,
        kind: Kind,
        invited: list[Player],
        terms: Terms,
        rematch_of: int | None = None,
    ) -> None:
        """Open a table in the channel, or say why not."""
        if terms.slow:
            await self._ask_slowly(reply, kind, invited, terms)
            return
        # Nothing is awaited between this look and the opening, so two who ask at once meet here.
        lineup = {reply.user_id, *(player.id for player in invited)}
        obstacle = self._tables.at(reply.channel_id)
        for session in self._tables.in_channel(reply.channel_id):
            table = session.table
            same_kind = table.kind in (kind, MODES[kind].played_as)
            if same_kind and {p.id for p in table.players} == lineup and _has_terms(table, terms):
                # If both pressed Rematch, that is as good as an Accept.
                await (self.take_up if rematch_of else self._show_again)(reply, session)
                return
            if MODES[kind].offer and table.is_offer and table.players[0].id == reply.user_id:
                obstacle = session  # one unanswered offer each keeps a channel from filling up
        if obstacle:
            await self._say_taken(reply, self._boards[obstacle], invited, terms)
            return
        if invited:
            self._services.challenge_limit.spend(reply.user_id)
        board = await self._open(reply, kind, (reply.player, *invited), terms)
        board.session.rematch_of = rematch_of
        await board.post(reply)

    async def take_up(self, reply: Reply, offer: TableSession) -> None:
        """Take a seat from somewhere other than the board, and bring the board down."""

        def sit(table: Table) -> Table:
            seated = table.has_in_play(reply.user_id) and reply.user_id not in table.invited
            return table if seated else self.seat(table, reply.player)

        if not await self.move_if_taken(reply, offer):
            self._boards[offer].pings.note_press(reply.user_id)
            await self._tables.change(offer, sit)
            await self._show_again(reply, offer)

    def seat(self, table: Table, player: Player) -> Table:
        """Seat a player. The match begins if nobody else is waited for."""
        after = seating.join(table, player)
        return (
            after
            if table.mode.host_starts and player.id not in table.invited
            else self.begin(after)
        )

    def begin(self, table: Table) -> Table:
        table = self._services.referee.begin(table)
        if table.match and table.players[1].id:  # an invitation that was taken up is no spam
            self._services.challenge_limit.forgive(table.players[0].id)
        return table

    async def move_if_taken(self, reply: Reply, offer: TableSession) -> bool:
        """Accept an offer in a new thread if the channel is taken by now, and return whether so."""
        table = offer.table
        awaited = table.is_offer and not table.ending and reply.user_id in table.invited
        if table.terms.slow or not (awaited and self._tables.at(table.channel_id)):
            return False
        if obstacle_to_thread(reply.interaction):
            raise Refusal(Reason.CHANNEL_TAKEN)
        with self._first_tap(table.id) as first:
            if not first:
                await reply.defer()
                return True
            moved = await self._tables.move(
                offer,
                lambda table: seating.accept(table, reply.player),
                await self._new_thread(reply),
            )
            self._services.challenge_limit.forgive(table.players[0].id)
            await reply.send_private(await _link_to(self._boards[moved]))
        return True

    async def open_in_thread(self, reply: Reply, terms: Terms, opponent_id: int) -> None:
        with self._first_tap(reply.message_id) as first:
            if not first:
                await reply.defer()
                return
            if obstacle := obstacle_to_thread(reply.interaction):
                raise obstacle
            invited = (
                await self.willing(reply, [Player(opponent_id, "", False)]) if opponent_id else []
            )
            thread_id = await self._new_thread(reply)
            kind = Kind.CHALLENGE if invited else Kind.OPEN
            board = await self._open(reply, kind, (reply.player, *invited), terms, thread_id)
            await reply.update(await _link_to(board))

    async def computer_table(self, reply: Reply, terms: Terms) -> Board:
        """A new table against the computer, or the member's own if it has these terms."""
        own = self._tables.at(reply.channel_id, reply.user_id)
        if own and _has_terms(own.table, terms):
            return self._boards[own]
        return await self._open(
            reply, Kind.COMPUTER, (reply.player, THE_COMPUTER), terms._replace(slow=False)
        )

    async def play_computer(self, reply: Reply, terms: Terms) -> None:
        board = await self.computer_table(reply, terms)
        board.began_at_once |= not board.message_id
        await board.post(reply)
        await self._tables.change(board.session, self._services.referee.begin)

    async def willing(self, reply: Reply, invited: list[Player]) -> list[Player]:
        """Those who take challenges. Refused if there are none, in words that tell of no bar."""
        store, ids = self._services.store, [player.id or 0 for player in invited]
        refusing = await store.members.refusing(ids)
        refusing += [id for id in ids if id in store.bars[reply.guild_id]]
        if willing := [player for player in invited if player.id not in refusing]:
            return willing
        if refusing:
            raise Refusal(Reason.REFUSES_CHALLENGES, member=refusing[0])
        raise Refusal(Reason.NO_REMATCH)

    async def _ask_slowly(
        self, reply: Reply, kind: Kind, invited: list[Player], terms: Terms
    ) -> None:
        """A slow table needs no spot. If both ask for the same, that is as good as an Accept."""
        rivals = [player.id for player in invited]
        for table in await self._tables.waiting_for(reply.guild_id, reply.user_id):
            asked_first = [table.players[0].id] == rivals and reply.user_id in table.invited
            if asked_first and table.channel_id == reply.channel_id and _has_terms(table, terms):
                await self.take_up(reply, await self._tables.find(table.id))
                return
        self._services.challenge_limit.spend(reply.user_id)
        await (await self._open(reply, kind, (reply.player, *invited), terms)).post(reply)

    async def _show_again(self, reply: Reply, session: TableSession) -> None:
        """Bring a board down. Its host's second tap would delete its ping, so that gets a link."""
        board, table = self._boards[session], session.table
        if reply.message_id and table.invited and table.players[0].id == reply.user_id:
            board.look_for()
            url = jump_url(reply.interaction.guild_id, table.channel_id, table.message_id)
            await reply.send_private(notice(_("Your table is ready."), buttons=[board_link(url)]))
        else:
            await board.post(reply)

    async def _say_taken(
        self, reply: Reply, board: Board, invited: list[Player], terms: Terms
    ) -> None:
        if board.outdated and not board.sender.has_channel:  # only an answer can redraw it
            await board.post(reply)
        else:
            board.look_for()
        table = board.table
        url = jump_url(reply.interaction.guild_id, table.channel_id, table.message_id)
        # A thread's button has room for one opponent.
        threads = len(invited) < 2 and not obstacle_to_thread(reply.interaction)
        opponent_id = (invited[0].id or 0) if invited else 0
        seated = table.has_in_play(reply.user_id)
        await reply.send_private(
            channel_taken(url, terms, opponent_id, seated=seated, threads=threads)
        )

    @contextmanager
    def _first_tap(self, key: int | None) -> Iterator[bool]:
        """Give False to a second tap that comes while the first is still making its thread."""
        first = key not in self._making_threads
        self._making_threads.add(key)
        try:
            yield first
        finally:
            if first:
                self._making_threads.remove(key)

    async def _new_thread(self, reply: Reply) -> int:
        self._services.challenge_limit.spend(reply.user_id)
        await reply.defer()
        channel = reply.interaction.channel
        assert isinstance(channel, discord.TextChannel)
        with speaking(reply.server_language):
            # With no member's name, which would outlast their being forgotten.
            name = "🎲 " + _("Ship, Captain, Crew")
        return (await self._boards.context.new_thread(channel, name)).id

    async def _open(
        self,
        reply: Reply,
        kind: Kind,
        players: tuple[Player, ...],
        terms: Terms,
        channel_id: int = 0,
    ) -> Board:
        return await self._boards.open(
            kind=kind,
            guild_id=reply.guild_id,
            channel_id=channel_id or reply.channel_id,
            language=reply.server_language,
            players=players,
            terms=terms,
        )


async def _link_to(board: Board) -> View:
    """Wait for a board that posts itself, and point to it."""
    await board.catch_up()
    ending = board.table.ending
    said = _(NO_RESULT[ending]) if ending else _("Your table is ready.")
    return notice(said, buttons=[board_link(board.sender.link_to(board.message_id))])


def _has_terms(table: Table, terms: Terms) -> bool:
    asked = table._replace(terms=terms, match=None)
    level_matters = table.mode.computer or (table.kind is Kind.OPEN and not table.match)
    return asked.rules == table.rules and (terms.level is table.terms.level or not level_matters)
