"""/matches: a member's open matches."""

from discord import app_commands

from bot.i18n import N_
from cogs.core.cog import FeatureCog, answered, anywhere, pressed
from cogs.delivery.reply import Reply
from cogs.tables.views.waiting import matches_view
from cogs.ui.components import View


class MatchesCog(FeatureCog):
    @app_commands.command(description=N_("Your open matches, and which of them wait for you"))
    @anywhere
    @answered
    async def matches(self, reply: Reply) -> None:
        await reply.send_private(await self._view(reply, 0))

    @pressed("matches")
    async def show(self, reply: Reply) -> None:
        self.services.command_limit.spend(reply.user_id)
        await reply.send_private(await self._view(reply, 0))

    @pressed("matches_page")
    async def turn_page(self, reply: Reply, page: int) -> None:
        self.services.command_limit.spend(reply.user_id)
        await reply.update(await self._view(reply, page))

    async def _view(self, reply: Reply, page: int) -> View:
        tables, user_id = self.services.tables, reply.user_id
        live = [
            table
            for session in tables
            if (table := session.table).guild_id == reply.guild_id
            and not (table.ending or table.waits_long or table.mode.private)
            and table.has_in_play(user_id)
        ]
        waiting = await tables.waiting_for(reply.guild_id, user_id)
        return matches_view([*live, *waiting], user_id, reply.channel_id, page)
