"""The role that the season's champion holds."""

from bot.i18n import N_
from bot.refusals import explain
from bot.rules import Refusal
from bot.services import Services
from cogs.admin.page import OneOrNone, Page
from cogs.admin.views import season as view
from cogs.core.cog import pressed
from cogs.delivery.reply import Reply
from cogs.seasons.role import ChampionRole
from cogs.ui.components import View
from data.records import Server


class SeasonPage(Page):
    key, title = "season", view.TITLE
    about = N_("A role for each month's champion")

    def __init__(self, services: Services, role: ChampionRole) -> None:
        super().__init__(services)
        self._role = role

    async def summary(self, server: Server) -> list[str | None]:
        return view.summary(server, self._role.obstacle(server.guild_id))

    async def draw(self, server: Server, note: str | None) -> View:
        id = server.guild_id
        return view.season_page(server, self._role.obstacle(id), self._role.link(id), note)

    @pressed("admin_champion")
    async def role(self, reply: Reply, *, chosen: OneOrNone) -> None:
        said = None
        try:
            await self._role.choose(reply, next(iter(chosen), None))
        except Refusal as refusal:  # on the page, so that its menu shows what still holds
            said = f"⚠️ {explain(refusal)}"
        await reply.update(await self.draw(reply.server, said))
