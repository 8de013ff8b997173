"""What the commands share: settings, printing, one-line failures and progress."""

import asyncio
import sys
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TypeVar

import click

from bot.hosting.logs import start_logging
from bot.settings import BadSettings, Settings, load_settings
from data.errors import FaultyQuery, StoreError, Unusable

T = TypeVar("T")

FAILED, BAD_INPUT = 1, 2


def fail(message: object, code: int = FAILED) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(code)


@contextmanager
def writing() -> Iterator[None]:
    """Fail with the cause if output cannot be written, such as a full disk or a closed pipe."""
    try:
        yield
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try the same write again as it exits
        fail(f"Cannot write the output, so it is incomplete: {error.strerror}.")


def say(line: str) -> None:
    with writing():
        click.echo(line)


def settings() -> Settings:
    try:
        loaded, warnings = load_settings()
    except BadSettings as error:
        fail(error, BAD_INPUT)
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    start_logging(loaded)
    return loaded


def complete(
    work: Coroutine[Any, Any, T], new_loop: Callable[[], asyncio.AbstractEventLoop] | None = None
) -> T:
    try:
        with asyncio.Runner(loop_factory=new_loop) as runner:
            return runner.run(work)
    except BadSettings as error:
        fail(error, BAD_INPUT)
    except Unusable as error:
        fail(error)
    except StoreError as error:
        fail(f"The database failed: {error}")
    except FaultyQuery as error:
        fail(f"The database turned down a query: {error}")


class Progress:
    """A line on stderr about once a second. Quick work shows nothing."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._shown = time.monotonic()

    def __call__(self, done: int, total: int | None = None) -> None:
        if time.monotonic() - self._shown >= 1:
            self._shown = time.monotonic()
            amount = f"{done / total:.0%}" if total else f"{done:,}"
            click.echo(f"{self._what}: {amount}", err=True)
