"""Commands that run the bot and look after it."""

import logging
import os
import signal
import sys
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from bot.cli.shared import BAD_INPUT, FAILED, Progress, complete, fail, say, settings
from bot.hosting.logs import hide_secrets, hide_secrets_in
from bot.settings import BadSettings, load_settings

DEMO_NEEDS = ("simcord", "av", "linkify_it", "markdown_it", "regex")


@click.command()
@click.option("--or-demo", is_flag=True, help="With no token, open the demo instead.")
@click.pass_context
def run(context: click.Context, or_demo: bool) -> None:
    """Connect to Discord and play."""
    chosen = settings()
    if chosen.discord_token is None:
        from bot.hosting.connection import NO_TOKEN, TOKEN_STEPS

        if not or_demo:
            fail(NO_TOKEN, BAD_INPUT)
        say(f"{TOKEN_STEPS}\n\nOpening the demo now.")
        context.invoke(demo)
        return
    for number in (signal.SIGINT, signal.SIGTERM):  # the imports take a second
        signal.signal(number, lambda *_: os._exit(0))
    from bot.hosting import process as runner
    from bot.hosting.connection import CannotConnect
    from bot.hosting.loop import new_loop
    from data.engine.files import tighten

    tighten(Path(".env"))  # which may hold the token

    try:
        complete(runner.run(chosen, chosen.discord_token), new_loop)
    except CannotConnect as error:
        fail(error)


@click.command()
@click.option("--transcript", is_flag=True, help="Play one match, print the boards and exit.")
@click.option("--port", type=click.IntRange(1, 65535), help="The local port. Default: a free one.")
def demo(transcript: bool, port: int | None) -> None:
    """Try the bot in a browser, with no token."""
    if not all(map(find_spec, DEMO_NEEDS)):
        fail(
            'The demo needs the `demo` extra. Install ".[demo]" from the checkout, '
            "with the pip, pipx or uv that installed the bot.",
            BAD_INPUT,
        )
    logging.getLogger("discord").setLevel(logging.ERROR)  # SimCord's import makes a bare client
    from simcord import SetupError

    from bot import demo

    logging.getLogger("bot").setLevel(logging.WARNING)  # its invite link would be a fake

    def announce(url: str) -> None:
        say(f"The demo is at {url}\nPress Ctrl+C to stop.")
        if sys.stdout.isatty():
            webbrowser.open(url)

    # Stop as Ctrl+C does, which deletes the throwaway database.
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        with suppress(KeyboardInterrupt):
            complete(demo.transcript(say) if transcript else demo.serve(port, announce))
    except (SetupError, OSError) as error:
        fail(f"The demo cannot start: {error}")


@click.command()
def doctor() -> None:
    """Check the settings, token, database, commands and emoji."""
    from bot.hosting import doctor

    async def report() -> bool:
        failed = False
        async for verdict, subject, words in doctor.examine():
            say(f"{verdict:<7}{subject}: {words}")
            failed |= verdict == doctor.FAILED
        return failed

    with suppress(BadSettings):  # which the report tells of
        hide_secrets_in(load_settings()[0])
    if complete(report()):
        sys.exit(FAILED)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, force: bool) -> None:
    """Copy the database to FILE, also while the bot runs."""
    from data.engine import transfer
    from data.engine.url import may_hold_secret
    from data.store import Store

    async def copy(url: str) -> None:
        async with Store(url) as store:
            await transfer.backup(store.database, file, Progress("Backing up"))
            say(f"Backed up {store.database.backend.name} to {file}")

    if may_hold_secret(str(file)) and not os.access(file, os.F_OK):
        fail("FILE is the file to write. The database to copy is DATABASE_URL.", BAD_INPUT)
    if file.exists() and not force:
        fail(f"{file} exists. Choose another name, or pass --force to replace it.")
    complete(copy(settings().database_url))


@click.command("copy-db")
@click.argument("source")
@click.argument("target")
def copy_db(source: str, target: str) -> None:
    """Copy everything to an empty database. Each is a database URL or a SQLite file."""
    from data.engine import transfer
    from data.records import Shards
    from data.store import Store

    async def copy(*places: str) -> dict[str, int]:
        urls = [place if "://" in place else f"sqlite:///{place}" for place in places]
        async with Store(urls[0]) as old, Store(urls[1]) as new:
            hide_secrets(*urls)
            if old.database.backend.name == new.database.backend.name:
                fail("SOURCE and TARGET are the same database.", BAD_INPUT)
            await old.database.require()
            await old.database.backend.claim(Shards())  # moves made during the copy would be lost
            await new.database.claim(Shards())
            return await transfer.copy(old.database, new.database, Progress("Copying"))

    for table, count in complete(copy(source, target)).items():
        say(f"{count:>12,} {table}")
    say("Every count matches. Set DATABASE_URL to the target and start the bot.")


COMMANDS = (run, demo, doctor, backup, copy_db)
