"""What the pages of /shipadmin have in common."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from bot.rules import Reason, Refusal
from cogs.core.checks import check_server
from cogs.core.cog import FeatureCog, Number
from cogs.delivery.reply import Reply
from cogs.ui.components import View
from data.records import Server

OneOrNone = Annotated[list[Number], Meta(max_length=1)]


class AdminsOnly(FeatureCog):
    admits_barred = True

    def admit(self, reply: Reply) -> None:
        super().admit(reply)
        # Servers can open a command to anyone, and a panel can outlast its admin's role.
        check_server(reply)
        if not reply.is_admin:
            raise Refusal(Reason.NOT_ADMIN)


class Page(AdminsOnly):
    """One subject of the panel, with the handlers of its buttons and menus."""

    key: ClassVar[str]  # in the ids of posted panels, so it never changes
    title: ClassVar[str]
    about: ClassVar[str]  # under its title in the first page's menu

    async def summary(self, server: Server) -> list[str | None]:
        """Its lines on the first page."""
        return []

    async def draw(self, server: Server, note: str | None) -> View:
        """`note` says what the last press did."""
        raise NotImplementedError

    async def show(self, reply: Reply, done: str | None = None) -> None:
        await reply.update(await self.draw(reply.server, done and f"✅ {done}"))

    async def change(self, reply: Reply, **settings: Any) -> None:
        await self.store.servers.change(reply.guild_id, **settings)
        await self.show(reply)
