"""`shipbot`. Each command imports what it needs itself, so that the small ones start quickly."""

import io
import sys

import click

from bot.cli import coaching, hosting, records
from bot.cli.shared import writing


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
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
