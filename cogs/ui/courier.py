"""Reaches a channel when no interaction is waiting for its answer."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import discord

from bot.client import ShipBot, now
from bot.failures import (
    DISCORD_FAILURES,
    LOST_ANSWERS,
    UNKNOWN_MESSAGE,
    error_code,
    is_final,
    promptly,
)
from bot.internals import lighten
from cogs.ui import words
from cogs.ui.kit import View
from cogs.ui.pacer import Pacer
from cogs.ui.reply import NO_PINGS, Interaction, Reply, note_failure, pinging

TOKEN_LIFE = 14 * 60_000  # of Discord's 15 minutes

Posted = discord.PartialMessage | discord.WebhookMessage


class NoRoute(Exception):
    """The bot is a guest here, or the message is private, and the last token has expired."""


class Courier:
    """Two routes: the latest interaction's token while it lasts, and the bot's own, paced."""

    __slots__ = ("_bot", "_channel_id", "_edits", "_expires", "_latest", "_pacer", "has_channel")

    def __init__(self, bot: ShipBot, pacer: Pacer, channel_id: int, *, has_channel: bool) -> None:
        self.has_channel = has_channel
        self._bot = bot
        self._pacer = pacer
        self._channel_id = channel_id
        self._latest: Interaction | None = None
        self._edits: int | None = None
        self._expires = 0

    def remember(self, reply: Reply) -> None:
        """Keep the token of an interaction that has been answered."""
        self._latest, self._edits = reply.interaction, reply.edits
        self._expires = reply.received_at + TOKEN_LIFE
        lighten(reply.interaction)

    def fresh(self) -> "Courier":
        return Courier(self._bot, self._pacer, self._channel_id, has_channel=self.has_channel)

    def can_reach(self) -> bool:
        return self.has_channel or self._token() is not None

    def lacking(self, interaction: Interaction | None = None) -> list[str]:
        """The permissions that the channel route needed and lacked at the latest interaction."""
        used = interaction or self._latest
        return words.missing_to_post(used) if used and self.has_channel else []

    async def wait_turn(self, message_id: int | None) -> None:
        """Call this before `edit`. It is apart so that the wait holds up no press."""
        if self.has_channel and not self._token_for(message_id):
            await self._pacer.wait()

    async def edit(self, message_id: int, view: View, files: Sequence[discord.File] = ()) -> None:
        content: dict[str, Any] = {"view": view, "allowed_mentions": NO_PINGS}
        if files:
            content["attachments"] = files
        if token := self._token_for(message_id):
            try:
                await promptly(token.edit_original_response(**content))
                return
            except discord.HTTPException as error:
                if not is_final(error) or error_code(error) == UNKNOWN_MESSAGE:
                    raise
                self._expires = 0
                for file in files:
                    file.reset()
                await self.wait_turn(message_id)
        await promptly(self.message(message_id).edit(**content))

    async def send(
        self,
        view: View,
        pings: Sequence[int] = (),
        nonce: str | None = None,
        files: Sequence[discord.File] = (),
        *,
        once: bool = False,
    ) -> Posted:
        """The channel route comes first: with a nonce, Discord drops a repeat of a message."""
        content: dict[str, Any] = {
            "view": view,
            "allowed_mentions": pinging(pings),
            "files": list(files),
        }
        token = self._token()
        if self.has_channel and not (token and (self.lacking() or self._pacer.backlog)):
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
            followed: Posted = await promptly(token.followup.send(wait=True, **content))
        except DISCORD_FAILURES as error:
            # A follow-up takes no nonce, so a second try could show twice.
            if once or (is_final(error) and not self.has_channel):
                raise NoRoute from error
            raise
        return followed

    async def announce(self, view: View, nonce: str) -> None:
        """This fails only if another try could help, and could not double the message."""
        try:
            with suppress(NoRoute):
                await self.send(view, nonce=nonce, once=True)
        except discord.HTTPException as error:
            if not is_final(error):
                raise
            note_failure(self._bot, error)

    async def remove(self, message: Posted | int) -> None:
        """As far as it can be done: a leftover message harms no match."""
        with suppress(NoRoute, *DISCORD_FAILURES):
            if isinstance(message, discord.WebhookMessage):
                await promptly(message.delete())
                return
            message_id = message if isinstance(message, int) else message.id
            await self.wait_turn(message_id)
            token = self._token_for(message_id)
            await promptly(
                token.delete_original_response() if token else self.message(message_id).delete()
            )

    def message(self, message_id: int) -> discord.PartialMessage:
        if not self.has_channel:
            raise NoRoute
        return self._channel().get_partial_message(message_id)

    async def _post(self, **content: Any) -> Posted:
        await self._pacer.wait()
        for file in content["files"]:
            file.reset()
        return self.message((await promptly(self._channel().send(**content))).id)

    def _channel(self) -> discord.PartialMessageable:
        return self._bot.get_partial_messageable(self._channel_id)

    def _token(self) -> Interaction | None:
        return self._latest if now() < self._expires else None

    def _token_for(self, message_id: int | None) -> Interaction | None:
        return self._token() if message_id and message_id == self._edits else None
