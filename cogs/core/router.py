"""Hands each press of a button or menu, or a modal's answer, to the method of its action."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import discord
import msgspec
from discord import app_commands
from discord.ext import commands

from bot.rules import Reason, Refusal
from bot.services import Services
from bot.tables.session import TableSession
from bot.tables.table import Table, Terms
from cogs.core.cog import FeatureCog, Number
from cogs.core.options import unpack
from cogs.delivery.reply import Interaction, Reply, answering
from cogs.ui.components import PREFIX

ROUTED = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Route(NamedTuple):
    """A handler, and what its annotations ask for."""

    cog: FeatureCog
    handler: Callable[..., Awaitable[None]]
    kinds: list[Any]  # of the id's arguments
    menu: Any  # the kind of what is picked, or None for a button


class ComponentRouter(commands.Cog):
    """Routes presses by their id, `ship:<action>:<arguments>`, so no view is kept in memory.

    A client can send any id and any values, so both are checked here, for every handler.
    """

    def __init__(self, services: Services, features: Sequence[FeatureCog]) -> None:
        self._services = services
        self._routes = {
            action: _route_to(cog, handler)
            for cog in features
            for _name, handler in inspect.getmembers(cog, inspect.ismethod)
            for action in getattr(handler, "actions", ())
        }

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in ROUTED:
            return
        data: Any = interaction.data
        prefix, _, rest = data["custom_id"].partition(":")
        if prefix != PREFIX:  # another program that uses this application may answer it
            return
        self._services.metrics.presses += 1
        async with answering(interaction, self._services) as reply:
            action, *given = rest.split(":")
            try:
                route = self._routes[action]
                arguments = [_read(*each) for each in zip(given, route.kinds, strict=True)]
                chosen = {"chosen": _read_menu(_values(data), route.menu)} if route.menu else {}
            except (KeyError, ValueError):
                raise Refusal(Reason.UNKNOWN_CONTROL) from None
            route.cog.admit(reply)
            for place, kind in enumerate(route.kinds):
                if kind is TableSession:
                    arguments[place] = await self._table(reply, arguments[place])
            await route.handler(reply, *arguments, **chosen)

    @commands.Cog.listener()
    async def on_app_command_error(
        self, interaction: Interaction, error: app_commands.AppCommandError
    ) -> None:
        """Answer a command that the library turned down before any of our code ran."""
        async with answering(interaction, self._services):
            if isinstance(error, app_commands.CommandInvokeError):
                raise error.original
            raise Refusal(Reason.UNKNOWN_CONTROL)

    async def _table(self, reply: Reply, match_id: int) -> TableSession:
        def belongs_here(table: Table) -> bool:
            same_server = not table.guest and table.guild_id == reply.guild_id
            # A live board that everyone sees is pressed in its own channel alone.
            travels = bool(table.ending or table.mode.private)
            return table.channel_id == reply.channel_id or (same_server and travels)

        return await self._services.tables.find(match_id, belongs_here)


def _route_to(cog: FeatureCog, handler: Callable[..., Awaitable[None]]) -> Route:
    _reply, *parameters = inspect.signature(handler).parameters.values()
    kinds = {each.name: each.annotation for each in parameters}
    menu = kinds.pop("chosen", None)
    return Route(cog, handler, list(kinds.values()), menu)


def _read(text: str, kind: Any) -> Any:
    """An id's argument or a menu's value. Raise `ValueError` if it is not of its kind."""
    if kind is Terms:
        return unpack(text)
    if fields := getattr(kind, "_fields", None):
        parts = zip(text.split(","), fields, strict=True)
        return kind(*(_read(part, kind.__annotations__[name]) for part, name in parts))
    is_id = kind in (int, TableSession)
    value = msgspec.convert(text, Number if is_id else kind, strict=False)
    if type(value) is int and str(value) != text:  # msgspec also takes 1e3 and 1.0
        raise ValueError("not a plain number")
    return value


def _values(data: Any) -> Any:
    """What was picked in a menu, or typed in a modal."""
    if "components" in data:
        return [label["component"]["value"] for label in data["components"]]
    return data["values"]


def _read_menu(values: list[str], kind: Any) -> Any:
    """All that was picked if the kind is a list, and otherwise the one value."""
    bare = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    if get_origin(bare) is list:
        return msgspec.convert([_read(each, *get_args(bare)) for each in values], kind)
    (only,) = values
    return _read(only, kind)
