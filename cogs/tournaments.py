"""/tournament, and the buttons on its message."""

import logging
from collections.abc import Callable

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import ShipBot
from bot.i18n import N_, _
from bot.play.rows import Unreadable
from bot.play.table import Table
from bot.play.tournament import Stage, Tournament
from bot.rules import Format, Reason, Refusal, Rules
from cogs import options
from cogs.area import Area, check_server, pressed, servers_only
from cogs.ui import words
from cogs.ui.boards import Boards
from cogs.ui.bracket import Bracket
from cogs.ui.kit import DANGER, button, jump_url, notice
from cogs.ui.reply import Interaction, Reply, answering, check_channel
from cogs.ui.strays import outlast_last_process
from data.records import TournamentRow

log = logging.getLogger(__name__)


class Tournaments(Area):
    def __init__(self, bot: ShipBot, boards: Boards) -> None:
        super().__init__(bot, boards)
        self._brackets: dict[int, Bracket] = {}

    async def cog_load(self) -> None:
        if not self.bot.has_store:  # `shipbot doctor` loads the commands alone
            return
        for stored in await self.store.tournaments.on_show(self.bot.settings.shards):
            try:
                self._add(Tournament.read(stored))
            except Unreadable as error:
                log.warning("Set aside: %s", error)
                await self.store.tournaments.retire(stored.row.id)

    async def forget(self, user_id: int) -> None:
        for bracket in list(self._brackets.values()):
            await bracket.change(lambda tournament: tournament.forget(user_id))
            if bracket.behind:
                self.bot.chores.start(bracket.advance())

    @app_commands.command(description=N_("Hold a knockout for 4 to 32 members"))
    @app_commands.describe(
        format=options.FORMAT, length=options.LENGTH, house_rule=options.HOUSE_RULE
    )
    @app_commands.choices(format=options.FORMATS)
    @servers_only
    async def tournament(
        self,
        interaction: Interaction,
        format: str | None = None,
        length: int | None = None,
        house_rule: bool | None = None,
    ) -> None:
        async with answering(interaction) as reply:
            check_server(reply)
            check_channel(reply)
            terms = options.terms_from(
                reply.server, format, length, house_rule, usual=Format.usual(2)
            )
            rules = Rules.of(terms.format or Format.usual(2), terms.length, terms.house_rule)
            self._check_room(reply)
            row = TournamentRow(
                id=self.bot.tables.new_id(),
                guild_id=reply.guild_id,
                channel_id=reply.channel_id,
                message_id=None,
                organiser_id=reply.user_id,
                format=rules.format.value,
                length=rules.length,
                house_rule=rules.house_rule,
                language=reply.server_language,
                stage=Stage.SIGN_UP.value,
                champion_id=None,
            )
            self.bot.challenge_limit.spend(reply.user_id)
            bracket = self._add(Tournament(row, ()))
            try:
                await bracket.change(lambda tournament: tournament.join(reply.player))
            except BaseException:
                del self._brackets[row.id]
                raise
            await bracket.post(reply)

    @pressed("cup_join")
    async def join(self, reply: Reply, id: int) -> None:
        await self._press(reply, id, lambda tournament: tournament.join(reply.player))

    @pressed("cup_leave")
    async def leave(self, reply: Reply, id: int) -> None:
        await self._press(reply, id, lambda tournament: tournament.leave(reply.user_id))

    @pressed("cup_start")
    async def start(self, reply: Reply, id: int) -> None:
        bracket = self._as_organiser(reply, id)
        await self._press(reply, id, Tournament.start)
        await bracket.advance()

    @pressed("cup_cancel")
    async def ask_to_cancel(self, reply: Reply, id: int) -> None:
        self._as_organiser(reply, id)
        yes = button(_("Yes, cancel it"), "cup_cancel_yes", id, style=DANGER)
        asked = _("Cancel the tournament? Its matches in progress end with no result.")
        await reply.tell(notice(asked, buttons=[yes]))

    @pressed("cup_cancel_yes")
    async def cancel(self, reply: Reply, id: int) -> None:
        bracket = self._as_organiser(reply, id)
        await bracket.change(lambda tournament: tournament.end(Stage.CANCELLED))
        try:
            await reply.update(notice(_("The tournament was cancelled.")))
        finally:
            await bracket.catch_up()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self._advance(lambda row: True)
        outlast_last_process(self.bot.chores, self.boards.pacer, list(self._brackets.values()))

    @commands.Cog.listener()
    async def on_table_retired(self, table: Table) -> None:
        self._advance(
            lambda row: row.id == table.tournament_id or row.channel_id == table.channel_id
        )

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        for bracket in list(self._brackets.values()):
            if bracket.tournament.row.channel_id == channel.id:
                await bracket.redraw()  # which fails, and cancels it

    def _advance(self, which: Callable[[TournamentRow], bool]) -> None:
        for bracket in self._brackets.values():
            if which(bracket.tournament.row):
                self.bot.chores.start(bracket.advance())

    def _add(self, tournament: Tournament) -> Bracket:
        id = tournament.row.id
        bracket = Bracket(self.bot, self.boards, tournament, lambda: self._brackets.pop(id, None))
        self._brackets[id] = bracket
        return bracket

    def _check_room(self, reply: Reply) -> None:
        for bracket in self._brackets.values():
            row = bracket.tournament.row
            if row.channel_id == reply.channel_id and not bracket.tournament.over:
                self.bot.chores.start(bracket.redraw())  # in case its message was deleted
                link = jump_url(row.guild_id, row.channel_id, row.message_id)
                raise Refusal(Reason.TOURNAMENT_RUNNING, link=link)
        # Its matches are posted with no command to answer.
        if lacking := words.missing_to_post(reply.interaction):
            raise Refusal(Reason.MISSING_PERMISSION, permissions=words.permission_names(lacking))

    def _find(self, id: int) -> Bracket:
        if id not in self._brackets or self._brackets[id].tournament.over:
            raise Refusal(Reason.TOURNAMENT_OVER)
        return self._brackets[id]

    def _as_organiser(self, reply: Reply, id: int) -> Bracket:
        bracket = self._find(id)
        if reply.user_id != bracket.tournament.row.organiser_id and not reply.is_admin:
            raise Refusal(Reason.NOT_ORGANISER)
        return bracket

    async def _press(
        self, reply: Reply, id: int, action: Callable[[Tournament], Tournament]
    ) -> None:
        bracket = self._find(id)
        await bracket.change(lambda t: action(t).with_row(message_id=reply.message_id))
        await bracket.answer(reply)
