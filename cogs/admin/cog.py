"""/shipadmin: the panel's first page, and the way to each of the others."""

import discord
from discord import app_commands

from bot.daily.zones import labels, zone_named, zones_like
from bot.i18n import N_, closest_language, speaking
from bot.rules import Reason, Refusal
from bot.services import Services
from cogs.admin.page import AdminsOnly, Page
from cogs.admin.pages.channels import ChannelsPage
from cogs.admin.pages.daily import DailyPage
from cogs.admin.pages.game_night import GameNightPage
from cogs.admin.pages.matches import MatchesPage
from cogs.admin.pages.members import MembersPage
from cogs.admin.pages.season import SeasonPage
from cogs.admin.pages.tidying import TidyingPage
from cogs.admin.setup import SetupCog
from cogs.admin.views.panel import first_page
from cogs.core.cog import answered, pressed, servers_only
from cogs.daily.post import DailyPostCog
from cogs.delivery.reply import Interaction, Reply
from cogs.game_night.cog import GameNightCog
from cogs.seasons.role import ChampionRole
from cogs.ui.components import View


class AdminCog(AdminsOnly):
    def __init__(
        self,
        client: discord.Client,
        services: Services,
        daily: DailyPostCog,
        night: GameNightCog,
        role: ChampionRole,
    ) -> None:
        super().__init__(services)
        self._channels = ChannelsPage(services, client)
        self._daily = DailyPage(services, daily)
        night_page = GameNightPage(services, night)
        self.setup = SetupCog(services, daily, night, night_page, role)
        self._members = MembersPage(services)
        self._tidying = TidyingPage(services)
        self.pages: list[Page] = [
            MatchesPage(services),
            self._channels,
            self._daily,
            night_page,
            SeasonPage(services, role),
            self._members,
            self._tidying,
        ]

    @app_commands.command(description=N_("Settings and corrections for this server"))
    @app_commands.describe(
        match=N_("The id of a match to void"),
        member=N_("A member to take off the leaderboards"),
        time_zone=N_("The server's time zone. Type a country, a city or an offset"),
    )
    @app_commands.default_permissions(manage_guild=True)
    @servers_only
    @answered
    async def shipadmin(
        self,
        reply: Reply,
        match: str | None = None,
        member: discord.User | None = None,
        time_zone: str | None = None,
    ) -> None:
        to_void = None if match is None else await self._tidying.finished(reply, match)
        lines = []
        if time_zone is not None:
            zone = zone_named(time_zone, self.services.now())
            lines.append(await self._daily.set_zone(reply.server, zone))
        if member:
            name = reply.seated(member).name
            lines.append(await self._members.set_hidden(reply.guild_id, member.id, True, name))
        done = "\n".join(f"✅ {line}" for line in lines)
        if to_void:
            await reply.send_private(await self._tidying.question_on(to_void, done))
        else:
            await self._channels.drop_deleted(reply.guild_id)
            await reply.send_private(await self._first_page(reply, done))

    @shipadmin.autocomplete("time_zone")
    async def suggest_zones(
        self, interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        now = self.services.now()
        with speaking(closest_language(interaction.locale.value)):
            found = labels(zones_like(typed, now), now)
        return [app_commands.Choice(name=label, value=zone) for zone, label in found.items()]

    @pressed("admin")
    async def back(self, reply: Reply) -> None:
        await reply.update(await self._first_page(reply))

    @pressed("admin_page")
    async def pick_page(self, reply: Reply, *, chosen: str) -> None:
        await self.open_page(reply, chosen)

    @pressed("admin_open")
    async def open_page(self, reply: Reply, key: str) -> None:
        if key == self.setup.key:
            await self.setup.begin(reply)
            return
        page = next((each for each in self.pages if each.key == key), None)
        if page is None:
            raise Refusal(Reason.UNKNOWN_CONTROL)
        await page.show(reply)

    async def _first_page(self, reply: Reply, done: str | None = None) -> View:
        lines = [line for page in self.pages for line in await page.summary(reply.server)]
        listed: list[Page | SetupCog] = [*self.pages, self.setup]
        pages = {page.key: (page.title, page.about) for page in listed}
        return first_page(lines, pages, done, is_set_up=bool(reply.server.daily_channel))
