"""Answers one interaction in time, and turns any error on the way into a private message."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import discord

from bot.i18n import _, closest_language, speaking
from bot.metrics import Metrics
from bot.platform import internals
from bot.platform.failures import AUTOMOD, DISCORD_FAILURES, error_code, with_timeout
from bot.platform.locale import community_language
from bot.platform.origin import Origin, origin_of
from bot.rules import Refusal
from bot.services import Services
from cogs.ui.components import RED, View, notice
from cogs.ui.names import looks
from cogs.ui.plain_text import as_plain_text
from cogs.ui.refusal import refusal_view
from data.errors import StoreError
from data.records import NO_SERVER, Player, Server

log = logging.getLogger(__name__)

Interaction = discord.Interaction[discord.Client]
T = TypeVar("T")

DEFER_AFTER = 1.8  # of Discord's 3 seconds
NO_PINGS = discord.AllowedMentions.none()


class RoleId(int):
    """Among the ids that a message pings, one that is a role's and not a member's."""


def posting(view: View, pings: Sequence[int], files: Sequence[discord.File]) -> dict[str, Any]:
    """The library's arguments for a new public message. One that pings goes as plain text."""
    shown = as_plain_text(view) | {"suppress_embeds": True} if pings else {"view": view}
    return {**shown, "allowed_mentions": _only(pings), "files": list(files)}


def editing(view: View, files: Sequence[discord.File], pings: Sequence[int] = ()) -> dict[str, Any]:
    """The same for an edit, which notifies nobody. Without pings, plain text becomes a card."""
    shown = as_plain_text(view) if pings else {"view": view, "content": None}
    return {**shown, "attachments": files, "allowed_mentions": _only(pings) if pings else NO_PINGS}


def _only(ids: Sequence[int]) -> discord.AllowedMentions:
    roles = [discord.Object(id) for id in ids if isinstance(id, RoleId)]
    users = [discord.Object(id) for id in ids if not isinstance(id, RoleId)]
    return discord.AllowedMentions(
        everyone=False, roles=roles or False, replied_user=False, users=users
    )


