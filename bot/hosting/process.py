"""The life of `shipbot run`, from the first check to a clean exit."""

import asyncio
import importlib
import logging
import signal
import sys

from bot.client import EXTENSION, ShipBot
from bot.daily.places import read_names
from bot.hosting.connection import CannotConnect, choose_api, choose_gateway, explaining_failures
from bot.hosting.health import health_port
from bot.i18n import LANGUAGES, catalogue
from bot.platform import footprint, garbage
from bot.settings import Settings
from data.errors import Unusable

log = logging.getLogger(__name__)


class HostedBot(ShipBot):
    """Makes sure of the gateway first, so that no upload's rate limit stands in the way of that."""

    async def setup_hook(self) -> None:
        await choose_gateway(self)
        await super().setup_hook()


async def run(settings: Settings, token: str) -> None:
    """Play until a signal comes, or it turns out that this bot must not go on."""
    footprint.keep_heap_small()
    choose_api(settings)
    # A thread that draws a chart hands back to the event loop in 1 ms, not 5.
    sys.setswitchinterval(0.001)
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):  # the loop's own handlers are Unix-only
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    bot, faults = HostedBot(settings), list[Exception]()

    def give_up(fault: Exception) -> None:
        faults.append(fault)
        stop.set()

    taken_over = Unusable("Another bot took over these shards while the database was away.")
    bot.services.store.database.backend.on_claim_lost.subscribe(lambda: give_up(taken_over))
    bot.publisher.on_refused.subscribe(lambda error: give_up(CannotConnect(str(error))))
    playing, stopping = asyncio.create_task(_play(bot, token)), asyncio.create_task(stop.wait())
    await asyncio.wait([playing, stopping], return_when=asyncio.FIRST_COMPLETED)
    if playing.done():
        return playing.result()
    log.info("Stopping")
    playing.cancel()
    await asyncio.wait([playing])
    if faults:
        raise faults[0]
    return None


def _load() -> None:
    """The texts come first, so that the cogs reuse the memory that reading them takes."""
    read_names()
    for language in LANGUAGES:
        catalogue(language)
    importlib.import_module(EXTENSION)


async def _play(bot: ShipBot, token: str) -> None:
    async with bot:
        opening = asyncio.create_task(bot.open_store())
        await asyncio.sleep(0)  # a thread now reads the file for damage, meanwhile
        _load()
        collector = garbage.Collector()
        await opening
        async with health_port(bot):
            with explaining_failures(bot.settings):
                await bot.login(token)
                collector.take_over()
                await bot.connect()
