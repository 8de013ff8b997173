"""/shipadmin: a server's settings, and corrections to its tables and standings."""

from typing import Any

import discord
from discord import app_commands

from bot.i18n import N_, _
from bot.play.rows import read_table
from bot.play.table import Ending, Table
from bot.rules import Reason, Refusal
from cogs.core.checks import check_server
from cogs.core.cog import FeatureCog, answered, pressed, servers_only
from cogs.delivery.reply import Reply
from cogs.views import admin as admin_view
from cogs.views import words
from cogs.views.admin import AUTOMATIC, question
from cogs.views.components import View
from cogs.views.lobby import USUAL


class AdminCog(FeatureCog):
    def admit(self, reply: Reply) -> None:
        super().admit(reply)
        # Servers can open a command to anyone, and a panel can outlast its admin's role.
        check_server(reply)
        if not reply.is_admin:
            raise Refusal(Reason.NOT_ADMIN)

    @app_commands.command(description=N_("Settings and corrections for this server"))
    @app_commands.describe(
        match=N_("The id of a match to void"), member=N_("A member to take off the boards")
    )
    @app_commands.default_permissions(manage_guild=True)
    @servers_only
    @answered
    async def shipadmin(
        self, reply: Reply, match: str | None = None, member: discord.User | None = None
    ) -> None:
        if match is not None:
            await reply.send_private(await self._ask_to_void(reply, match))
        else:
            done = await self._hide(reply, member.id, True) if member else None
            await reply.send_private(admin_view.panel(reply.server, done))

    @pressed("admin")
    async def back(self, reply: Reply) -> None:
        await self._done(reply)

    @pressed("admin_channels")
    async def channels(self, reply: Reply) -> None:
        await self._set(reply, channels=tuple(map(int, reply.values)))

    @pressed("admin_format")
    async def format(self, reply: Reply) -> None:
        await self._set(reply, format=None if reply.values[0] == USUAL else reply.values[0])

    @pressed("admin_clock")
    async def clock(self, reply: Reply) -> None:
        await self._set(reply, turn_seconds=int(reply.values[0]))

    @pressed("admin_language")
    async def language(self, reply: Reply) -> None:
        await self._set(reply, language=None if reply.values[0] == AUTOMATIC else reply.values[0])

    @pressed("admin_hints")
    async def hints(self, reply: Reply, on: int) -> None:
        await self._set(reply, hints=bool(on))

    @pressed("admin_house_rule")
    async def house_rule(self, reply: Reply, on: int) -> None:
        await self._set(reply, house_rule=bool(on))

    @pressed("admin_end")
    async def ask_to_end(self, reply: Reply) -> None:
        session = self.services.tables.at(reply.channel_id)
        if session is None:
            raise Refusal(Reason.NO_TABLE)
        asked = _("End the table of {names}? Nobody wins or loses.")
        asked = asked.format(names=words.names(session.table.players))
        await reply.update(question(asked, _("Yes, end it"), "admin_end_yes", session.table.id))

    @pressed("admin_end_yes")
    async def end(self, reply: Reply, match_id: int) -> None:
        session = await self.services.tables.find(match_id)
        if session.table.ending:
            raise Refusal(Reason.TABLE_CLOSED)
        await self.services.tables.change(session, lambda table: table.call_off(Ending.BY_ADMIN))
        await self._done(reply, _("The table is closed."))

    @pressed("admin_void")
    async def pick_match(self, reply: Reply) -> None:
        latest = await self.store.matches.latest(reply.guild_id, Ending.WON.value, 25)
        await reply.update(admin_view.match_picker([read_table(stored) for stored in latest]))

    @pressed("admin_void_pick")
    async def ask_to_void(self, reply: Reply) -> None:
        await reply.update(await self._ask_to_void(reply, reply.values[0]))

    @pressed("admin_void_yes")
    async def void(self, reply: Reply, match_id: str) -> None:
        table = await self._finished(reply, match_id)
        await self.services.tables.void(await self.services.tables.find(table.id))
        await self._done(reply, _("The match is void."))

    @pressed("admin_members")
    async def pick_member(self, reply: Reply) -> None:
        await reply.update(
            admin_view.member_picker(await self.store.members.hidden(reply.guild_id))
        )

    @pressed("admin_hide")
    async def hide(self, reply: Reply) -> None:
        await self._done(reply, await self._hide(reply, int(reply.values[0]), True))

    @pressed("admin_unhide")
    async def unhide(self, reply: Reply) -> None:
        await self._done(reply, await self._hide(reply, int(reply.values[0]), False))

    @pressed("admin_reset")
    async def ask_to_reset(self, reply: Reply) -> None:
        asked = _(
            "Reset the boards? Every result between people leaves the leaderboards and `/stats` "
            "for good. Records against the computer and tournament titles stay."
        )
        await reply.update(question(asked, _("Yes, reset"), "admin_reset_yes"))

    @pressed("admin_reset_yes")
    async def reset(self, reply: Reply) -> None:
        await self.store.results.reset(reply.guild_id)
        await self._done(reply, _("The boards are reset."))

    async def _set(self, reply: Reply, **changes: Any) -> None:
        await self.store.servers.change(reply.guild_id, **changes)
        await self._done(reply)

    async def _done(self, reply: Reply, what: str | None = None) -> None:
        await reply.update(admin_view.panel(reply.server, what and f"✅ {what}"))

    async def _hide(self, reply: Reply, user_id: int, hidden: bool) -> str:
        await self.store.members.hide(reply.guild_id, user_id, hidden)
        line = _("{member} is off the boards.") if hidden else _("{member} is back on the boards.")
        return line.format(member=f"<@{user_id}>")

    async def _ask_to_void(self, reply: Reply, match_id: str) -> View:
        table = await self._finished(reply, match_id)
        asked = _("Void the match of {names}? It leaves the leaderboards and `/stats` for good.")
        asked = asked.format(names=words.names(table.players))
        return question(asked, _("Yes, void it"), "admin_void_yes", table.id)

    async def _finished(self, reply: Reply, typed: str) -> Table:
        digits = typed.strip()
        valid = digits.isdecimal() and len(digits) < 20 and int(digits) < 2**63
        stored = await self.store.matches.get(int(digits)) if valid else None
        if not stored or (stored.row.guild_id, stored.row.ending) != (reply.guild_id, Ending.WON):
            raise Refusal(Reason.UNKNOWN_MATCH)
        return read_table(stored)
