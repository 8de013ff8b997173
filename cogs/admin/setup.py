"""Set up: a daily post, a game night and a season, from one screen of defaults."""

from typing import Annotated

import discord
from msgspec import Meta

from bot.daily import days
from bot.daily.places import all_zones
from bot.daily.zones import likely_zone, zones_like
from bot.i18n import LANGUAGES, N_, _
from bot.platform.permissions import open_channels, posts_in
from bot.platform.registration import invite_link
from bot.rules import Reason, Refusal
from bot.services import Services
from cogs.admin.page import AdminsOnly, OneOrNone
from cogs.admin.pages.game_night import GameNightPage
from cogs.admin.views import setup as view
from cogs.admin.views.game_night import TimeOfDay
from cogs.admin.views.panel import warning
from cogs.admin.views.setup import NO_NIGHT, Draft, WeekdayOrNone
from cogs.core.cog import pressed
from cogs.daily.post import DailyPostCog
from cogs.delivery.reply import Reply
from cogs.game_night.cog import GameNightCog
from cogs.seasons.role import ChampionRole
from cogs.ui.components import LONGEST_ANSWER
from data.queries.voyages import DAILY_POST

Typed = Annotated[str, Meta(max_length=LONGEST_ANSWER)]


class SetupCog(AdminsOnly):
    """Nothing is stored until Start. The two roles, which come after it, are saved at once."""

    key, title = "setup", N_("Set up")
    about = N_("Channel, time zone and game night, in a minute")

    def __init__(
        self,
        services: Services,
        daily: DailyPostCog,
        night: GameNightCog,
        night_page: GameNightPage,
        champion: ChampionRole,
    ) -> None:
        super().__init__(services)
        self._daily = daily
        self._night = night
        self._night_page = night_page
        self._champion = champion

    @pressed("setup")
    async def begin(self, reply: Reply) -> None:
        server = reply.server
        stopped = server.daily_channel and server.night_since and not server.night_channel
        draft = Draft(
            server.daily_channel or server.night_channel or _likely_channel(reply),
            server.time_zone or likely_zone(reply.interaction.locale.value),
            NO_NIGHT if stopped else server.night_weekday,
            server.night_time,
            server.language or reply.language,
        )
        show = reply.update if reply.on_private_message else reply.send_private
        await show(view.questions(draft, self.services.now()))

    @pressed("setup_channel")
    async def channel(self, reply: Reply, draft: Draft, *, chosen: int) -> None:
        await self._ask(reply, draft._replace(channel_id=chosen))

    @pressed("setup_zone")
    async def zone(self, reply: Reply, draft: Draft, *, chosen: str) -> None:
        await self._ask(reply, draft._replace(zone=chosen))

    @pressed("setup_day")
    async def weekday(self, reply: Reply, draft: Draft, *, chosen: WeekdayOrNone) -> None:
        await self._ask(reply, draft._replace(weekday=chosen))

    @pressed("setup_time")
    async def time(self, reply: Reply, draft: Draft, *, chosen: TimeOfDay) -> None:
        await self._ask(reply, draft._replace(time=chosen))

    @pressed("setup_language")
    async def language(self, reply: Reply, draft: Draft, *, chosen: str) -> None:
        await self._ask(reply, draft._replace(language=chosen))

    @pressed("setup_find")
    async def find_zone(self, reply: Reply, draft: Draft) -> None:
        await reply.ask(view.zone_search(_checked(draft)))

    @pressed("setup_found")
    async def found_zone(self, reply: Reply, draft: Draft, *, chosen: Typed) -> None:
        found = zones_like(chosen, self.services.now()) if chosen.strip() else []
        await self._ask(reply, draft._replace(zone=found[0]) if found else draft, found)

    @pressed("setup_start")
    async def start(self, reply: Reply, draft: Draft) -> None:
        """It saves though a permission is missing, so that granting it is all that is left."""
        before, services, channel_id = reply.server, self.services, _checked(draft).channel_id
        if not isinstance(_guild(reply).get_channel(channel_id), discord.TextChannel):
            unpicked = draft._replace(channel_id=0)
            await self._ask(reply, unpicked, note="⚠️ " + _("Pick a channel first."))
            return
        night: dict[str, int | None] = {"night_channel": None, "night_skipped": None}
        if draft.weekday != NO_NIGHT:
            own = before.night_channel if channel_id == before.daily_channel else None
            night = {"night_weekday": draft.weekday, "night_time": draft.time}
            night["night_channel"] = own or channel_id
        with self.in_several_writes():
            if draft.zone != before.time_zone:  # first, as it decides which day's post goes out
                await days.move(self.store, reply.guild_id, draft.zone, services.now())
            await services.game_nights.change(reply.guild_id, language=draft.language, **night)
            if self._daily.obstacle(reply.server, channel_id):
                await services.daily_posts.move(reply.guild_id, channel_id)
            else:
                await self._daily.move(reply.server, channel_id)
        await self.end(reply)

    @pressed("setup_ping")
    async def ping_role(self, reply: Reply, *, chosen: OneOrNone) -> None:
        try:
            await self._night.choose_role(reply.guild_id, next(iter(chosen), None))
        except Refusal as refusal:
            await self._end(reply, warning(refusal))
        else:
            await self.end(reply)

    @pressed("setup_champion")
    async def champion_role(self, reply: Reply, *, chosen: OneOrNone) -> None:
        try:
            await self._champion.choose(reply, next(iter(chosen), None))
        except Refusal as refusal:
            await self._end(reply, warning(refusal))
        else:
            await self.end(reply)

    @pressed("setup_check")
    async def end(self, reply: Reply) -> None:
        await self._end(reply, None)

    async def _ask(
        self, reply: Reply, draft: Draft, found: list[str] | None = None, note: str | None = None
    ) -> None:
        await reply.update(view.questions(_checked(draft), self.services.now(), found, note))

    async def _end(self, reply: Reply, note: str | None) -> None:
        server, now = reply.server, self.services.now()
        if not server.daily_channel:  # it has been switched off since
            await self.begin(reply)
            return
        post = await self.store.posts.get(
            (DAILY_POST, server.daily_channel, days.today(server, now))
        )
        role = _guild(reply).get_role(server.champion_role or 0)
        outlook = view.Outlook(
            bool(post and post.message_id),
            self._daily.obstacle(server, server.daily_channel),
            await self._night_page.status(server),
            role.id if role else None,
            self._champion.obstacle(server.guild_id),
        )
        await reply.update(view.ending(server, outlook, now, note))


def _checked(draft: Draft) -> Draft:
    if draft.zone not in all_zones() or draft.language not in LANGUAGES:
        raise Refusal(Reason.UNKNOWN_CONTROL)
    return draft


def _guild(reply: Reply) -> discord.Guild:
    interaction = reply.interaction
    if guild := interaction.client.get_guild(reply.guild_id):
        return guild
    raise Refusal(Reason.BOT_NOT_ADDED, link=invite_link(interaction.application_id))


def _likely_channel(reply: Reply) -> int:
    """The admin's own if everyone can play there, or else the first such, or else their own."""
    guild = _guild(reply)
    here = guild.get_channel(getattr(reply.interaction.channel, "parent_id", reply.channel_id))
    usable = sorted(open_channels(guild), key=lambda channel: channel != here)
    if isinstance(here, discord.TextChannel) and posts_in(here):
        usable.append(here)
    return next((channel.id for channel in usable if reply.server.allows(channel.id)), 0)
