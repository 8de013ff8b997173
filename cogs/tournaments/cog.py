"""/tournament, and the buttons on its message."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.i18n import N_, _, closest_language, speaking
from bot.rules import Format, Reason, Refusal, Rules
from bot.services import Services
from bot.tables.time_limits import wait_for_host
from bot.tournaments import plan
from bot.tournaments.starts import Start, read_start
from bot.tournaments.tournament import Stage, Tournament
from bot.tournaments.tournaments import TournamentSession
from cogs.core import options
from cogs.core.checks import check_channel, check_server
from cogs.core.cog import FeatureCog, answered, pressed, servers_only
from cogs.delivery.access import obstacle_to_posting
from cogs.delivery.reply import Interaction, Reply
from cogs.tournaments.bracket import Brackets
from cogs.tournaments.views import planning
from cogs.tournaments.views.bracket import cancel_question, match_waiting
from cogs.tournaments.views.more import entrants_view, organiser_view
from cogs.tournaments.views.rounds import rounds_view
from cogs.tournaments.views.sign_up import start_early
from cogs.ui import words
from cogs.ui.components import View, jump_url, notice
from data.records import NO_SERVER


class TournamentsCog(FeatureCog):
    def __init__(self, services: Services, brackets: Brackets) -> None:
        super().__init__(services)
        self.tournaments = services.tournaments
        self.brackets = brackets

    @app_commands.command(description=N_("Hold a knockout for 4 to 32 members"))
    @app_commands.describe(
        format=options.FORMAT,
        length=options.LENGTH,
        house_rule=options.HOUSE_RULE,
        starts_in=N_("Plan it or move it, up to a week ahead: 45m, 3d, 20:30, 8pm or fri 20:00"),
    )
    @app_commands.choices(format=options.FORMATS)
    @servers_only
    @answered
    async def tournament(
        self,
        reply: Reply,
        format: str | None = None,
        length: options.Length | None = None,
        house_rule: bool | None = None,
        starts_in: str | None = None,
    ) -> None:
        check_server(reply)
        check_channel(reply)
        terms = options.terms_from(reply.server, format, length, house_rule, usual=Format.usual(2))
        rules = Rules.of(terms.format or Format.usual(2), terms.length, terms.house_rule)
        await (self._plan(reply, rules, starts_in) if starts_in else self._open(reply, rules))

    @tournament.autocomplete("starts_in")
    async def suggest_starts(
        self, interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        zone = self.store.servers[interaction.guild_id or NO_SERVER].time_zone
        with speaking(closest_language(interaction.locale.value)):
            return planning.suggestions(typed, zone, self.services.now())

    @pressed("cup_new")
    async def another(self, reply: Reply, format: Format, length: int, house_rule: bool) -> None:
        check_server(reply)
        check_channel(reply)
        await self._open(reply, _rules(format, length, house_rule))

    @pressed("cup_plan")
    async def plan_for(
        self, reply: Reply, format: Format, length: int, house_rule: bool, from_now: bool, ms: int
    ) -> None:
        check_server(reply)
        check_channel(reply)
        starts_at = Start(from_now, ms).checked(self.services.now())
        await self._open(reply, _rules(format, length, house_rule), starts_at)

    @pressed("cup_move")
    async def move(self, reply: Reply, id: int, from_now: bool, ms: int) -> None:
        session, now = self._held_here(reply, id), self.services.now()
        _check_organiser(reply, session.tournament)
        starts_at = Start(from_now, ms).checked(now)
        await self.tournaments.change(session, lambda each: plan.move(each, starts_at, now))
        await reply.update(planning.moved(starts_at))

    @pressed("cup_shift")
    async def shift(self, reply: Reply, id: int, *, chosen: int) -> None:
        await self.move(reply, id, False, chosen)

    @pressed("cup_more")
    async def more(self, reply: Reply, id: int) -> None:
        tournament = self._held_here(reply, id).tournament
        tournament.check_sign_up()
        if _organises(reply, tournament):
            await reply.send_private(organiser_view(tournament, self.services.now()))
        else:
            await reply.send_private(entrants_view(tournament))

    @pressed("cup_remove")
    async def remove(self, reply: Reply, id: int, _menu: int, *, chosen: int) -> None:
        session = self._held_here(reply, id)
        _check_organiser(reply, session.tournament)
        removed = [each for each in session.tournament.entrants if each.id == chosen]
        await self.tournaments.change(session, lambda each: each.remove(chosen))
        news = _("I have removed {name}.").format(name=words.names(removed))
        news = news if removed else _("They had left already.")
        await reply.update(organiser_view(session.tournament, self.services.now(), news))

    @pressed("cup_join")
    async def join(self, reply: Reply, id: int) -> None:
        session = self._held_here(reply, id)
        await self.brackets[session].press(reply, lambda each: each.join(reply.player))

    @pressed("cup_leave")
    async def leave(self, reply: Reply, id: int) -> None:
        session = self._held_here(reply, id)
        await self.brackets[session].press(reply, lambda each: each.leave(reply.user_id))

    @pressed("cup_start")
    async def start(self, reply: Reply, id: int) -> None:
        session = self._held_here(reply, id)
        if planned_for := session.tournament.planned_for:
            if not _organises(reply, session.tournament):
                raise Refusal(Reason.STARTS_BY_ITSELF, when=planned_for // 1000)
            await reply.send_private(start_early(session.tournament))
            return

        def start(tournament: Tournament) -> Tournament:
            started = tournament.start()
            if _organises(reply, tournament):
                return started
            if all(entrant.id != reply.user_id for entrant in tournament.entrants):
                raise Refusal(Reason.NOT_ORGANISER)
            when = wait_for_host(session.changed_at, self.services.now())
            if when and tournament.row.organiser_id:
                raise Refusal(Reason.WAIT_FOR_ORGANISER, when=when)
            return started

        await self.brackets[session].press(reply, start)

    @pressed("cup_wait")
    async def wait(self, reply: Reply) -> None:
        await reply.update(notice(_("I have not changed the start.")))

    @pressed("cup_start_yes")
    async def start_now(self, reply: Reply, id: int) -> None:
        session = self._held_here(reply, id)
        _check_organiser(reply, session.tournament)
        await self.tournaments.change(session, Tournament.start)
        await reply.update(notice(_("The tournament has started.")))

    @pressed("cup_matches")
    async def list_matches(self, reply: Reply, id: int, page: int) -> None:
        self.services.command_limit.spend(reply.user_id)
        tournament = (await self.tournaments.find(id)).tournament
        drawn = tournament.stage in (Stage.RUNNING, Stage.FINISHED)
        if not drawn or tournament.guild_id != reply.guild_id:
            raise Refusal(Reason.TOURNAMENT_OVER)
        show = reply.update if reply.on_private_message else reply.send_private
        await show(await asyncio.to_thread(rounds_view, tournament, page))

    @pressed("cup_cancel")
    async def ask_to_cancel(self, reply: Reply, id: int) -> None:
        session = self._held_here(reply, id)
        _check_organiser(reply, session.tournament)
        await reply.send_private(cancel_question(session.tournament))

    @pressed("cup_stay")
    async def stay(self, reply: Reply) -> None:
        await reply.update(notice(_("I have not cancelled it.")))

    @pressed("cup_cancel_yes")
    async def cancel(self, reply: Reply, id: int) -> None:
        session = self._held_here(reply, id)
        _check_organiser(reply, session.tournament)
        await self.tournaments.change(session, Tournament.cancel)
        await reply.update(notice(_("The tournament was cancelled.")))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        if session := self.tournaments.at(channel.id):
            self.brackets.look_for(session)

    def match_elsewhere(self, reply: Reply) -> View | None:
        """A pointer to the member's tournament match, if it waits in another channel."""
        bout = self.tournaments.match_of(reply.guild_id, reply.user_id)
        return match_waiting(bout) if bout and bout.channel_id != reply.channel_id else None

    def _held_here(self, reply: Reply, id: int) -> TournamentSession:
        session = self.tournaments.at(reply.channel_id)
        if session is None or session.tournament.id != id:
            raise Refusal(Reason.TOURNAMENT_OVER)
        return session

    async def _plan(self, reply: Reply, rules: Rules, typed: str) -> None:
        """Open a planned tournament, or ask first: which start is meant, or whether to move one."""
        zone, now = reply.server.time_zone, self.services.now()
        readings, here = read_start(typed, zone, now), self.tournaments.at(reply.channel_id)
        if here and here.tournament.planned_for and _organises(reply, here.tournament):
            await reply.send_private(planning.move_question(readings, here.tournament, zone, now))
        elif readings.certain:
            await self._open(reply, rules, readings.starts[0].at(now))
        else:
            self._check_room(reply)
            await reply.send_private(planning.which_start(readings, rules, zone, now))

    async def _open(self, reply: Reply, rules: Rules, starts_at: int | None = None) -> None:
        self._check_room(reply)
        self.services.challenge_limit.spend(reply.user_id)
        session = await self.tournaments.open(
            reply.guild_id, reply.channel_id, reply.player, rules, reply.server_language, starts_at
        )
        await self.brackets[session].post(reply)

    def _check_room(self, reply: Reply) -> None:
        if session := self.tournaments.at(reply.channel_id):
            self.brackets.look_for(session)
            row = session.tournament.row
            link = jump_url(row.guild_id, row.channel_id, row.message_id)
            raise Refusal(Reason.TOURNAMENT_RUNNING, link=link)
        # Its matches are posted with no command to answer.
        if obstacle := obstacle_to_posting(reply.interaction):
            raise obstacle


def _rules(format: Format, length: int, house_rule: bool) -> Rules:
    return Rules.of(format, None if format is Format.SINGLE else length, house_rule)


def _organises(reply: Reply, tournament: Tournament) -> bool:
    return reply.user_id == tournament.row.organiser_id or reply.is_admin


def _check_organiser(reply: Reply, tournament: Tournament) -> None:
    if not _organises(reply, tournament):
        raise Refusal(Reason.NOT_ORGANISER)
