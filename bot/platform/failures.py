"""The ways in which a request to Discord fails."""

import asyncio
import math
import time
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from typing import TypeVar

import aiohttp
import discord

T = TypeVar("T")

# aiohttp wraps the network's other errors, so a bare OSError is about a file or the like.
LOST_ANSWERS = (aiohttp.ClientError, ConnectionError, TimeoutError)
DISCORD_FAILURES = (discord.HTTPException, discord.RateLimited, *LOST_ANSWERS)
RETRIED_SECONDS = 1  # the library waits this long before it quietly repeats a request
REQUEST_SECONDS = 10  # the library sets no timeout, and may retry for 25 s

UNKNOWN_CHANNEL, UNKNOWN_MEMBER, UNKNOWN_MESSAGE = 10003, 10007, 10008
THREAD_ARCHIVED, THREAD_LOCKED = THREAD_CLOSED = 50083, 160005
UNKNOWN_GUILD, MISSING_ACCESS, MISSING_PERMISSIONS = 10004, 50001, 50013
OUT_OF_REACH = (UNKNOWN_CHANNEL, UNKNOWN_GUILD, MISSING_ACCESS, MISSING_PERMISSIONS, *THREAD_CLOSED)
DEAD_TOKEN = (10015, 10062, 50027)  # unknown webhook, unknown interaction, invalid token
AUTOMOD = (200000, 200001)  # it blocked a message, or a title
BLOCKING = (403, 429)  # the statuses with which Discord's edge turns an address away


class Blocked(discord.HTTPException):
    """Discord's edge has turned this machine's address away, whatever was asked."""

    def __init__(self, response: aiohttp.ClientResponse) -> None:
        super().__init__(response, None)
        self.args = (words_for_block(response.status, response.headers),)


def words_for_block(status: int, headers: Mapping[str, str]) -> str:
    length = "and does not say for how long"
    with suppress(KeyError, ValueError, OverflowError):
        if (minutes := math.ceil(float(headers["Retry-After"]) / 60)) > 0:
            length = f"for {minutes} more minute{'s' * (minutes > 1)}"
    return (
        f"Discord has blocked the bot's IP address (HTTP {status}) {length}. Other bots at a "
        "shared address can cause this. Wait, ask the host for another address, or set "
        "DISCORD_PROXY_URL."
    )


async def with_timeout(request: Awaitable[T]) -> T:
    """Give up on a request after a while. What was sent by then may land, but no more is sent."""
    async with asyncio.timeout(REQUEST_SECONDS):
        return await request


def is_final(error: Exception) -> bool:
    """Whether the same request would be refused again."""
    return (
        isinstance(error, discord.HTTPException)
        and 400 <= error.status < 500
        and error.status != 429
        and not isinstance(error, Blocked)
    )


def did_nothing(error: Exception, started: float) -> bool:
    """Whether a request begun at a monotonic time was refused, with no earlier try that landed."""
    refused = isinstance(error, discord.HTTPException) and error.status < 500
    return refused and time.monotonic() - started < RETRIED_SECONDS


def error_code(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0
