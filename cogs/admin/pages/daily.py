"""The daily post, and the zone in which the day turns."""

from bot.daily import days
from bot.daily.zones import zone_name
from bot.i18n import N_, _
from bot.refusals import explain
from bot.rules import Refusal
from bot.services import Services
from cogs.admin.page import OneOrNone, Page
from cogs.admin.views import daily as view
from cogs.core.cog import pressed
from cogs.daily.post import DailyPostCog
from cogs.delivery.reply import Reply
from cogs.ui.components import View
from data.records import Server


class DailyPage(Page):
    key, title = "daily", view.TITLE
    about = N_("Its channel, and the time zone")

    def __init__(self, services: Services, post: DailyPostCog) -> None:
        super().__init__(services)
        self._post = post

    async def summary(self, server: Server) -> list[str | None]:
        return view.summary(server, self._obstacle(server))

    async def draw(self, server: Server, note: str | None) -> View:
        return view.daily_page(server, self.services.now(), self._obstacle(server), note)

    @pressed("admin_daily")
    async def channel(self, reply: Reply, *, chosen: OneOrNone) -> None:
        channel_id = next(iter(chosen), None)
        try:
            if await self._post.move(reply.server, channel_id):
                said = "✅ " + _("Today's post is in {channel}.").format(channel=f"<#{channel_id}>")
            elif channel_id:
                said = "⚠️ " + _("The channel is saved, but today's post has not gone out yet.")
            else:
                said = "✅ " + _("The daily post is off.")
        except Refusal as refusal:  # on the page, so that its menu shows what still holds
            said = f"⚠️ {explain(refusal)}"
        await reply.update(await self.draw(reply.server, said))

    async def set_zone(self, server: Server, zone: str) -> str:
        """Return what to tell the admin."""
        await days.move(self.store, server.guild_id, zone, self.services.now())
        return _("The daily voyage now follows `{zone}`.").format(zone=zone_name(zone))

    def _obstacle(self, server: Server) -> Refusal | None:
        return self._post.obstacle(server, server.daily_channel) if server.daily_channel else None
