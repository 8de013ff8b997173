"""Logging in to Discord, with failures that a host can act on."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord
import yarl

from bot.client import ShipBot, proxy_options
from bot.platform import internals
from bot.platform.failures import BLOCKING, DISCORD_FAILURES, Blocked, with_timeout, words_for_block
from bot.platform.registration import ForeignCommands
from bot.settings import Settings
from data.errors import reason

log = logging.getLogger(__name__)

PORTAL = "https://discord.com/developers/applications"
TOKEN_STEPS = f"""There is no DISCORD_TOKEN. To get one:
  1. Open {PORTAL} and press New Application.
  2. On its Bot page, press Reset Token and copy the token.
  3. Put DISCORD_TOKEN=<the token> in a file named .env in this folder, or in the environment."""
NO_TOKEN = f"{TOKEN_STEPS}\nTo look around without a token: shipbot demo"
WRONG_TOKEN = (
    f"Discord rejected DISCORD_TOKEN. At {PORTAL}, open your application's Bot page, "
    "press Reset Token and copy the new one. The client secret is not the token."
)
SPARE_LOGINS = 50  # never spent on a start, so that running shards can still reconnect


class CannotConnect(Exception):
    pass


def choose_api(settings: Settings) -> None:
    if settings.discord_api_url:
        internals.use_api(settings.discord_api_url)


@contextmanager
def explaining_failures(settings: Settings) -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise CannotConnect(WRONG_TOKEN) from None
    except ForeignCommands as error:
        raise CannotConnect(str(error)) from None
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the gateway with code {error.code}."
        advice = " Set a higher SHARD_COUNT, or none." if error.code in (4010, 4011) else ""
        raise CannotConnect(WRONG_TOKEN if error.code == 4004 else closed + advice) from None
    except (*DISCORD_FAILURES, discord.GatewayNotFound) as error:
        raise _out_of_reach("Discord", internals.api_url(), error, settings) from None


def _out_of_reach(what: str, url: str, error: Exception, settings: Settings) -> CannotConnect:
    if isinstance(error, discord.GatewayNotFound) and isinstance(error.__cause__, Exception):
        error = error.__cause__
    if isinstance(error, Blocked):
        return CannotConnect(str(error))
    if isinstance(error, aiohttp.WSServerHandshakeError) and error.status in BLOCKING:
        return CannotConnect(words_for_block(error.status, error.headers or {}))
    why, way, suspects = reason(error)[:200].rstrip("."), "", "this machine's network"
    if proxy := settings.proxy:
        way, suspects = f" through the proxy at {proxy.address}", "DISCORD_PROXY_URL"
        if getattr(error, "status", None) == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            why = "the proxy wants a user name and password that it knows"
    if url == settings.discord_gateway_url:
        suspects += " and DISCORD_GATEWAY_URL"
    elif url == (settings.discord_api_url or "").rstrip("/"):
        suspects += " and DISCORD_API_URL"
    host = yarl.URL(url).host
    return CannotConnect(f"Cannot reach {what} at {host}{way}: {why}. Check {suspects}.")


async def choose_gateway(bot: ShipBot) -> None:
    """Take Discord's advice on shards, and wait if logins are running out."""
    settings = bot.settings
    try:
        shards, url, logins = await with_timeout(internals.gateway_advice(bot))
    except discord.GatewayNotFound:
        if not settings.discord_gateway_url:  # a gateway proxy keeps that count itself
            raise
    else:
        bot.shard_count = settings.shard_count or shards
        needed = len(settings.shard_ids or range(bot.shard_count))
        await asyncio.sleep(
            _pause(needed, logins["total"], logins["remaining"], logins["reset_after"])
        )
    gateway = settings.discord_gateway_url or url
    internals.use_gateway(gateway)
    await check_gateway(settings, gateway)


def _pause(needed: int, total: int, remaining: int, reset_after_ms: int) -> float:
    """How long to wait before logging in. Using up the day's logins would reset the token."""
    starts_left = (remaining - SPARE_LOGINS) // needed
    if starts_left < 1:
        raise CannotConnect(
            f"Only {remaining} of today's {total} Discord logins are left, and using them all "
            f"resets the token. Start again in {reset_after_ms // 60_000 + 1} minutes."
        )
    if remaining > total / 2:
        return 0
    seconds = reset_after_ms / 1000 / starts_left
    log.warning("Only %d Discord logins are left today, so waiting %.0f s", remaining, seconds)
    return seconds


async def check_gateway(settings: Settings, url: str) -> None:
    """Fail if the gateway is out of reach. The library would retry for ever, with tracebacks."""
    try:
        async with aiohttp.ClientSession() as session:
            socket = await with_timeout(session.ws_connect(url, **proxy_options(settings)))
            await socket.close()
    except (aiohttp.ClientError, OSError) as error:
        raise _out_of_reach("Discord's gateway", url, error, settings) from None
