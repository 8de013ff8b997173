"""Every way to get a table: /ship, a challenge, a rematch, a thread of one's own."""

from typing import Any

import discord
from discord import app_commands

from bot.i18n import N_, _, speaking
from bot.play import seating
from bot.play.modes import Kind
from bot.play.session import Session
from bot.play.table import THE_COMPUTER, Terms
from bot.rules import Format, Reason, Refusal
from bot.services import Services
from bot.solver.computer import Level
from cogs.core import options
from cogs.core.checks import check_channel
from cogs.core.cog import FeatureCog, answered, anywhere, pressed
from cogs.delivery.access import obstacle_to_thread
from cogs.delivery.board import Board
from cogs.delivery.boards import Boards
from cogs.delivery.reply import Reply
from cogs.views.board import board_link
from cogs.views.components import button, clip, jump_url, notice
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
        length: int | None = None,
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
        length: int | None = None,
        house_rule: bool | None = None,
    ) -> None:
        await self._ship(reply, opponent, format, length, house_rule)

    @answered
    async def challenge_from_menu(self, reply: Reply, opponent: discord.User) -> None:
        await self._ship(reply, opponent)

    @pressed("rematch")
    async def rematch(self, reply: Reply, match_id: int) -> None:
        old = (await self.boards.find(match_id)).table
        if old.seat_of(reply.user_id) is None:
            raise Refusal(Reason.SPECTATOR)
        check_channel(reply)
        self.services.command_limit.spend(reply.user_id)
        if old.mode.computer:
            await self._play_computer(reply, old.terms)
            return
        if reply.alone:
            raise Refusal(Reason.COMPUTER_ONLY)
        offer = self.services.tables.at(reply.channel_id)
        if offer and offer.table.kind is Kind.REMATCH and reply.user_id in offer.table.invited:
            # Both pressed Rematch, which is as good as an Accept.
            board, referee = self.boards[offer], self.services.referee
            await self.services.tables.change(
                offer, lambda table: referee.begin(seating.accept(table, reply.player))
            )
            self.services.challenge_limit.forgive(board.table.players[0].id)
            await board.post(reply)
        elif not await self._find_table(reply, old.terms):
            others = [
                p._replace(ready=False) for p in old.players if p.id not in (None, reply.user_id)
            ]
            await (await self._invite(reply, Kind.REMATCH, others, old.terms)).post(reply)

    @pressed("solo")
    async def solo(self, reply: Reply, terms: str) -> None:
        check_channel(reply)
        self.services.command_limit.spend(reply.user_id)
        await self._play_computer(reply, _unpack(terms))

    @pressed("thread")
    async def thread(self, reply: Reply, terms: str, opponent_id: int) -> None:
        if reply.message_id in self._making_threads:  # a double tap
            await reply.defer()
            return
        self._making_threads.add(reply.message_id)
        try:
            await self._open_in_thread(reply, _unpack(terms), opponent_id)
        finally:
            self._making_threads.remove(reply.message_id)

    async def _open_in_thread(self, reply: Reply, terms: Terms, opponent_id: int) -> None:
        check_channel(reply)
        if obstacle := obstacle_to_thread(reply.interaction):
            raise obstacle
        invited = await self._willing([Player(opponent_id, "", False)]) if opponent_id else []
        self.services.challenge_limit.spend(reply.user_id)
        await reply.defer()
        channel = reply.interaction.channel
        assert isinstance(channel, discord.TextChannel)
        with speaking(reply.server_language):
            name = clip("🎲 " + _("{name}'s table").format(name=reply.player.name), 100)
        thread = await self.boards.context.new_thread(channel, name)
        kind = Kind.CHALLENGE if invited else Kind.OPEN
        board = await self._open(reply, kind, invited, terms, thread.id)
        await board.catch_up()  # for the link
        url = jump_url(reply.guild_id, thread.id, board.message_id)
        await reply.update(notice(_("Your table is ready."), buttons=[board_link(url)]))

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

        if mine := self._seated_at(reply, people=not computer, computer=computer or not opponent):
            await self.boards[mine].post(reply)
            return
        check_channel(reply)
        if computer:
            await (await self._open(reply, Kind.COMPUTER, [THE_COMPUTER], terms)).post(reply)
        elif await self._find_table(reply, terms, opponent.id if opponent else 0):
            return
        elif opponent:
            invited = [reply.seated(opponent, ready=False)]
            await (await self._invite(reply, Kind.CHALLENGE, invited, terms)).post(reply)
        else:
            await (await self._open(reply, Kind.OPEN, [], terms)).post(reply)

    def _seated_at(self, reply: Reply, *, people: bool, computer: bool) -> Session | None:
        shared = self.services.tables.at(reply.channel_id)
        if people and shared and shared.table.has_in_play(reply.user_id):
            return shared
        return self.services.tables.at(reply.channel_id, reply.user_id) if computer else None

    async def _find_table(self, reply: Reply, terms: Terms, opponent_id: int = 0) -> bool:
        """If the channel has a table, bring it down for its players and point others to it."""
        session = self.services.tables.at(reply.channel_id)
        if session is None:
            return False
        board, table = self.boards[session], session.table
        # Where the bot is no member, a board that is behind can only be redrawn as an answer.
        if table.has_in_play(reply.user_id) or (board.outdated and not board.sender.has_channel):
            await board.post(reply)
            return True
        board.refresh()  # which posts it again if it was deleted
        threads = not obstacle_to_thread(reply.interaction)
        buttons = [
            board_link(jump_url(reply.interaction.guild_id, table.channel_id, table.message_id)),
            button(_("Open my own in a thread"), "thread", _pack(terms), opponent_id)
            if threads
            else None,
            button(_("Play the computer"), "solo", _pack(terms)),
        ]
        await reply.send_private(notice(_("This channel already has a table."), buttons=buttons))
        return True

    async def _play_computer(self, reply: Reply, terms: Terms) -> None:
        if own := self.services.tables.at(reply.channel_id, reply.user_id):
            await self.boards[own].post(reply)
            return
        board = await self._open(reply, Kind.COMPUTER, [THE_COMPUTER], terms)
        await board.post(reply)
        await self.services.tables.change(board.session, self.services.referee.begin)

    async def _invite(self, reply: Reply, kind: Kind, invited: list[Player], terms: Terms) -> Board:
        willing = await self._willing(invited)
        self.services.challenge_limit.spend(reply.user_id)
        return await self._open(reply, kind, willing, terms)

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


def _pack(terms: Terms) -> str:
    return f"{terms.format or ''},{terms.length or ''},{terms.house_rule:d},{terms.level}"


def _unpack(packed: str) -> Terms:
    format, length, house_rule, level = packed.split(",")
    return Terms(
        Format(format) if format else None,
        int(length) if length else None,
        house_rule == "1",
        Level(level),
    )
