"""`shipbot`. Each command imports what it needs itself, so that the small ones start quickly."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from bot.cli import coaching, hosting, records
from bot.cli.shared import writing


class Discreet(click.Group):
    """Click's usage errors quote the arguments, which may be a database URL or a token."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = " ".join(args)  # whole, as the shell may have split a password
        with _without_secrets(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _without_secrets(ctx):
            return super().invoke(ctx)


@contextmanager
def _without_secrets(context: click.Context) -> Iterator[None]:
    try:
        yield
    except click.MissingParameter:
        raise
    except click.UsageError as error:
        from data.engine.url import may_hold_secret

        if not may_hold_secret(context.meta["typed"]):
            raise
        raise click.UsageError(
            "The arguments do not fit, and are not repeated because they may hold a secret. "
            "Only copy-db takes database URLs, each in quotes. Settings go in .env.",
            error.ctx,
        ) from None


@click.group(cls=Discreet, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ship-captain-crew")
def main() -> None:
    """Ship, Captain, Crew for Discord."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe cannot take emoji
            stream.reconfigure(errors="replace")


for command in (*hosting.COMMANDS, *records.COMMANDS, *coaching.COMMANDS):
    main.add_command(command)
for command in (main, *main.commands.values()):  # click prints --help and --version as it parses
    command.parse_args = writing()(command.parse_args)  # type: ignore[method-assign]
