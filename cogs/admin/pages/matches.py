"""How new matches are played."""

from typing import Annotated

from msgspec import Meta

from bot.i18n import N_
from bot.tables.time_limits import TURN_SECONDS
from cogs.admin.page import Page
from cogs.admin.views import matches as view
from cogs.core.cog import pressed
from cogs.core.options import FormatChoice
from cogs.delivery.reply import Reply
from cogs.tables.views.terms import USUAL
from cogs.ui.components import View
from data.records import Server

TurnSeconds = Annotated[int, Meta(ge=TURN_SECONDS[0], le=TURN_SECONDS[-1])]


class MatchesPage(Page):
    key, title = "matches", view.TITLE
    about = N_("Format, time for a turn, hints, house rule")

    async def summary(self, server: Server) -> list[str | None]:
        return view.summary(server)

    async def draw(self, server: Server, note: str | None) -> View:
        return view.matches_page(server, note)

    @pressed("admin_format")
    async def format(self, reply: Reply, *, chosen: FormatChoice) -> None:
        await self.change(reply, format=None if chosen == USUAL else chosen)

    @pressed("admin_clock")
    async def clock(self, reply: Reply, *, chosen: TurnSeconds) -> None:
        await self.change(reply, turn_seconds=chosen)

    @pressed("admin_hints")
    async def hints(self, reply: Reply, on: bool) -> None:
        await self.change(reply, hints=on)

    @pressed("admin_house_rule")
    async def house_rule(self, reply: Reply, on: bool) -> None:
        await self.change(reply, house_rule=on)
