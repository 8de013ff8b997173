"""Sends, edits and deletes messages when no interaction is waiting for its answer."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import discord

from bot.platform import internals
from bot.platform.failures import (
    DEAD_TOKEN,
    DISCORD_FAILURES,
    LOST_ANSWERS,
    OUT_OF_REACH,
    is_final,
    with_timeout,
)
from bot.rules import Refusal
from cogs.delivery.access import obstacle_to_posting
from cogs.delivery.context import DeliveryContext
from cogs.delivery.reply import Interaction, Reply, editing, posting
from cogs.ui.components import View, jump_url
from data.periods import moment

TOKEN_SECONDS = 14 * 60  # of Discord's 15 minutes
NONCE_MS = 120_000  # Discord remembers a nonce for "a few minutes"

Posted = discord.PartialMessage | discord.WebhookMessage


class NoRoute(Exception):
    """The bot is no member here, or the message is private, and the last token has expired."""


class MessageSender:
    """Reaches one channel: by the latest interaction's token while it lasts, or by the bot's."""

    __slots__ = ("_channel_id", "_context", "_edits", "_expires", "_guild_id", "_latest")

    def __init__(self, context: DeliveryContext, channel_id: int, guild_id: int | None) -> None:
        """Give no `guild_id` for a guest's or a private message, which only a token reaches."""
        self._guild_id = guild_id
        self._context = context
        self._channel_id = channel_id
        self._latest: Interaction | None = None
        self._edits: int | None = None
        self._expires = 0.0

    @property
    def has_channel(self) -> bool:
        """Whether the bot's own token can be used here."""
        guild_id = self._guild_id
        return guild_id is not None and guild_id not in self._context.services.commands_only

    def remember(self, reply: Reply) -> None:
        """Keep the token of an interaction that has been answered."""
        self._latest, self._edits = reply.interaction, reply.edits
        self._expires = reply.received_at + TOKEN_SECONDS
        reply.interaction.message = None  # most of its weight
        internals.break_cycle(reply.interaction)

    def fresh(self) -> "MessageSender":
        """A sender for the same channel that remembers no interaction."""
        return MessageSender(self._context, self._channel_id, self._guild_id)

    def link_to(self, message_id: int | None) -> str:
        """A guest's table does not know its server, so that comes from the latest interaction."""
        guild_id = self._latest.guild_id if self._latest else self._guild_id
        return jump_url(guild_id, self._channel_id, message_id)

    def can_reach(self) -> bool:
        return self.has_channel or self._token() is not None

    def obstacle(self, interaction: Interaction | None = None) -> Refusal | None:
        """What kept the bot's own token from the channel at the latest interaction."""
        used = interaction or self._latest
        return obstacle_to_posting(used) if used and self._guild_id else None

    async def wait_for_pacer(self, message_id: int | None) -> None:
        """Wait for the pacer if `edit` would need it. It is apart so that it holds up no press."""
        if self.has_channel and not self._token_for(message_id):
            await self._context.pacer.wait()

    async def edit(self, message_id: int, view: View, files: Sequence[discord.File] = ()) -> None:
        content = editing(view, files)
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
        await with_timeout(self.message(message_id).edit(**content))

    async def send(
        self,
        view: View,
        pings: Sequence[int] = (),
        nonce: str | None = None,
        files: Sequence[discord.File] = (),
        *,
        once: bool = False,
    ) -> Posted:
        """Post a message, by the bot's token if possible: with a nonce, Discord drops a repeat."""
        content = posting(view, pings, files)
        token = self._token()
        if self.has_channel and not (token and (self.obstacle() or self._context.pacer.backlog)):
            nonce = nonce or secrets.token_hex(12)
            try:
                with suppress(*LOST_ANSWERS):
                    return await self._post(nonce=nonce, **content)
                # If that was posted after all, this only learns its id.
                return await self._post(nonce=nonce, **content)
            except discord.Forbidden:
                if not token:
                    raise
        if not token:
            raise NoRoute
        try:
            followed: Posted = await with_timeout(token.followup.send(wait=True, **content))
        except DISCORD_FAILURES as error:
            # A follow-up takes no nonce, so a second try could show twice.
            if once or (is_final(error) and not self.has_channel):
                raise NoRoute from error
            raise
        return followed

    async def announce(self, view: View, nonce: str, pings: Sequence[int] = ()) -> None:
        """Post a message at most once. It raises only if another try is safe and could help."""
        try:
            with suppress(NoRoute):
                await self.send(view, pings, nonce, once=True)
        except discord.HTTPException as error:
            if not is_final(error):
                raise
            self._context.services.metrics.note_failure(error)

    def nonce_holds(self, sent_at: int) -> bool:
        return self._context.services.now() - sent_at < NONCE_MS

    async def may_repeat(self, sent_at: int) -> bool:
        """Whether a message that may have gone out, with a nonce, can be sent again undoubled.

        Once the nonce is forgotten, only a silent channel shows that. The bot may read no more.
        """
        if self.nonce_holds(sent_at):
            return True
        await self._context.pacer.wait()
        channel = await with_timeout(self._context.client.fetch_channel(self._channel_id))
        last = getattr(channel, "last_message_id", None) or 0
        return discord.utils.snowflake_time(last) < moment(sent_at - NONCE_MS)

    async def remove(self, message: Posted | int) -> None:
        """Delete a message if that can be done. A leftover harms no match."""
        with suppress(NoRoute, *DISCORD_FAILURES):
            if isinstance(message, discord.WebhookMessage):
                await with_timeout(message.delete())
                return
            message_id = message if isinstance(message, int) else message.id
            await self.wait_for_pacer(message_id)
            token = self._token_for(message_id)
            await with_timeout(
                token.delete_original_response() if token else self.message(message_id).delete()
            )

    def message(self, message_id: int) -> discord.PartialMessage:
        if not self.has_channel:
            raise NoRoute
        return self._channel().get_partial_message(message_id)

    async def _post(self, **content: Any) -> Posted:
        await self._context.pacer.wait()
        for file in content["files"]:
            file.reset()
        return self.message((await with_timeout(self._channel().send(**content))).id)

    def _channel(self) -> discord.PartialMessageable:
        return self._context.client.get_partial_messageable(self._channel_id)

    def _token(self) -> Interaction | None:
        return self._latest if time.monotonic() < self._expires else None

    def _token_for(self, message_id: int | None) -> Interaction | None:
        return self._token() if message_id and message_id == self._edits else None
