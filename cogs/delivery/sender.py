"""Sends, edits and deletes messages when no interaction is waiting for its answer."""

import time
from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.platform import internals
from bot.platform.failures import (
    DEAD_TOKEN,
    DISCORD_FAILURES,
    LOST_ANSWERS,
    OUT_OF_REACH,
    UNKNOWN_MESSAGE,
    is_final,
    with_timeout,
)
from bot.platform.permissions import missing, sending_in
from bot.rules import Refusal
from cogs.delivery.access import obstacle_to_posting
from cogs.delivery.context import DeliveryContext
from cogs.delivery.reply import Interaction, Reply, editing, posting
from cogs.ui.components import View, jump_url

TOKEN_SECONDS = 14 * 60  # of Discord's 15 minutes

Posted = discord.PartialMessage | discord.WebhookMessage


class NoRoute(Exception):
    """The bot is no member here, or the message is private, and the last token has expired."""


class MessageSender:
    """Reaches one channel: by the latest interaction's token while it lasts, or by the bot's."""

    __slots__ = ("_context", "_edits", "_expires", "_latest", "channel_id", "guild_id")

    def __init__(self, context: DeliveryContext, channel_id: int, guild_id: int | None) -> None:
        """Give no `guild_id` for a guest's or a private message, which only a token reaches."""
        self.guild_id = guild_id
        self._context = context
        self.channel_id = channel_id
        self._latest: Interaction | None = None
        self._edits: int | None = None
        self._expires = 0.0

    @property
    def has_channel(self) -> bool:
        """Whether the bot's own token can be used here."""
        guild_id = self.guild_id
        return guild_id is not None and guild_id not in self._context.services.commands_only

    def remember(self, reply: Reply) -> None:
        """Keep the token of an interaction that has been answered."""
        self._latest, self._edits = reply.interaction, reply.edits
        self._expires = reply.received_at + TOKEN_SECONDS
        reply.interaction.message = None  # most of its weight
        internals.break_cycle(reply.interaction)

    def fresh(self) -> "MessageSender":
        """A sender for the same channel that remembers no interaction."""
        return MessageSender(self._context, self.channel_id, self.guild_id)

    def link_to(self, message_id: int | None) -> str:
        """A guest's table does not know its server, so that comes from the latest interaction."""
        guild_id = self._latest.guild_id if self._latest else self.guild_id
        return jump_url(guild_id, self.channel_id, message_id)

    def can_reach(self) -> bool:
        return self.has_channel or self._token() is not None

    def obstacle(self, interaction: Interaction | None = None) -> Refusal | None:
        """What kept the bot's own token from the channel at the latest interaction."""
        interaction = interaction or self._latest
        return obstacle_to_posting(interaction) if interaction and self.guild_id else None

    def is_shut_out(self, *, to_post: bool = False) -> bool:
        """Whether the gateway has told us that the bot's own token would be refused."""
        guild = self._context.client.get_guild(self.guild_id or 0)
        if guild is None or guild.unavailable:
            return True
        channel = guild.get_channel_or_thread(self.channel_id)
        if channel is None or (isinstance(channel, discord.Thread) and not channel.parent):
            return False
        needed = ["view_channel", sending_in(channel)] if to_post else ["view_channel"]
        return bool(missing(channel.permissions_for(guild.me), *needed))

    def must_follow_up(self) -> bool:
        """Whether a new message can go only as a follow-up to the latest interaction."""
        if not self._token():
            return False
        return not self.has_channel or bool(self.obstacle()) or self.is_shut_out(to_post=True)

    async def wait_for_pacer(self, message_id: int | None) -> None:
        """Wait for the pacer if `edit` would need it. It is apart so that it holds up no press."""
        if self.has_channel and not self._token_for(message_id):
            await self._context.pacer.wait()

    async def edit(
        self,
        message_id: int,
        view: View,
        files: Sequence[discord.File] = (),
        pings: Sequence[int] = (),
    ) -> None:
        content = editing(view, files, pings)
        if token := self._token_for(message_id):
            try:
                await with_timeout(token.edit_original_response(**content))
                return
            except discord.HTTPException as error:
                if error.status != 401 and error.code not in (*DEAD_TOKEN, *OUT_OF_REACH):
                    raise
                self._expires = 0
                for file in files:
                    file.reset()
                await self.wait_for_pacer(message_id)
        await with_timeout(self._message(message_id).edit(**content))

    async def post(
        self, view: View, nonce: str, pings: Sequence[int] = (), files: Sequence[discord.File] = ()
    ) -> Posted:
        """Post by the bot's token, after a wait for the pacer. Discord drops a repeated nonce."""
        if not self.has_channel:
            raise NoRoute
        content = posting(view, pings, files)

        async def send() -> Posted:
            for file in files:
                file.reset()
            sent = await with_timeout(self._channel().send(nonce=nonce, **content))
            return self._message(sent.id)

        try:
            return await send()
        except LOST_ANSWERS:
            if not self._context.pacer.backlog:  # or the nonce might lapse in the queue
                await self._context.pacer.wait()
                with suppress(*DISCORD_FAILURES):
                    return await send()  # if the first was posted after all, this learns its id
            raise

    async def follow_up(
        self, view: View, pings: Sequence[int] = (), files: Sequence[discord.File] = ()
    ) -> Posted:
        """Post by the latest interaction's token. That takes no nonce, so a repeat shows twice."""
        if not (token := self._token()):
            raise NoRoute
        content = posting(view, pings, files)
        try:
            followed: Posted = await with_timeout(
                internals.follow_ups(token).send(wait=True, **content)
            )
        except discord.HTTPException as error:
            if is_final(error):
                self._expires = 0
            raise
        return followed

    async def delete(self, message: Posted | int) -> None:
        """Delete a message, unless it is gone already. Wait for the pacer first."""
        try:
            if isinstance(message, discord.WebhookMessage):
                await with_timeout(message.delete())
                return
            message_id = message if isinstance(message, int) else message.id
            token = self._token_for(message_id)
            await with_timeout(
                token.delete_original_response() if token else self._message(message_id).delete()
            )
        except discord.HTTPException as error:
            if error.code != UNKNOWN_MESSAGE:
                raise

    async def reopen_thread(self, *, only_own: bool = False) -> bool:
        """Unarchive the channel, which takes no more permission than posting there.

        With `only_own`, leave one that is locked or not of the bot's making, and return False.
        """
        client, pacer = self._context.client, self._context.pacer
        await pacer.wait()
        thread = await with_timeout(client.fetch_channel(self.channel_id))
        if not isinstance(thread, discord.Thread):
            return False
        own = client.user and thread.owner_id == client.user.id
        if only_own and (thread.locked or not own):
            return False
        await pacer.wait()
        await with_timeout(thread.edit(archived=False))
        return True

    def _message(self, message_id: int) -> discord.PartialMessage:
        if not self.has_channel:
            raise NoRoute
        return self._channel().get_partial_message(message_id)

    def _channel(self) -> discord.PartialMessageable:
        return self._context.client.get_partial_messageable(self.channel_id)

    def _token(self) -> Interaction | None:
        return self._latest if time.monotonic() < self._expires else None

    def _token_for(self, message_id: int | None) -> Interaction | None:
        return self._token() if message_id and message_id == self._edits else None
