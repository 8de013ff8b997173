"""The base of every feature's cog, and the decorators that mark its commands and buttons."""

import functools
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Concatenate, ParamSpec, TypeVar

from discord import app_commands
from discord.ext import commands
from msgspec import Meta

from bot.rules import Reason, Refusal
from bot.services import Services
from cogs.delivery.reply import Interaction, Reply, answering
from data.errors import StoreError

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
Command = TypeVar("Command")
C = TypeVar("C", bound="FeatureCog")
P = ParamSpec("P")

Number = Annotated[int, Meta(ge=0, le=2**63 - 1)]  # that the database can hold


def one_of(*patterns: str) -> Meta:
    """Constrain a string to match one of these from end to end."""
    return Meta(pattern=rf"\A(?:{'|'.join(patterns)})\Z")  # `$` would let a newline follow


class FeatureCog(commands.Cog):
    """The commands and buttons of one feature."""

    admits_barred: ClassVar[bool] = False  # only for a cog through which nobody can play

    def __init__(self, services: Services) -> None:
        self.services = services
        self.store = services.store

    def admit(self, reply: Reply) -> None:
        """Raise a refusal to keep a member from all of this cog's commands and buttons."""
        if self.services.tasks.closing:
            raise Refusal(Reason.RESTARTING)
        if not self.admits_barred and reply.user_id in self.store.bars[reply.guild_id]:
            raise Refusal(Reason.BARRED)

    @contextmanager
    def in_several_writes(self) -> Iterator[None]:
        """If the store fails inside, say that the work is incomplete: some may have been done."""
        try:
            yield
        except StoreError as error:
            self.services.metrics.note_failure(error)
            raise Refusal(Reason.CUT_SHORT) from error


def answered(
    handler: Callable[Concatenate[C, Reply, P], Awaitable[None]],
) -> Callable[Concatenate[C, Interaction, P], Coroutine[Any, Any, None]]:
    """Run a command inside the error boundary and the rate limit, and hand it a `Reply`."""

    @functools.wraps(handler)
    async def callback(
        cog: C, interaction: Interaction, /, *args: P.args, **options: P.kwargs
    ) -> None:
        cog.services.metrics.commands += 1
        async with answering(interaction, cog.services) as reply:
            cog.admit(reply)
            cog.services.command_limit.spend(reply.user_id)
            await handler(cog, reply, *args, **options)

    return callback


def pressed(action: str) -> Callable[[Handler], Handler]:
    """Mark the method that answers a button, a menu or a modal.

    The router checks and converts the id's arguments by the method's annotations, which are
    msgspec's, and what was picked or typed by that of `chosen`. `Terms` are read as `pack` writes
    them, and any other named tuple field by field. For a `TableSession` it finds the table with
    that id, which must belong where the press was made.
    """

    def mark(handler: Handler) -> Handler:
        handler.__dict__.setdefault("actions", []).append(action)
        return handler

    return mark


def anywhere(command: Command) -> Command:
    """Offer a command in servers and DMs, also through a member's own install."""
    installs = app_commands.allowed_installs(guilds=True, users=True)
    contexts = app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    return installs(contexts(command))


def servers_only(command: Command) -> Command:
    """Offer a command only in servers that have added the app."""
    installs = app_commands.allowed_installs(guilds=True, users=False)
    contexts = app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    return installs(contexts(command))
