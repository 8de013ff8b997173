"""Commands that write and check match records."""

import json
import sys
from typing import BinaryIO

import click

from bot.cli.shared import BAD_INPUT, FAILED, Progress, complete, fail, settings


@click.command()
@click.option("--all", "everything", is_flag=True, help="Add voyages and matches with no result.")
def export(everything: bool) -> None:
    """Print each finished match as one line of JSON, also while the bot runs."""
    from bot.play.modes import Kind
    from bot.play.rows import Unreadable, read_table
    from bot.play.table import Ending
    from bot.record import record
    from data.store import Store

    async def write(url: str) -> None:
        progress, count = Progress("Matches exported"), 0
        async with Store(url) as store:
            await store.database.open_to_read()
            async for stored in store.matches.ended():
                won = stored.row.ending == Ending.WON and stored.row.kind != Kind.VOYAGE
                if stored.events and (won or everything):
                    try:
                        click.echo(json.dumps(record(read_table(stored))))
                    except Unreadable as error:
                        click.echo(f"Left out: {error}", err=True)
                    progress(count := count + 1)

    complete(write(settings().database_url.get_secret_value()))


@click.command()
@click.argument("file", type=click.File("rb"))
def verify(file: BinaryIO) -> None:
    """Check the records in FILE: commitment, dice and rules.

    Exits with 0 if all hold, 1 at the first thing that does not, 2 if FILE is no record.
    """
    from bot.verify import Mismatch, NotARecord, check, read_records

    try:
        records = read_records(file.read())
    except NotARecord as error:
        fail(f"That file is no match record: {error}.", BAD_INPUT)
    progress = Progress("Checking")
    for done, claimed in enumerate(records):
        try:
            check(claimed)
        except Mismatch as mismatch:
            click.echo(f"Match {claimed.id} does not hold: {mismatch}")
            sys.exit(FAILED)
        progress(done, len(records))
    if len(records) > 1:
        click.echo(f"All {len(records):,} matches hold: commitment, dice and rules.")
    else:
        click.echo(f"Match {records[0].id} holds: commitment, dice and rules.")
        click.echo(f"Compare with Discord: commitment {records[0].commitment}")
        click.echo(f"                      message id {records[0].message_id}")


COMMANDS = (export, verify)
