"""Every way to get a table: /ship, a challenge, a rematch, a thread of one's own."""

from typing import Any

import discord
from discord import app_commands

from bot.i18n import N_, _, speaking
from bot.play import seating
from bot.play.modes import Kind, Sequel
from bot.play.session import Session
from bot.play.table import THE_COMPUTER, Table, Terms
from bot.rules import Format, Reason, Refusal
from bot.services import Services
from cogs.core import options
from cogs.core.checks import check_channel
from cogs.core.cog import FeatureCog, answered, anywhere, pressed
from cogs.core.options import PackedTerms
from cogs.delivery.access import obstacle_to_thread
from cogs.delivery.board import Board
from cogs.delivery.boards import Boards
from cogs.delivery.reply import Reply
from cogs.views.components import jump_url, notice
from cogs.views.lobby import board_link, channel_taken
from cogs.views.result import NO_RESULT
from data.records import Player

OPPONENT = N_("A member to challenge, or this bot to play the computer")


class InvitationsCog(FeatureCog):
    def __init__(
        self, services: Services, boards: Boards, tree: app_commands.CommandTree[Any]
    ) -> None:
        super().__init__(services)
        self.boards = boards
        self._tree = tree
        self._making_threads: set[int | None] = set()  # by the message pressed
        # The library has no decorator for a context menu inside a cog.
        self._menu = app_commands.ContextMenu(name="Challenge", callback=self.challenge_from_menu)

    async def cog_load(self) -> None:
        self._tree.add_command(anywhere(self._menu))

    async def cog_unload(self) -> None:
        self._tree.remove_command(self._menu.name, type=self._menu.type)

    @app_commands.command(description=N_("Play Ship, Captain, Crew, or bring back your board"))
    @app_commands.describe(
        opponent=OPPONENT,
        format=options.FORMAT,
        length=options.LENGTH,
        level=N_("How well the computer plays"),
        house_rule=options.HOUSE_RULE,
    )
    @app_commands.choices(format=options.FORMATS, level=options.LEVELS)
    @anywhere
    @answered
    async def ship(
        self,
        reply: Reply,
        opponent: discord.User | None = None,
        format: str | None = None,
        length: options.Length | None = None,
        level: str | None = None,
        house_rule: bool | None = None,
    ) -> None:
        await self._ship(reply, opponent, format, length, house_rule, level)

    @app_commands.command(description=N_("Challenge a member to Ship, Captain, Crew"))
    @app_commands.describe(
        opponent=OPPONENT,
        format=options.FORMAT,
        length=options.LENGTH,
        house_rule=options.HOUSE_RULE,
    )
    @app_commands.choices(format=options.FORMATS)
    @anywhere
    @answered
    async def challenge(
        self,
        reply: Reply,
        opponent: discord.User,
        format: str | None = None,
        length: options.Length | None = None,
        house_rule: bool | None = None,
    ) -> None:
        await self._ship(reply, opponent, format, length, house_rule)

    @answered
    async def challenge_from_menu(self, reply: Reply, opponent: discord.User) -> None:
        await self._ship(reply, opponent)

    @pressed("rematch")
    async def rematch(self, reply: Reply, finished: Session) -> None:
        old = finished.table
        if old.seat_of(reply.user_id) is None:
            raise Refusal(Reason.SPECTATOR)
        if not old.ending or old.mode.sequel is not Sequel.REMATCH:
            raise Refusal(Reason.UNKNOWN_CONTROL)
        check_channel(reply)
        self.services.command_limit.spend(reply.user_id)
        if old.mode.computer:
            await self._play_computer(reply, old.terms)
            return
        if reply.alone:
            raise Refusal(Reason.COMPUTER_ONLY)
        offer = self.services.tables.at(reply.channel_id)
        if offer and offer.rematch_of == old.id and offer.table.has_in_play(reply.user_id):
            await self._accept(reply, offer)
            return
        others = [p._replace(ready=False) for p in old.players if p.id not in (None, reply.user_id)]
        await self._ask_for(reply, Kind.REMATCH, await self._willing(others), old.terms, old.id)

    @pressed("solo")
    async def solo(self, reply: Reply, terms: PackedTerms) -> None:
        check_channel(reply)
        self.services.command_limit.spend(reply.user_id)
        await self._play_computer(reply, terms)

    @pressed("thread")
    async def thread(self, reply: Reply, terms: PackedTerms, opponent_id: int) -> None:
        if reply.message_id in self._making_threads:  # a double tap
            await reply.defer()
            return
        self._making_threads.add(reply.message_id)
        try:
            await self._open_in_thread(reply, terms, opponent_id)
        finally:
            self._making_threads.remove(reply.message_id)

    async def _open_in_thread(self, reply: Reply, terms: Terms, opponent_id: int) -> None:
        check_channel(reply)
        if obstacle := obstacle_to_thread(reply.interaction):
            raise obstacle
        if opponent_id == reply.user_id:
            raise Refusal(Reason.CHALLENGE_SELF)
        invited = await self._willing([Player(opponent_id, "", False)]) if opponent_id else []
        self.services.challenge_limit.spend(reply.user_id)
        await reply.defer()
        channel = reply.interaction.channel
        assert isinstance(channel, discord.TextChannel)
        with speaking(reply.server_language):
            name = "🎲 " + _(
                "Ship, Captain, Crew"
            )  # a member's name would outlast their forgetting
        thread = await self.boards.context.new_thread(channel, name)
        kind = Kind.CHALLENGE if invited else Kind.OPEN
        board = await self._open(reply, kind, invited, terms, thread.id)
        await board.catch_up()  # for the link
        url = jump_url(reply.guild_id, thread.id, board.message_id)
        said = _(NO_RESULT[ending]) if (ending := board.table.ending) else _("Your table is ready.")
        await reply.update(notice(said, buttons=[board_link(url)]))

    async def _ship(
        self,
        reply: Reply,
        opponent: discord.User | discord.Member | None,
        format: str | None = None,
        length: int | None = None,
        house_rule: bool | None = None,
        level: str | None = None,
    ) -> None:
        us = reply.interaction.client.user
        computer = bool(opponent and us and opponent.id == us.id)
        if opponent and not computer:
            _check_opponent(reply, opponent)
        computer = computer or reply.alone
        usual = Format.usual(2, computer=computer) if opponent or computer else None
        terms = options.terms_from(reply.server, format, length, house_rule, level, usual)

        # With no options, a member who is playing here is asking for their board.
        any_terms = (format, length, house_rule, level) == (None,) * 4
        if any_terms and (mine := self._seated_at(reply, opponent, computer)):
            await self.boards[mine].post(reply)
            return
        check_channel(reply)
        if computer:
            await (await self._computer_table(reply, terms)).post(reply)
        elif opponent:
            invited = await self._willing([reply.seated(opponent, ready=False)])
            await self._ask_for(reply, Kind.CHALLENGE, invited, terms)
            if level:
                await reply.send_private(_("`level` is for the computer, so I left it out."))
        else:
            await self._ask_for(reply, Kind.OPEN, [], terms)

    def _seated_at(
        self, reply: Reply, opponent: discord.abc.User | None, computer: bool
    ) -> Session | None:
        """The member's table in this channel, if it is against the opponent that they named."""
        shared = None if computer else self.services.tables.at(reply.channel_id)
        wanted = (reply.user_id, *([opponent.id] if opponent else []))
        if shared and all(map(shared.table.has_in_play, wanted)):
            return shared
        if computer or not opponent:
            return self.services.tables.at(reply.channel_id, reply.user_id)
        return None

    async def _ask_for(
        self,
        reply: Reply,
        kind: Kind,
        invited: list[Player],
        terms: Terms,
        rematch_of: int | None = None,
    ) -> None:
        """Open a table in the channel, or say why not."""
        # Nothing is awaited between this look and the opening, so two who ask at once meet here.
        session = self.services.tables.at(reply.channel_id)
        if session is None:
            if invited:
                self.services.challenge_limit.spend(reply.user_id)
            board = await self._open(reply, kind, invited, terms)
            board.session.rematch_of = rematch_of
            await board.post(reply)
            return
        board, table = self.boards[session], session.table
        lineup = {reply.user_id, *(player.id for player in invited)}
        same_players = {player.id for player in table.players} == lineup
        if same_players and _has_terms(table, terms) and table.kind is kind:
            # Both pressed Rematch, which is as good as an Accept.
            await (self._accept(reply, session) if rematch_of else board.post(reply))
        elif board.outdated and not board.sender.has_channel:  # only an answer can redraw it
            await board.post(reply)
            await self._say_taken(reply, session, invited, terms)
        else:
            board.refresh()  # which posts it again if it was deleted
            await self._say_taken(reply, session, invited, terms)

    async def _accept(self, reply: Reply, offer: Session) -> None:
        """Accept for a member who is invited, and bring the board down."""

        def accept(table: Table) -> Table:
            if reply.user_id not in table.invited:
                return table
            self.services.challenge_limit.forgive(table.players[0].id)
            return self.services.referee.begin(seating.accept(table, reply.player))

        await self.services.tables.change(offer, accept)
        await self.boards[offer].post(reply)

    async def _say_taken(
        self, reply: Reply, session: Session, invited: list[Player], terms: Terms
    ) -> None:
        table = session.table
        url = jump_url(reply.interaction.guild_id, table.channel_id, table.message_id)
        # A thread's button has room for one opponent.
        threads = len(invited) < 2 and not obstacle_to_thread(reply.interaction)
        opponent_id = (invited[0].id or 0) if invited else 0
        seated = table.has_in_play(reply.user_id)
        await reply.send_private(
            channel_taken(url, terms, opponent_id, seated=seated, threads=threads)
        )

    async def _computer_table(self, reply: Reply, terms: Terms) -> Board:
        """A new table against the computer, or the member's own if it has these terms."""
        own = self.services.tables.at(reply.channel_id, reply.user_id)
        if own and _has_terms(own.table, terms):
            return self.boards[own]
        return await self._open(reply, Kind.COMPUTER, [THE_COMPUTER], terms)

    async def _play_computer(self, reply: Reply, terms: Terms) -> None:
        board = await self._computer_table(reply, terms)
        await board.post(reply)
        await self.services.tables.change(board.session, self.services.referee.begin)

    async def _willing(self, invited: list[Player]) -> list[Player]:
        refusing = await self.store.members.refusing([player.id or 0 for player in invited])
        if willing := [player for player in invited if player.id not in refusing]:
            return willing
        if refusing:
            raise Refusal(Reason.REFUSES_CHALLENGES, member=refusing[0])
        raise Refusal(Reason.NO_REMATCH)

    async def _open(
        self, reply: Reply, kind: Kind, others: list[Player], terms: Terms, channel_id: int = 0
    ) -> Board:
        return await self.boards.open(
            kind=kind,
            guild_id=reply.guild_id,
            channel_id=channel_id or reply.channel_id,
            language=reply.server_language,
            players=(reply.player, *others),
            terms=terms,
        )


def _has_terms(table: Table, terms: Terms) -> bool:
    asked = table._replace(terms=terms, match=None)
    level_matters = table.mode.computer or (table.mode.open_seats and not table.match)
    return asked.rules == table.rules and (terms.level is table.terms.level or not level_matters)


def _check_opponent(reply: Reply, opponent: discord.User | discord.Member) -> None:
    if opponent.id == reply.user_id:
        raise Refusal(Reason.CHALLENGE_SELF)
    if opponent.bot:
        raise Refusal(Reason.CHALLENGE_BOT)
    if reply.alone:
        raise Refusal(Reason.COMPUTER_ONLY)
    if reply.guest:
        return
    may = opponent.resolved_permissions if isinstance(opponent, discord.Member) else None
    if not isinstance(opponent, discord.Member) or (may and may.value and not may.view_channel):
        raise Refusal(Reason.OPPONENT_CANNOT_SEE, member=opponent.id)
