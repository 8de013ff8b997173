"""The optional HTTP port: /healthz and Prometheus /metrics."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.client import ShipBot
from bot.settings import BadSettings
from data.errors import StoreError


@asynccontextmanager
async def health_port(bot: ShipBot) -> AsyncIterator[None]:
    host, port = bot.settings.health_host, bot.settings.health_port
    if port is None:
        yield
        return
    from aiohttp import web  # 2 MB that most hosts can do without

    async def healthz(request: web.Request) -> web.Response:
        database = False
        if bot.has_store:  # a read would make the file that a start has yet to allow
            with suppress(StoreError):
                await bot.services.store.note("health")
                database = True
        checks = {"gateway": bot.is_ready() and bot.all_connected, "database": database}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(request: web.Request) -> web.Response:
        body = generate_latest(bot.services.metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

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
