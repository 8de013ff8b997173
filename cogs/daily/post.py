"""One server's daily post: sent at most once a day, and then kept current."""

import hashlib
from collections.abc import Callable

import discord

from bot.daily import days
from bot.daily.bulletin import bulletin, is_resting
from bot.i18n import closest_language, speaking
from bot.platform.failures import UNKNOWN_CHANNEL, error_code, is_final
from cogs.daily.views.post import daily_post_view
from cogs.delivery.access import obstacle_to_daily_post
from cogs.delivery.context import DeliveryContext
from cogs.delivery.live_message import LiveMessage
from cogs.delivery.reply import Interaction
from cogs.delivery.sender import MessageSender
from cogs.ui.components import Drawing
from data.records import Server


class DailyPost(LiveMessage):
    """The live message of one channel's current day. All its state is in the server's row.

    A post is claimed in the database, sent with a nonce that follows from the claim, and then
    its id is stored. A claim with no id is therefore a post that may or may not be there.
    """

    rest_seconds = 30

    def __init__(
        self,
        context: DeliveryContext,
        server: Server,
        enqueue: Callable[["DailyPost"], None],
        named: dict[int, tuple[int, ...]],
    ) -> None:
        """`named` is told, by server, which members the post shows."""
        assert server.daily_channel is not None
        self.guild_id, self.channel_id = server.guild_id, server.daily_channel
        super().__init__(context.services, MessageSender(context, self.channel_id, self.guild_id))
        self._context = context
        self._servers = context.services.store.servers
        self._enqueue = enqueue
        self._named = named

    @property
    def server(self) -> Server:
        return self._servers[self.guild_id]

    @property
    def message_id(self) -> int | None:
        return self.server.post_id if self.server.post_day == self._today else None

    async def catch_up(self) -> None:
        """Wait in the queue of all the daily posts, which calls `take_turn`."""
        self._enqueue(self)

    async def take_turn(self) -> None:
        client = self._context.client
        guild = client.get_guild(self.guild_id)
        if not guild or guild.unavailable or self.server.daily_channel != self.channel_id:
            return
        if not guild.get_channel(self.channel_id):
            await self._switch_off()
        elif not obstacle_to_daily_post(client, self.server, self.channel_id):
            self.reachable = True
            await super().catch_up()

    async def draw(self, interaction: Interaction | None) -> Drawing:
        server, guild = self.server, self._context.client.get_guild(self.guild_id)
        news = await bulletin(self.services.store, server, self.services.now())
        self._named[self.guild_id] = news.named
        locale = guild.preferred_locale.value if guild else ""
        with speaking(server.language or closest_language(locale)):
            return Drawing(daily_post_view(news))

    async def repost(self) -> None:
        server, day = self.server, self._today
        if server.daily_channel != self.channel_id or not await self._may_send(server, day):
            return
        view = (await self.draw(None)).view
        if day != self._today or not (claim := await self._claim(server, day)):
            return
        nonce = hashlib.sha256(f"{self.channel_id} {claim.post_claimed_at}".encode()).hexdigest()
        try:
            posted = await self.sender.send(view, nonce=nonce[:24])
        except discord.HTTPException as error:
            if is_final(error) and claim is not server:  # so it is certainly not there
                await self._servers.swap(claim, post_day=None, post_claimed_at=None)
            raise
        # An earlier try with this nonce may have shown older news.
        self.outdated |= claim is server
        if not await self._servers.swap(claim, post_id=posted.id):  # an admin has moved it
            await self.sender.remove(posted)

    async def on_lost(self, error: Exception) -> None:
        self.reachable = False
        if error_code(error) == UNKNOWN_CHANNEL:
            await self._switch_off()

    async def after_edits(self) -> None:
        return

    @property
    def _today(self) -> int:
        return days.today(self.server, self.services.now())

    async def _may_send(self, server: Server, day: int) -> bool:
        if server.post_day is None or server.post_day < day:
            return not await is_resting(self.services.store, server, day)
        if server.post_day > day:  # the host's clock was set back
            return False
        if server.post_id:  # it was deleted. Whoever does that twice means it.
            return not server.reposted
        return await self.sender.may_repeat(server.post_claimed_at or 0)

    async def _claim(self, server: Server, day: int) -> Server | None:
        """The server with a claim to post under, or None if someone else was first."""
        same_day = server.post_day == day
        if same_day and not server.post_id and self.sender.nonce_holds(server.post_claimed_at or 0):
            return server
        claimed = await self._servers.swap(
            server,
            post_day=day,
            post_claimed_at=max(self.services.now(), (server.post_claimed_at or 0) + 1),
            post_id=None,
            reposted=same_day and (server.reposted or bool(server.post_id)),
        )
        return self.server if claimed else None

    async def _switch_off(self) -> None:
        if self.server.daily_channel == self.channel_id:
            await self._servers.move_daily_post(self.guild_id, None, self._today)
