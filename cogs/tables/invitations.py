"""Every way to get a table: /ship, a challenge, a rematch, a thread of one's own."""

from typing import Any

import discord
from discord import app_commands

from bot.i18n import N_, _
from bot.rules import Format, Reason, Refusal
from bot.services import Services
from bot.tables.modes import Kind
from bot.tables.session import TableSession
from bot.tables.table import Table, Terms
from cogs.core import options
from cogs.core.checks import check_channel
from cogs.core.cog import FeatureCog, answered, anywhere, pressed
from cogs.delivery.reply import Reply
from cogs.tables.boards import Boards
from cogs.tables.opener import TableOpener
from cogs.tables.views.waiting import resume_offer
from cogs.ui.components import View
from data.records import Player
from data.signals import Signal

OPPONENT = N_("A member to challenge, or this bot to play the computer")


class InvitationsCog(FeatureCog):
    def __init__(
        self,
        services: Services,
        boards: Boards,
        opener: TableOpener,
        tree: app_commands.CommandTree[Any],
    ) -> None:
        super().__init__(services)
        self.boards = boards
        # A subscriber may answer a bare /ship with a match that waits for the member elsewhere.
        self.on_play: Signal[[Reply], View | None] = Signal()
        self._tree = tree
        self._opener = opener
        # The library has no decorator for a context menu inside a cog.
        self._menu = app_commands.ContextMenu(name="Challenge", callback=self.challenge_from_menu)

    async def cog_load(self) -> None:
        self._tree.add_command(anywhere(self._menu))

    @app_commands.command(description=N_("Play Ship, Captain, Crew, or bring back your board"))
    @app_commands.describe(
        opponent=OPPONENT,
        format=options.FORMAT,
        length=options.LENGTH,
        level=N_("How well the computer plays"),
        house_rule=options.HOUSE_RULE,
        pace=options.PACE,
    )
    @app_commands.choices(format=options.FORMATS, level=options.LEVELS, pace=options.PACES)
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
        pace: str | None = None,
    ) -> None:
        if (opponent, format, length, house_rule, level, pace) == (None,) * 6:
            await self._play(reply)
        else:
            await self._ship(reply, opponent, format, length, house_rule, level, pace)

    @app_commands.command(description=N_("Challenge a member to Ship, Captain, Crew"))
    @app_commands.describe(
        opponent=OPPONENT,
        format=options.FORMAT,
        length=options.LENGTH,
        house_rule=options.HOUSE_RULE,
        pace=options.PACE,
    )
    @app_commands.choices(format=options.FORMATS, pace=options.PACES)
    @anywhere
    @answered
    async def challenge(
        self,
        reply: Reply,
        opponent: discord.User,
        format: str | None = None,
        length: options.Length | None = None,
        house_rule: bool | None = None,
        pace: str | None = None,
    ) -> None:
        await self._ship(reply, opponent, format, length, house_rule, pace=pace)

    @answered
    async def challenge_from_menu(self, reply: Reply, opponent: discord.User) -> None:
        await self._ship(reply, opponent)

    @pressed("play")
    async def play(self, reply: Reply) -> None:
        self.services.command_limit.spend(reply.user_id)
        await self._play(reply)

    @pressed("play_here")
    async def play_here(self, reply: Reply) -> None:
        self.services.command_limit.spend(reply.user_id)
        await self._ship(reply, None)

    @pressed("rematch")
    async def rematch(self, reply: Reply, finished: TableSession) -> None:
        if finished in self.services.tables:  # its players are then from memory, and not the store
            await self.services.tables.catch_up(finished)
        old = finished.table
        if old.seat_of(reply.user_id) is None:
            raise Refusal(Reason.SPECTATOR)
        if not old.ending or not old.mode.rematch:
            raise Refusal(Reason.UNKNOWN_CONTROL)
        self._check_may_post(reply)
        if old.mode.computer:
            await self._opener.play_computer(reply, old.terms)
            return
        if reply.alone:
            raise Refusal(Reason.COMPUTER_ONLY)
        for offer in self.services.tables.in_channel(reply.channel_id):
            table = offer.table
            seated = table.has_in_play(reply.user_id)
            # A restart forgets which match a group's rematch follows, but not who has a seat.
            if (table.kind is Kind.GROUP_REMATCH and seated and len(old.players) > 2) or (
                offer.rematch_of == old.id and (table.mode.open_seats or seated)
            ):
                await self._opener.take_up(reply, offer)
                return
        others = [p._replace(ready=False) for p in old.players if p.id not in (None, reply.user_id)]
        kind = Kind.GROUP_REMATCH if len(old.players) > 2 else Kind.REMATCH
        invited = await self._opener.willing(reply, others)
        await self._opener.ask_for(reply, kind, invited, old.terms, old.id)

    @pressed("back")
    async def challenge_back(self, reply: Reply, terms: Terms, one: int, other: int) -> None:
        """Renew a challenge that expired. Its table is gone, so the button names its players."""
        if one == other or reply.user_id not in (one, other):
            raise Refusal(Reason.NOT_INVITED)
        self._check_may_post(reply)
        if reply.alone:
            raise Refusal(Reason.COMPUTER_ONLY)
        opponent = Player(one if reply.user_id == other else other, "", False)
        await self._opener.ask_for(
            reply, Kind.CHALLENGE, await self._opener.willing(reply, [opponent]), terms
        )

    @pressed("solo")
    async def solo(self, reply: Reply, terms: Terms) -> None:
        self._check_may_post(reply)
        await self._opener.play_computer(reply, terms)

    @pressed("thread")
    async def thread(self, reply: Reply, terms: Terms, opponent_id: int) -> None:
        check_channel(reply)
        if opponent_id == reply.user_id:
            raise Refusal(Reason.CHALLENGE_SELF)
        await self._opener.open_in_thread(reply, terms, opponent_id)

    def _check_may_post(self, reply: Reply) -> None:
        check_channel(reply)
        self.services.command_limit.spend(reply.user_id)

    async def _play(self, reply: Reply) -> None:
        """Answer a member who asked for nothing in particular."""
        if waiting := next(filter(None, self.on_play(reply)), None):
            await reply.send_private(waiting)
        else:
            await self._ship(reply, None)

    async def _ship(
        self,
        reply: Reply,
        opponent: discord.User | discord.Member | None,
        format: str | None = None,
        length: int | None = None,
        house_rule: bool | None = None,
        level: str | None = None,
        pace: str | None = None,
    ) -> None:
        us = reply.interaction.client.user
        computer = bool(opponent and us and opponent.id == us.id)
        if opponent and not computer:
            _check_opponent(reply, opponent)
        computer = computer or reply.alone
        slow = pace == options.DAY_A_TURN and not computer  # which waits a day anyway
        usual = Format.usual(2, computer=computer) if opponent or computer or slow else None
        terms = options.terms_from(reply.server, format, length, house_rule, level, usual)
        terms = terms._replace(slow=slow)

        # With no options, a member who is playing here is asking for their board.
        any_terms = (format, length, house_rule, level) == (None,) * 4 and not slow
        if any_terms and (mine := self._seated_at(reply, opponent, computer)):
            await self.boards[mine].post(reply)
            return
        check_channel(reply)
        if computer:
            await (await self._opener.computer_table(reply, terms)).post(reply)
        elif opponent:
            invited = await self._opener.willing(reply, [reply.seated(opponent, ready=False)])
            await self._opener.ask_for(reply, Kind.CHALLENGE, invited, terms)
            if level:
                await reply.send_private(_("`level` is for the computer, so I left it out."))
        else:
            await self._opener.ask_for(reply, Kind.OPEN, [], terms)
        if not slow and (computer or not opponent):
            await self._offer_to_resume(reply)

    async def _offer_to_resume(self, reply: Reply) -> None:
        """Tell of the member's latest match against the computer that rests in this channel."""
        tables = self.services.tables
        for table in reversed(await tables.waiting_for(reply.guild_id, reply.user_id)):
            if (
                table.mode.computer
                and table.channel_id == reply.channel_id
                and not tables.get(table.id)
            ):
                await reply.send_private(resume_offer(table))
                return

    def _seated_at(
        self, reply: Reply, opponent: discord.abc.User | None, computer: bool
    ) -> TableSession | None:
        """The member's table in this channel, if it is against the opponent that they named."""
        tables, user_id = self.services.tables, reply.user_id
        if computer:
            return tables.at(reply.channel_id, user_id)

        def is_wanted(table: Table) -> bool:
            if opponent:
                return table.has_in_play(user_id) and table.has_in_play(opponent.id)
            # Being challenged keeps nobody from opening a table.
            return table.has_in_play(user_id) and not (table.is_offer and user_id in table.invited)

        mine = [each for each in tables.in_channel(reply.channel_id) if is_wanted(each.table)]
        return min(mine, key=lambda s: (s.table.is_offer, s.table.mode.computer), default=None)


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
