"""/privacy: a member's own data, to download or to have forgotten."""

import asyncio
import gzip
import json
from contextlib import suppress
from typing import Any

from discord import app_commands

from bot.i18n import N_, _
from bot.records.record import record
from bot.tables.rows import Unreadable, read_table
from cogs.core.cog import FeatureCog, answered, anywhere, pressed
from cogs.delivery.reply import Reply
from cogs.privacy.views import download_view, forget_question, privacy_view
from cogs.ui.components import View, notice


class PrivacyCog(FeatureCog):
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
    async def download(self, reply: Reply) -> None:
        self.services.challenge_limit.spend(reply.user_id)
        everything: dict[str, Any] = await self.store.members.everything(reply.user_id)
        everything["matches"] = matches = []
        async for stored in self.store.matches.of_member(reply.user_id):
            await asyncio.sleep(0)  # a long history must not hold up presses
            with suppress(Unreadable):
                if (table := read_table(stored)).ending and table.match:
                    matches.append(record(table))
        content, filename = json.dumps(_ids_as_text(everything)).encode(), "my-data.json"
        if len(content) > reply.interaction.filesize_limit:
            content, filename = await asyncio.to_thread(gzip.compress, content), "my-data.json.gz"
        await reply.send_private(*download_view(content, filename))

    @pressed("forget")
    async def ask_to_forget(self, reply: Reply) -> None:
        await reply.update(forget_question())

    @pressed("forget_yes")
    async def forget(self, reply: Reply) -> None:
        with self.in_several_writes():
            await self.services.forgetting.forget(reply.user_id)
        await reply.update(notice(_("You are forgotten. If you play again, you start afresh.")))

    async def _card(self, reply: Reply) -> View:
        refusing = bool(await self.store.members.refusing([reply.user_id]))
        return privacy_view(refusing, self.services.settings.privacy_policy_url)


def _ids_as_text(tables: dict[str, list[dict[str, Any]]]) -> dict[str, list[dict[str, Any]]]:
    """Write ids as strings, as JavaScript would round the numbers."""
    return {
        table: [
            {k: str(v) if v and k.endswith(("id", "lineup")) else v for k, v in row.items()}
            for row in rows
        ]
        for table, rows in tables.items()
    }
