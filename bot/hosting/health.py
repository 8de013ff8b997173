"""The optional HTTP port: /healthz and Prometheus /metrics."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.client import ShipBot
from bot.settings import BadSettings
from data.errors import StoreError


@asynccontextmanager
async def health_port(bot: ShipBot) -> AsyncIterator[None]:
    host, port = bot.settings.health_host, bot.settings.health_port
    if port is None:
        yield
        return
    # These take 3 MB, which most hosts can do without.
    from aiohttp import web

    from bot.hosting.prometheus import Exporter

    exporter = Exporter(bot)

    async def healthz(request: web.Request) -> web.Response:
        database = False
        if bot.has_store:  # a read would make the file that a start has yet to allow
            with suppress(StoreError):
                await bot.services.store.note("health")
                database = True
        checks = {"gateway": bot.is_ready() and bot.all_connected, "database": database}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(request: web.Request) -> web.Response:
        return web.Response(body=exporter.page(), headers={"Content-Type": exporter.content_type})

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            why = f"Cannot listen on {host}:{port}: {error.strerror}."
            raise BadSettings(f"{why} Change HEALTH_PORT or HEALTH_HOST.") from None
        yield
    finally:
        await runner.cleanup()
