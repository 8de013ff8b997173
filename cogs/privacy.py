"""/privacy."""

import asyncio
import gzip
import json
from contextlib import suppress
from typing import Any

from discord import app_commands

from bot.i18n import N_, _
from bot.play.rows import Unreadable, read_table
from bot.record import record
from cogs.area import Area, anywhere, pressed
from cogs.tournaments import Tournaments
from cogs.ui.kit import DANGER, RED, View, attachment, button, card, download, link, notice, text
from cogs.ui.reply import Interaction, Reply, answering
from cogs.upkeep import KEEP_DAYS


class Privacy(Area):
    async def cog_load(self) -> None:
        backend = self.store.database.backend
        backend.on_forget = lambda user_id: self.bot.chores.start(self._forget(user_id))

    @app_commands.command(description=N_("See, download or delete what is stored about you"))
    @anywhere
    async def privacy(self, interaction: Interaction) -> None:
        async with answering(interaction) as reply:
            await reply.tell(await self._card(reply))

    @pressed("privacy")
    async def back(self, reply: Reply) -> None:
        await reply.update(await self._card(reply))

    @pressed("refuse")
    async def refuse_challenges(self, reply: Reply, refuse: int) -> None:
        await self.store.members.refuse_challenges(reply.user_id, bool(refuse))
        await self.back(reply)

    @pressed("download")
    async def download(self, reply: Reply) -> None:
        self.bot.challenge_limit.spend(reply.user_id)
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
        view = card(text(_("Here is everything stored about you.")), download(filename))
        await reply.tell(view, [attachment(content, filename)])

    @pressed("forget")
    async def ask_to_forget(self, reply: Reply) -> None:
        asked = _(
            "Forget you in every server? Your id, name, records and settings are deleted for good, "
            "and you forfeit any match that you are playing. Your opponents keep their results."
        )
        answers = [
            button(_("Back"), "privacy"),
            button(_("Yes, forget me"), "forget_yes", style=DANGER),
        ]
        await reply.update(notice(asked, buttons=answers, colour=RED))

    @pressed("forget_yes")
    async def forget(self, reply: Reply) -> None:
        await self._forget(reply.user_id)
        await self.store.database.backend.spread_forget(reply.user_id)
        await reply.update(notice(_("You are forgotten. If you play again, you start afresh.")))

    async def _forget(self, user_id: int) -> None:
        """Live tables go first, so that none can write the id back."""
        tournaments = self.bot.get_cog("Tournaments")
        assert isinstance(tournaments, Tournaments)
        await tournaments.forget(user_id)
        for session in self.bot.tables:
            if session.table.seat_of(user_id) is not None:
                board = self.boards[session]
                await board.change(lambda table: self.bot.referee.forget(table, user_id))
                self.bot.chores.start(board.redraw())
        await self.store.members.forget(user_id)

    async def _card(self, reply: Reply) -> View:
        refusing = bool(await self.store.members.refusing([reply.user_id]))
        policy = self.bot.settings.privacy_policy_url
        stored = _(
            "When you play, I store your Discord id, your name in that server, and your matches "
            "with their dice and times. I read no messages and send no DMs. A server's data is "
            "deleted {days} days after I am removed from it."
        )
        return notice(
            "### 🔐 " + _("Your data"),
            stored.format(days=KEEP_DAYS),
            _("Nobody can challenge you at the moment.") if refusing else None,
            buttons=[
                button(_("Download my data"), "download"),
                button(
                    _("Allow challenges") if refusing else _("Refuse challenges"),
                    "refuse",
                    int(not refusing),
                ),
                button(_("Forget me"), "forget", style=DANGER),
                link(_("Privacy policy"), policy) if policy else None,
            ],
        )


def _ids_as_text(tables: dict[str, list[dict[str, Any]]]) -> dict[str, list[dict[str, Any]]]:
    """JavaScript would round them."""
    return {
        table: [
            {k: str(v) if v and k.endswith(("id", "lineup")) else v for k, v in row.items()}
            for row in rows
        ]
        for table, rows in tables.items()
    }
