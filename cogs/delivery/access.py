"""What keeps the bot from acting with its own token in a channel."""

from typing import NamedTuple

import discord

from bot.platform.origin import Origin, origin_of
from bot.platform.permissions import (
    FOR_POSTS,
    FOR_THREADS,
    missing,
    missing_to_post,
    permissions_in,
)
from bot.platform.registration import invite_link
from bot.rules import Reason, Refusal
from cogs.delivery.reply import Interaction
from cogs.ui import words
from data.records import Server


class Needs(NamedTuple):
    """The reasons with which a feature names what keeps its posts from a channel."""

    bot: Reason
    allowed: Reason
    permissions: Reason


def obstacle_in(
    client: discord.Client, server: Server, channel_id: int, needs: Needs
) -> Refusal | None:
    """Why the bot could not post by itself in a channel that an admin has chosen."""
    channel = f"<#{channel_id}>"
    if client.get_guild(server.guild_id) is None:
        return Refusal(needs.bot, link=invite_link(client.application_id or 0))
    if not server.allows(channel_id):
        return Refusal(needs.allowed, channel=channel)
    if lacking := missing(permissions_in(client, server.guild_id, channel_id), *FOR_POSTS):
        names = words.permission_names(lacking)
        return Refusal(needs.permissions, permissions=names, channel=channel)
    return None


def obstacle_to_posting(interaction: Interaction) -> Refusal | None:
    """Why the bot could not post here with no interaction to answer."""
    channel = interaction.channel
    if origin_of(interaction) is not Origin.WITH_BOT:
        return _no_bot(interaction)
    if lacking := missing_to_post(interaction):
        return _no_permission(lacking)
    private = isinstance(channel, discord.Thread) and channel.is_private()
    # The gateway tells of a private thread only once the bot is in it.
    if private and channel and interaction.guild and not interaction.guild.get_thread(channel.id):
        return Refusal(Reason.NOT_IN_THREAD)
    return None


def obstacle_to_thread(interaction: Interaction) -> Refusal | None:
    """Why no thread can be made here. The bot makes none for a member who may not."""
    if origin_of(interaction) is not Origin.WITH_BOT:
        return _no_bot(interaction)
    if not isinstance(interaction.channel, discord.TextChannel):
        return Refusal(Reason.NO_THREADS_HERE)
    lacking = missing(interaction.app_permissions & interaction.permissions, *FOR_THREADS)
    return _no_permission(lacking) if lacking else None


def _no_bot(interaction: Interaction) -> Refusal:
    return Refusal(Reason.BOT_NOT_ADDED, link=invite_link(interaction.application_id))


def _no_permission(lacking: list[str]) -> Refusal:
    return Refusal(Reason.MISSING_PERMISSION, permissions=words.permission_names(lacking))
