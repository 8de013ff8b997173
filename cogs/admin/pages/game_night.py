"""When and where the game night is held, and whom it pings."""

from typing import Annotated

from msgspec import Meta

from bot.game_night.game_nights import MINUTES
from bot.i18n import N_
from bot.rules import Refusal
from bot.services import Services
from cogs.admin.page import OneOrNone, Page
from cogs.admin.views import game_night as view
from cogs.admin.views.panel import warning
from cogs.core.cog import pressed
from cogs.delivery.reply import Reply
from cogs.game_night.cog import GameNightCog
from cogs.ui.components import View
from data.records import Server

Weekday = Annotated[int, Meta(ge=0, le=6)]
Length = Annotated[int, Meta(ge=MINUTES[0], le=MINUTES[-1])]


class GameNightPage(Page):
    key, title = "night", view.TITLE
    about = N_("Its day, its time, and a role to ping")

    def __init__(self, services: Services, night: GameNightCog) -> None:
        super().__init__(services)
        self._night = night
        self._nights = services.game_nights

    async def summary(self, server: Server) -> list[str | None]:
        return view.summary(server, await self.status(server))

    async def draw(self, server: Server, note: str | None) -> View:
        return view.night_page(server, await self.status(server), note)

    async def status(self, server: Server) -> view.NightStatus:
        night, channel_id = self._night, server.night_channel
        return view.NightStatus(
            await self._nights.plan(server.guild_id),
            night.obstacle(server, channel_id) if channel_id else None,
            night.ping_obstacle(server),
            role.id if (role := night.role(server)) else None,
        )

    @pressed("admin_night")
    async def channel(self, reply: Reply, *, chosen: OneOrNone) -> None:
        if not chosen:
            await self.stop(reply)
        elif refusal := self._night.obstacle(reply.server, chosen[0]):
            await self._refuse(reply, refusal)
        else:
            await self._change(reply, night_channel=chosen[0])

    @pressed("admin_night_day")
    async def weekday(self, reply: Reply, *, chosen: Weekday) -> None:
        await self._change(reply, night_weekday=chosen)

    @pressed("admin_night_time")
    async def time(self, reply: Reply, *, chosen: view.TimeOfDay) -> None:
        await self._change(reply, night_time=chosen)

    @pressed("admin_night_length")
    async def length(self, reply: Reply, *, chosen: Length) -> None:
        await self._change(reply, night_minutes=chosen)

    @pressed("admin_night_role")
    async def role(self, reply: Reply, *, chosen: OneOrNone) -> None:
        try:
            await self._night.choose_role(reply.guild_id, next(iter(chosen), None))
        except Refusal as refusal:
            await self._refuse(reply, refusal)
        else:
            await self.show(reply)

    @pressed("admin_night_skip")
    async def skip(self, reply: Reply, week: int) -> None:
        """A page that is out of date skips nothing, and is drawn again."""
        upcoming = (await self._nights.plan(reply.guild_id)).next
        if upcoming and upcoming.week == week:
            await self._nights.skip(reply.guild_id, week)
        await self.show(reply)

    @pressed("admin_night_unskip")
    async def unskip(self, reply: Reply) -> None:
        await self._nights.skip(reply.guild_id, None)
        await self.show(reply)

    @pressed("admin_night_stop")
    async def stop(self, reply: Reply) -> None:
        await self._change(reply, night_channel=None, night_skipped=None)

    async def _change(self, reply: Reply, **settings: int | None) -> None:
        await self._nights.change(reply.guild_id, **settings)
        await self.show(reply)

    async def _refuse(self, reply: Reply, refusal: Refusal) -> None:
        """On the page, so that its menus show what still holds."""
        await reply.update(await self.draw(reply.server, warning(refusal)))
