"""What every cog shares: the way in for commands and presses."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import ShipBot
from bot.rules import Reason, Refusal
from cogs.ui.boards import Boards
from cogs.ui.kit import PREFIX
from cogs.ui.reply import Interaction, Reply, answering

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
Command = TypeVar("Command")


class Area(commands.Cog):
    def __init__(self, bot: ShipBot, boards: Boards) -> None:
        self.bot = bot
        self.boards = boards
        self.store = bot.store

    def admit(self, reply: Reply) -> None:
        """Raise a refusal to keep a member from all of this area's buttons."""


Route = tuple[Area, Callable[..., Awaitable[None]], list[Any]]


def anywhere(command: Command) -> Command:
    installs = app_commands.allowed_installs(guilds=True, users=True)
    contexts = app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    return installs(contexts(command))


def servers_only(command: Command) -> Command:
    installs = app_commands.allowed_installs(guilds=True, users=False)
    contexts = app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    return installs(contexts(command))


def pressed(action: str) -> Callable[[Handler], Handler]:
    """Marks the method that answers an action. Its annotations convert the id's arguments."""

    def mark(handler: Handler) -> Handler:
        handler.__dict__.setdefault("actions", []).append(action)
        return handler

    return mark


def check_server(reply: Reply) -> None:
    if reply.guest:
        raise Refusal(Reason.SERVER_ONLY)


class Door(commands.Cog):
    """Routes presses by id, so that none depends on a view kept in memory or goes unanswered."""

    def __init__(self, bot: ShipBot, areas: Sequence[Area]) -> None:
        self._bot = bot
        self._routes: dict[str, Route] = {}
        for area in areas:
            for _name, handler in inspect.getmembers(area, inspect.ismethod):
                for action in getattr(handler, "actions", ()):
                    _reply, *arguments = inspect.signature(handler).parameters.values()
                    self._routes[action] = area, handler, [each.annotation for each in arguments]
        bot.tree.interaction_check = self._admit  # type: ignore[method-assign]
        bot.tree.error(self._command_failed)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        self._bot.metrics.presses.inc()
        async with answering(interaction) as reply:
            self._check_open()
            area, handler, arguments = self._route(interaction.data)
            area.admit(reply)
            await handler(reply, *arguments)

    def _route(self, data: Any) -> Route:
        try:
            prefix, action, *given = data["custom_id"].split(":")
            area, handler, kinds = self._routes[action if prefix == PREFIX else ""]
            return area, handler, [kind(value) for kind, value in zip(kinds, given, strict=True)]
        except (KeyError, ValueError):
            raise Refusal(Reason.UNKNOWN_CONTROL) from None

    async def _admit(self, interaction: Interaction) -> bool:
        self._bot.metrics.commands.inc()
        async with answering(interaction) as reply:
            self._check_open()
            self._bot.command_limit.spend(reply.user_id)
            return True
        return False

    def _check_open(self) -> None:
        if self._bot.chores.closing:
            raise Refusal(Reason.RESTARTING)

    async def _command_failed(
        self, interaction: Interaction, error: app_commands.AppCommandError
    ) -> None:
        """The library turned the command down before any of our code ran."""
        async with answering(interaction):
            if isinstance(error, app_commands.CommandInvokeError):
                raise error.original
            raise Refusal(Reason.UNKNOWN_CONTROL)
