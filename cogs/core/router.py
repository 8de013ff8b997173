"""Hands each press of a button or menu to the method that is marked for its action."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.rules import Reason, Refusal
from bot.services import Services
from cogs.core.cog import FeatureCog
from cogs.delivery.reply import Interaction, answering
from cogs.views.components import PREFIX

Route = tuple[FeatureCog, Callable[..., Awaitable[None]], list[Any]]


class ComponentRouter(commands.Cog):
    """Routes presses by their id, `ship:<action>:<arguments>`, so no view is kept in memory."""

    def __init__(self, services: Services, features: Sequence[FeatureCog]) -> None:
        self._services = services
        self._routes: dict[str, Route] = {}
        for cog in features:
            for _name, handler in inspect.getmembers(cog, inspect.ismethod):
                for action in getattr(handler, "actions", ()):
                    _reply, *arguments = inspect.signature(handler).parameters.values()
                    self._routes[action] = cog, handler, [each.annotation for each in arguments]

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        self._services.metrics.presses.inc()
        async with answering(interaction, self._services) as reply:
            cog, handler, arguments = self._route(interaction.data)
            cog.admit(reply)
            await handler(reply, *arguments)

    @commands.Cog.listener()
    async def on_app_command_error(
        self, interaction: Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Answer a command that the library turned down before any of our code ran."""
        async with answering(interaction, self._services):
            if isinstance(error, app_commands.CommandInvokeError):
                raise error.original
            raise Refusal(Reason.UNKNOWN_CONTROL)

    def _route(self, data: Any) -> Route:
        try:
            prefix, action, *given = data["custom_id"].split(":")
            cog, handler, kinds = self._routes[action if prefix == PREFIX else ""]
            return cog, handler, [kind(value) for kind, value in zip(kinds, given, strict=True)]
        except (KeyError, ValueError):
            raise Refusal(Reason.UNKNOWN_CONTROL) from None
