"""The ways in which a request to Discord fails."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

import aiohttp
import discord

T = TypeVar("T")

# aiohttp wraps the network's other errors, so a bare OSError is about a file or the like.
LOST_ANSWERS = (aiohttp.ClientError, ConnectionError, TimeoutError)
DISCORD_FAILURES = (discord.HTTPException, discord.RateLimited, *LOST_ANSWERS)
REQUEST_SECONDS = 10  # the library sets no timeout, and may retry for 25 s

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE = 10003, 10008
THREAD_ARCHIVED, THREAD_LOCKED = THREAD_CLOSED = 50083, 160005
UNKNOWN_GUILD, MISSING_ACCESS, MISSING_PERMISSIONS = 10004, 50001, 50013
OUT_OF_REACH = (UNKNOWN_CHANNEL, UNKNOWN_GUILD, MISSING_ACCESS, MISSING_PERMISSIONS, *THREAD_CLOSED)
DEAD_TOKEN = (10015, 10062, 50027)  # unknown webhook, unknown interaction, invalid token
AUTOMOD = (200000, 200001)  # it blocked a message, or a title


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
    )


def error_code(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0
