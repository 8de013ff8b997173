"""Members who are kept off the leaderboards, or barred from play."""

from typing import Any

from bot.i18n import N_, _
from cogs.admin.page import Page
from cogs.admin.views import bars
from cogs.admin.views import members as view
from cogs.core.cog import Number, pressed
from cogs.delivery.reply import Reply
from cogs.ui.components import View
from cogs.ui.names import looks
from data.records import Server


class MembersPage(Page):
    key, title = "members", view.TITLE
    about = N_("Hide someone, or bar them from play")

    async def summary(self, server: Server) -> list[str | None]:
        hidden = await self.store.members.hidden(server.guild_id)
        return [*view.summary(hidden), bars.summary(len(self.store.bars[server.guild_id]))]

    async def draw(self, server: Server, note: str | None, number: int = 0) -> View:
        return view.members_page(await self.store.members.hidden(server.guild_id), number, note)

    @pressed("admin_members")
    async def open(self, reply: Reply) -> None:
        await self.show(reply)

    @pressed("admin_hidden")
    async def turn_to(self, reply: Reply, number: int) -> None:
        await reply.update(await self.draw(reply.server, None, number))

    @pressed("admin_hide")
    async def hide(self, reply: Reply, *, chosen: Number) -> None:
        name = _name_picked(reply, chosen)
        await self.show(reply, await self.set_hidden(reply.guild_id, chosen, True, name))

    @pressed("admin_unhide")
    async def unhide(self, reply: Reply, *, chosen: Number) -> None:
        await self.show(reply, await self.set_hidden(reply.guild_id, chosen, False))

    @pressed("admin_bars")
    async def list_bars(self, reply: Reply, number: int) -> None:
        await self._show_bars(reply, number, None)

    @pressed("admin_bar")
    async def ask_to_bar(self, reply: Reply, *, chosen: Number) -> None:
        barred = chosen in self.store.bars[reply.guild_id]
        await reply.update(bars.is_barred(chosen) if barred else bars.bar_question(chosen))

    @pressed("admin_bar_yes")
    async def bar(self, reply: Reply, user_id: int) -> None:
        await self.services.barring.bar(reply.guild_id, user_id)
        await reply.update(bars.is_barred(user_id))

    @pressed("admin_lift")
    async def pick_to_lift(self, reply: Reply, *, chosen: Number) -> None:
        await self.lift(reply, chosen)

    @pressed("admin_unbar")
    async def lift(self, reply: Reply, user_id: int) -> None:
        await self.store.bars.lift(reply.guild_id, user_id)
        await self._show_bars(reply, 0, bars.lifted(user_id))

    async def _show_bars(self, reply: Reply, number: int, note: str | None) -> None:
        barred = await self.store.bars.listed(reply.guild_id)
        await reply.update(bars.bars_page(barred, number, note))

    async def set_hidden(self, guild_id: int, user_id: int, hidden: bool, name: str = "") -> str:
        """Return what to tell the admin."""
        await self.store.corrections.hide(guild_id, user_id, hidden, name)
        await self.services.contests.hide(guild_id, user_id, hidden)
        line = (
            _("{member} is off the leaderboards.")
            if hidden
            else _("{member} is back on the leaderboards.")
        )
        return line.format(member=f"<@{user_id}>")


def _name_picked(reply: Reply, user_id: int) -> str:
    """The name that Discord sends along with a pick from a menu of members."""
    data: Any = reply.interaction.data
    member, user = (
        data.get("resolved", {}).get(kind, {}).get(str(user_id), {})
        for kind in ("members", "users")
    )
    names = (member.get("nick"), user.get("global_name"), user.get("username"))
    return next((name for name in names if name and looks(name)), "")
