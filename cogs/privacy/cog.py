"""/privacy: a member's own data, to download or to have forgotten."""

import asyncio

from discord import app_commands

from bot.i18n import N_, _
from bot.privacy.download import download
from bot.services import Services
from cogs.core.cog import FeatureCog, answered, anywhere, pressed
from cogs.delivery.reply import Reply
from cogs.privacy.views import download_view, forget_question, privacy_view
from cogs.ui.components import View, notice


class PrivacyCog(FeatureCog):
    admits_barred = True

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._downloading = asyncio.Lock()

    @app_commands.command(description=N_("See, download or delete what is stored about you"))
    @anywhere
    @answered
    async def privacy(self, reply: Reply) -> None:
        await reply.send_private(await self._card(reply))

    @pressed("privacy")
    async def back(self, reply: Reply) -> None:
        await reply.update(await self._card(reply))

    @pressed("refuse")
    async def refuse_challenges(self, reply: Reply, refuse: bool) -> None:
        await self.store.members.refuse_challenges(reply.user_id, refuse)
        await self.back(reply)

    @pressed("download")
    async def send_download(self, reply: Reply) -> None:
        self.services.download_limit.spend(reply.user_id)
        limit = reply.interaction.filesize_limit
        async with download(self.store, reply.user_id, limit, self._downloading) as files:
            for number, (name, file) in enumerate(files.items(), 1):
                await reply.send_private(*download_view(file, name, number, len(files)))

    @pressed("forget")
    async def ask_to_forget(self, reply: Reply) -> None:
        await reply.update(forget_question(await self.store.bars.anywhere(reply.user_id)))

    @pressed("forget_yes")
    async def forget(self, reply: Reply) -> None:
        with self.in_several_writes():
            await self.services.forgetting.forget(reply.user_id)
        await reply.update(notice(_("You are forgotten. If you play again, you start afresh.")))

    async def _card(self, reply: Reply) -> View:
        refusing = bool(await self.store.members.refusing([reply.user_id]))
        return privacy_view(refusing, self.services.settings.privacy_policy_url)
