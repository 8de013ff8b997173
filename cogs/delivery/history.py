"""Finds a message of the bot's own in a channel, when its posting went unanswered.

A fetched message has no nonce, and its words may have changed. So each new one is marked with a
number that follows from its nonce, as the `id` of its first button. Members never see that.
"""

import zlib
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

import discord

from bot.platform.failures import with_timeout
from cogs.delivery.context import DeliveryContext
from cogs.ui.components import Item, View, parts_of
from data.periods import moment

PAGE = 100
SKEW_MS = 15 * 60_000  # by which the host's clock may differ from Discord's
MARKED = 1 << 30  # set in every mark. Discord numbers the other components from 1.


class OwnMessage(NamedTuple):
    id: int
    mark: int | None
    headline: str


def mark_for(nonce: str) -> int:
    return MARKED | zlib.crc32(nonce.encode()) % MARKED


def marked(view: View, nonce: str) -> View:
    """Every public screen has a button, which is all that a ping's plain text keeps of a card."""
    buttons = (
        part for part in parts_of(view) if part["type"] == discord.ComponentType.button.value
    )
    next(buttons)["id"] = mark_for(nonce)
    return view


def headline(parts: list[Item], content: str = "") -> str:
    """A message's first line."""
    first: str = content or next((part["content"] for part in parts if "content" in part), "")
    return first.partition("\n")[0]


def id_before(ms: int) -> int:
    """An id below that of every message posted since a time on the host's clock."""
    return discord.utils.time_snowflake(moment(ms - SKEW_MS))


def id_after(ms: int) -> int:
    return discord.utils.time_snowflake(moment(ms + SKEW_MS))


async def can_look(context: DeliveryContext, channel_id: int) -> bool:
    """Without the permission, Discord gives an empty history and no error."""
    channel: Any = context.client.get_channel(channel_id)
    if channel is None:  # the gateway does not list an archived thread
        await context.pacer.wait()
        channel = await with_timeout(context.client.fetch_channel(channel_id))
    if not channel.guild.me or (isinstance(channel, discord.Thread) and not channel.parent):
        return False
    granted = channel.permissions_for(channel.guild.me)
    in_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return bool(granted.read_message_history and (granted.connect or not in_voice))


async def own_messages(
    context: DeliveryContext, channel_id: int, after: int, until: int | None = None
) -> AsyncIterator[OwnMessage]:
    """The bot's messages from an id on, oldest first. Nothing is kept of anyone else's."""
    channel = context.client.get_partial_messageable(channel_id)

    async def read_page() -> list[discord.Message]:
        return [each async for each in channel.history(limit=PAGE, after=discord.Object(after))]

    while True:
        await context.pacer.wait()
        page = await with_timeout(read_page())
        for message in page:
            if message.author == context.client.user:
                parts = parts_of([dict(each.to_dict()) for each in message.components])
                mark = next((p["id"] for p in parts if (p.get("id") or 0) & MARKED), None)
                yield OwnMessage(message.id, mark, headline(parts, message.content))
        if len(page) < PAGE or (until and page[-1].id > until):
            return
        after = page[-1].id
