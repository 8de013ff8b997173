"""/shipadmin: a server's settings, and corrections to its tables and standings."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

import discord
from discord import app_commands
from discord.ext import commands
from msgspec import Meta

from bot.daily import days
from bot.daily.zones import zone_named, zones_like
from bot.i18n import LANGUAGES, N_, _
from bot.platform.failures import DISCORD_FAILURES, UNKNOWN_CHANNEL, error_code, with_timeout
from bot.refusals import explain
from bot.rules import Reason, Refusal
from bot.services import Services
from bot.tables.session import TableSession
from bot.tables.table import Ending, Table
from bot.tables.time_limits import TURN_SECONDS
from cogs.admin import views as admin_view
from cogs.admin.views import AUTOMATIC, MENU_SIZE, question, void_question
from cogs.core.checks import check_server
from cogs.core.cog import FeatureCog, Number, answered, one_of, pressed, servers_only
from cogs.core.options import FormatChoice
from cogs.daily.post import DailyPostCog
from cogs.delivery.reply import Interaction, Reply
from cogs.tables.views.terms import USUAL
from cogs.ui import words
from cogs.ui.components import View
from data.errors import StoreError
from data.records import StoredMatch

Channels = Annotated[list[Number], Meta(max_length=MENU_SIZE)]
OneOrNone = Annotated[list[Number], Meta(max_length=1)]
TurnSeconds = Annotated[int, Meta(ge=TURN_SECONDS[0], le=TURN_SECONDS[-1])]
Language = Annotated[str, one_of(AUTOMATIC, *LANGUAGES)]


class AdminCog(FeatureCog):
    def __init__(self, client: discord.Client, services: Services, daily: DailyPostCog) -> None:
        super().__init__(services)
        self._client = client
        self._daily = daily
        # A finished table is read afresh for each press, so its own lock keeps nobody out.
        self._voiding = asyncio.Lock()
        self._dropping_channels = asyncio.Lock()

    def admit(self, reply: Reply) -> None:
        super().admit(reply)
        # Servers can open a command to anyone, and a panel can outlast its admin's role.
        check_server(reply)
        if not reply.is_admin:
            raise Refusal(Reason.NOT_ADMIN)

    @app_commands.command(description=N_("Settings and corrections for this server"))
    @app_commands.describe(
        match=N_("The id of a match to void"),
        member=N_("A member to take off the leaderboards"),
        time_zone=N_("Where the daily voyage changes at midnight. Type a city"),
    )
    @app_commands.default_permissions(manage_guild=True)
    @servers_only
    @answered
    async def shipadmin(
        self,
        reply: Reply,
        match: str | None = None,
        member: discord.User | None = None,
        time_zone: str | None = None,
    ) -> None:
        to_void = None if match is None else await self._finished(reply, match)
        lines = [] if time_zone is None else [await self._set_zone(reply, zone_named(time_zone))]
        if member:
            lines.append(await self._hide(reply, member.id, True))
        done = "\n".join(f"✅ {line}" for line in lines)
        if to_void:
            await reply.send_private(void_question(to_void, done))
        else:
            await self._drop_deleted_channels(reply.guild_id)
            await reply.send_private(self._panel(reply, done))

    @shipadmin.autocomplete("time_zone")
    async def suggest_zones(
        self, _interaction: Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        return [app_commands.Choice(name=n, value=n) for n in zones_like(typed)[:MENU_SIZE]]

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for guild in self._client.guilds:
            await self.review_channels(guild.id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.review_channels(channel.guild.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self.review_channels(deleted.guild_id)

    @commands.Cog.listener("on_channel_refused")  # for a deletion that went unheard
    async def review_channels(self, guild_id: int) -> None:
        if self.store.servers[guild_id].channels:
            self.services.tasks.start(self._drop_deleted_channels(guild_id))

    @pressed("admin")
    async def back(self, reply: Reply) -> None:
        await self._done(reply)

    @pressed("admin_channels")
    async def channels(self, reply: Reply, *, chosen: Channels) -> None:
        await self._set(reply, channels=tuple(dict.fromkeys(chosen)))

    @pressed("admin_daily")
    async def daily_channel(self, reply: Reply, *, chosen: OneOrNone) -> None:
        channel_id = next(iter(chosen), None)
        try:
            if await self._daily.move(reply.server, channel_id):
                said = "✅ " + _("Today's post is in {channel}.").format(channel=f"<#{channel_id}>")
            elif channel_id:
                said = "⚠️ " + _("The channel is saved, but today's post has not gone out yet.")
            else:
                said = "✅ " + _("The daily post is off.")
        except Refusal as refusal:  # on the panel, so that its menu shows what still holds
            said = f"⚠️ {explain(refusal)}"
        await reply.update(self._panel(reply, said))

    @pressed("admin_format")
    async def format(self, reply: Reply, *, chosen: FormatChoice) -> None:
        await self._set(reply, format=None if chosen == USUAL else chosen)

    @pressed("admin_clock")
    async def clock(self, reply: Reply, *, chosen: TurnSeconds) -> None:
        await self._set(reply, turn_seconds=chosen)

    @pressed("admin_language")
    async def language(self, reply: Reply, *, chosen: Language) -> None:
        await self._set(reply, language=None if chosen == AUTOMATIC else chosen)

    @pressed("admin_hints")
    async def hints(self, reply: Reply, on: bool) -> None:
        await self._set(reply, hints=on)

    @pressed("admin_house_rule")
    async def house_rule(self, reply: Reply, on: bool) -> None:
        await self._set(reply, house_rule=on)

    @pressed("admin_end")
    async def ask_to_end(self, reply: Reply) -> None:
        tables = self.services.tables
        offers = (each for each in tables.in_channel(reply.channel_id) if each.table.is_offer)
        session = tables.at(reply.channel_id) or next(offers, None)
        if session is None:
            raise Refusal(Reason.NO_TABLE)
        asked = _("End the table of {names}? Nobody wins or loses.")
        asked = asked.format(names=words.names(session.table.players))
        await reply.update(question(asked, _("Yes, end it"), "admin_end_yes", session.table.id))

    @pressed("admin_end_yes")
    async def end(self, reply: Reply, session: TableSession) -> None:
        await self.services.tables.change(session, _end)
        await self._done(reply, _("The table is closed."))

    @pressed("admin_void")
    async def pick_match(self, reply: Reply) -> None:
        latest = await self.store.matches.latest(reply.guild_id, Ending.WON.value, MENU_SIZE)
        await reply.update(admin_view.match_picker(latest))

    @pressed("admin_void_pick")
    async def ask_to_void(self, reply: Reply, *, chosen: str) -> None:
        await reply.update(void_question(await self._finished(reply, chosen)))

    @pressed("admin_void_yes")
    async def void(self, reply: Reply, match_id: str) -> None:
        async with self._voiding:
            id = (await self._finished(reply, match_id)).row.id
            try:
                session = await self.services.tables.find(id)
            except Refusal:  # its moves cannot be read, and its result still counts
                await self.store.corrections.void(reply.guild_id, id)
            else:
                await self.services.tables.void(session)
        with suppress(StoreError):  # it is void all the same, and this is tried again
            await self.store.corrections.finish(reply.guild_id)
        await self._done(reply, _("The match is void."))

    @pressed("admin_members")
    async def pick_member(self, reply: Reply) -> None:
        await self.list_hidden(reply, 0)

    @pressed("admin_hidden")
    async def list_hidden(self, reply: Reply, page: int) -> None:
        hidden = await self.store.members.hidden(reply.guild_id)
        await reply.update(admin_view.member_picker(hidden, page))

    @pressed("admin_hide")
    async def hide(self, reply: Reply, *, chosen: Number) -> None:
        await self._done(reply, await self._hide(reply, chosen, True))

    @pressed("admin_unhide")
    async def unhide(self, reply: Reply, *, chosen: Number) -> None:
        await self._done(reply, await self._hide(reply, chosen, False))

    @pressed("admin_reset")
    async def ask_to_reset(self, reply: Reply) -> None:
        asked = _(
            "Reset the leaderboards? Every result between people leaves them and `/stats` "
            "for good. Today's and yesterday's voyages leave their leaderboards too, and nobody "
            "gets a second try. Records against the computer, voyage records and tournament "
            "titles stay."
        )
        await reply.update(question(asked, _("Yes, reset"), "admin_reset_yes"))

    @pressed("admin_reset_yes")
    async def reset(self, reply: Reply) -> None:
        with self.in_several_writes():
            await self.store.corrections.reset(reply.guild_id)
        await self._done(reply, _("The leaderboards are reset."))

    async def _set(self, reply: Reply, **changes: Any) -> None:
        await self.store.servers.change(reply.guild_id, **changes)
        await self._done(reply)

    async def _set_zone(self, reply: Reply, zone: str) -> str:
        await days.move(self.store, reply.guild_id, zone, self.services.now())
        return _("The daily voyage now follows `{zone}`.").format(zone=zone)

    def _panel(self, reply: Reply, done: str | None) -> View:
        server, obstacle = reply.server, None
        if server.daily_channel:
            obstacle = self._daily.obstacle(server, server.daily_channel)
        return admin_view.panel(server, self.services.now(), obstacle, done)

    async def _done(self, reply: Reply, what: str | None = None) -> None:
        await reply.update(self._panel(reply, what and f"✅ {what}"))

    async def _hide(self, reply: Reply, user_id: int, hidden: bool) -> str:
        await self.store.corrections.hide(reply.guild_id, user_id, hidden)
        await self.services.contests.hide(reply.guild_id, user_id, hidden)
        line = (
            _("{member} is off the leaderboards.")
            if hidden
            else _("{member} is back on the leaderboards.")
        )
        return line.format(member=f"<@{user_id}>")

    async def _finished(self, reply: Reply, typed: str) -> StoredMatch:
        """A match that can be voided. Its moves are not replayed, as they may be unreadable."""
        digits = typed.strip()
        valid = digits.isdecimal() and len(digits) < 20 and int(digits) < 2**63
        stored = await self.store.matches.get(int(digits)) if valid else None
        if stored and stored.row.guild_id == reply.guild_id:
            if stored.row.ending == Ending.WON:
                return stored
            if stored.row.ending == Ending.VOID:
                raise Refusal(Reason.ALREADY_VOID)
        raise Refusal(Reason.UNKNOWN_MATCH)

    async def _drop_deleted_channels(self, guild_id: int) -> None:
        """Keep the allowed channels that still exist. With none left, all are allowed."""
        servers = self.store.servers
        gone = [id for id in servers[guild_id].channels if await self._is_deleted(guild_id, id)]
        if gone:
            async with self._dropping_channels:
                left = tuple(id for id in servers[guild_id].channels if id not in gone)
                await servers.change(guild_id, channels=left)

    async def _is_deleted(self, guild_id: int, channel_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        if guild and guild.get_channel_or_thread(channel_id):
            return False
        try:  # the cache also lacks archived threads, so only Discord can say
            await with_timeout(self._client.fetch_channel(channel_id))
        except DISCORD_FAILURES as error:
            return error_code(error) == UNKNOWN_CHANNEL
        return False


def _end(table: Table) -> Table:
    if table.ending:
        won = table.ending is Ending.WON
        raise Refusal(Reason.FINISHED_FIRST if won else Reason.ALREADY_CLOSED)
    return table.call_off(Ending.BY_ADMIN)
