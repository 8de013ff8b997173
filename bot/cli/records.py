"""The commands `export` and `verify`, which write and check match records."""

import json
import sys
from contextlib import suppress
from typing import BinaryIO

import click

from bot.cli.shared import BAD_INPUT, FAILED, Progress, complete, fail, say, settings


@click.command()
@click.option(
    "--all", "everything", is_flag=True, help="Add solo games and matches with no result."
)
def export(everything: bool) -> None:
    """Print each finished match as one line of JSON, also while the bot runs."""
    from bot.records.record import record
    from bot.tables.modes import Kind
    from bot.tables.rows import Unreadable, read_table
    from bot.tables.table import Ending
    from data.engine import files
    from data.store import Store

    async def write(url: str) -> None:
        progress, count = Progress("Matches exported"), 0
        async with Store(url) as store:
            await store.database.require()
            async for stored in store.matches.ended():
                won = stored.row.ending == Ending.WON and stored.row.kind not in (
                    Kind.VOYAGE,
                    Kind.ENTRY,
                )
                if stored.events and (won or everything):
                    try:
                        say(json.dumps(record(read_table(stored))))
                    except Unreadable as error:
                        click.echo(f"Left out: {error}", err=True)
                    progress(count := count + 1)

    url = settings().database_url
    with suppress(OSError):  # the output may have no descriptor
        files.tighten(sys.stdout.fileno())
    complete(write(url))


@click.command()
@click.argument("file", type=click.File("rb"))
def verify(file: BinaryIO) -> None:
    """Check the records in FILE: commitment, dice and rules.

    Exits with 0 if all hold, 1 at the first thing that does not, 2 if FILE is no record.
    """
    from bot.records.verify import Mismatch, NotARecord, check, shown, stream_records

    progress, count = Progress("Matches checked"), 0
    try:
        for claimed in stream_records(file):
            check(claimed)
            progress(count := count + 1)
    except NotARecord as error:
        fail(f"That file is no match record: {error}.", BAD_INPUT)
    except OSError as error:
        fail(f"Cannot read that file: {error.strerror}.", BAD_INPUT)
    except Mismatch as mismatch:
        say(f"Match {shown(claimed.id)} does not hold: {mismatch}")
        sys.exit(FAILED)
    if count > 1:
        say(f"All {count:,} matches hold: commitment, dice and rules.")
    else:
        say(f"Match {shown(claimed.id)} holds: commitment, dice and rules.")
        say(f"Compare with Discord: commitment {shown(claimed.commitment)}")
        say(f"                      message id {shown(claimed.message_id)}")


COMMANDS = (export, verify)
