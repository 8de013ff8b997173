"""The life of `shipbot run`, from the first check to a clean exit."""

import asyncio
import logging
import signal
import sys

from bot.client import ShipBot
from bot.hosting.connection import choose_api, choose_gateway, explaining_failures
from bot.hosting.health import health_port
from bot.platform import footprint, internals
from bot.settings import Settings
from data.errors import Unusable

log = logging.getLogger(__name__)


async def run(settings: Settings, token: str) -> None:
    """Play until a signal comes, or another bot takes over the database."""
    footprint.keep_heap_small()
    internals.use_fast_json()
    choose_api(settings)
    # A thread that draws a chart hands back to the event loop in 1 ms, not 5.
    sys.setswitchinterval(0.001)
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):  # the loop's own handlers are Unix-only
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    bot, lost_claim = ShipBot(settings), asyncio.Event()
    bot.services.store.database.backend.on_claim_lost.subscribe(lost_claim.set)
    playing = asyncio.create_task(_play(bot, token))
    reasons = [asyncio.create_task(event.wait()) for event in (stop, lost_claim)]
    await asyncio.wait([playing, *reasons], return_when=asyncio.FIRST_COMPLETED)
    if playing.done():
        return playing.result()
    log.info("Stopping")
    playing.cancel()
    await asyncio.wait([playing])
    if lost_claim.is_set():
        raise Unusable("Another bot took over these shards while the database was away.")
    return None


async def _play(bot: ShipBot, token: str) -> None:
    async with bot:
        await bot.open_store()
        async with health_port(bot):
            with explaining_failures(bot.settings):
                await bot.login(token)
                await choose_gateway(bot)
                internals.collect_fully_once_an_hour()
                await bot.connect()