class Reply:
    """One interaction: who made it and where, and the ways to answer it.

    Each way but `ask` works whether or not the interaction has been answered before.
    """

    def __init__(self, interaction: Interaction, services: Services) -> None:
        self.interaction = interaction
        self._services = services
        self.user_id = interaction.user.id
        self.channel_id = interaction.channel_id or 0
        self.message_id = interaction.message.id if interaction.message else None
        self.origin = origin_of(interaction)
        self.received_at = time.monotonic()
        self.edits: int | None = None  # the message that the token can edit from here on
        self._first = asyncio.Lock()
        self._answered = False
        self._thinking = False

    @property
    def guest(self) -> bool:
        """Whether this is a DM, or a server that has not added the app."""
        return self.origin is Origin.GUEST

    @property
    def alone(self) -> bool:
        """Whether nobody else could see a table here."""
        interaction = self.interaction
        if interaction.guild_id is None:
            return interaction.context.dm_channel
        return self.guest and not interaction.permissions.use_external_apps

    @property
    def guild_id(self) -> int:
        return NO_SERVER if self.guest else self.interaction.guild_id or NO_SERVER

    @property
    def server(self) -> Server:
        return self._services.store.servers[self.guild_id]

    @property
    def is_admin(self) -> bool:
        return (
            self.interaction.permissions.manage_guild or self.interaction.permissions.administrator
        )

    @property
    def on_private_message(self) -> bool:
        """Whether this is a press on a message that only this member sees."""
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    @property
    def language(self) -> str:
        return closest_language(self.interaction.locale.value)

    @property
    def server_language(self) -> str:
        """That of a public message which this member opens."""
        guild = None if self.alone else self.interaction.guild
        community = community_language(guild, self.interaction.guild_locale)
        return self.server.language or community or self.language

    @property
    def player(self) -> Player:
        return self.seated(self.interaction.user)

    def seated(self, user: discord.abc.User, *, ready: bool = True) -> Player:
        # Guests' names are stored together, so one server's nickname must not go in.
        names = (None if self.guest else user.display_name, user.global_name)
        return Player(user.id, next((n for n in names if n and looks(n)), user.name), ready)

    async def send_private(
        self, message: View | str, files: Sequence[discord.File] = ()
    ) -> int | None:
        """Answer with a message that only this member sees, and return its id."""
        view = notice(message) if isinstance(message, str) else message
        return await self._send(view=view, files=list(files), ephemeral=True)

    async def send_public(
        self, view: View, pings: Sequence[int] = (), files: Sequence[discord.File] = ()
    ) -> int | None:
        """Answer for all to see, and return the message's id."""
        return await self._send(**posting(view, pings, files))

    async def update(self, view: View, files: Sequence[discord.File] = ()) -> None:
        """Answer a press by changing its message."""
        async with self._first:
            if self._answered:
                await with_timeout(self.interaction.edit_original_response(**editing(view, files)))
                return
            if files:
                await self._answer(self.interaction.response.edit_message(**editing(view, files)))
            else:
                await self._answer(internals.update_unechoed(self.interaction, view))
            self.edits = self.message_id

    async def ask(self, modal: discord.ui.Modal) -> None:
        """Answer with a modal. Only a first answer can be one, so wait for nothing before this."""
        async with self._first:
            await self._answer(self.interaction.response.send_modal(modal))

    async def defer(self) -> None:
        """Tell Discord that the answer will come later."""
        async with self._first:
            if not self._answered:
                self._thinking = command = self.message_id is None
                await self._answer(self.interaction.response.defer(ephemeral=command))
                self.edits = self.message_id

    async def note_failure(self, error: Exception) -> None:
        """Count an answer that Discord failed, and tell the member if someone here can mend it."""
        self._services.metrics.note_failure(error)
        if error_code(error) in AUTOMOD:
            with suppress(*DISCORD_FAILURES):
                await self.send_private(_blocked())

    async def _send(self, **content: Any) -> int | None:
        interaction = self.interaction
        async with self._first:
            if not self._answered:
                self.edits = (
                    await self._answer(interaction.response.send_message(**content))
                ).message_id
                return self.edits or (await with_timeout(interaction.original_response())).id
            thinking, self._thinking = self._thinking, False
            if thinking and content.get("ephemeral"):
                # Only an edit can turn "thinking" into a Components v2 message.
                shown = {"view": content["view"], "attachments": content["files"]}
                self.edits = (await with_timeout(interaction.edit_original_response(**shown))).id
                return self.edits
            if thinking:  # or the follow-up would take its place, and be private like it
                await with_timeout(interaction.edit_original_response(content="🎲"))
            message = await with_timeout(
                internals.follow_ups(interaction).send(wait=True, **content)
            )
            if thinking:
                with suppress(*DISCORD_FAILURES):
                    await with_timeout(interaction.delete_original_response())
            return int(message.id)

    async def _answer(self, request: Awaitable[T]) -> T:
        self._answered = True  # after a failure too: it is too late for a second try
        try:
            answer = await with_timeout(request)
        except discord.HTTPException as error:
            self._answered = error.code not in AUTOMOD  # that leaves it open for other words
            raise
        self._services.metrics.note_reply(time.monotonic() - self.received_at)
        return answer


@asynccontextmanager
async def answering(interaction: Interaction, services: Services) -> AsyncIterator[Reply]:
    """The error boundary: whatever happens inside, the member is answered in time."""
    reply = Reply(interaction, services)
    services.tasks.watch(asyncio.current_task())
    if reply.origin is Origin.COMMANDS_ONLY:
        guild_id, now = reply.guild_id, services.now()
        if services.commands_only.note_use(guild_id, now):
            services.tasks.start(services.commands_only.save(guild_id, now))
    loop = asyncio.get_running_loop()
    late = loop.call_later(DEFER_AFTER, lambda: services.tasks.start(_defer(reply)))
    with speaking(reply.language):
        try:
            yield reply
        except Exception as error:
            with suppress(*DISCORD_FAILURES):
                if apology := _report(services.metrics, error):
                    await reply.send_private(apology)
        finally:
            late.cancel()


def _report(metrics: Metrics, error: Exception) -> View | None:
    if isinstance(error, Refusal):
        return refusal_view(error)
    if isinstance(error, StoreError):
        metrics.note_failure(error)
        words = _(
            "I could not reach my database, so that move was not made. Try again in a moment."
        )
        return notice(words, colour=RED)
    if isinstance(error, DISCORD_FAILURES):
        metrics.note_failure(error)
        if error_code(error) in AUTOMOD:
            return _blocked()
        return notice(_("Discord did not take my reply. Please try again."), colour=RED)
    metrics.errors["bug"] += 1
    log.error("An interaction failed", exc_info=error)
    return notice(_("Something went wrong on my side. The host's log has the details."), colour=RED)


def _blocked() -> View:
    words = _("This server's AutoMod blocked my message. An admin can exempt me from its rules.")
    return notice(words, colour=RED)


async def _defer(reply: Reply) -> None:
    with suppress(*DISCORD_FAILURES):
        await reply.defer()
