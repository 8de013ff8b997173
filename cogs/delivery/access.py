"""What keeps the bot from acting with its own token where an interaction took place."""

import discord

from bot.platform.origin import Origin, origin_of
from bot.platform.permissions import FOR_THREADS, missing, missing_to_post, permissions_in
from bot.platform.registration import invite_link
from bot.rules import Reason, Refusal
from cogs.delivery.reply import Interaction
from cogs.ui import words
from data.records import Server


def obstacle_to_posting(used: Interaction) -> Refusal | None:
    """Why the bot could not post here with no interaction to answer."""
    channel = used.channel
    if origin_of(used) is not Origin.WITH_BOT:
        return _no_bot(used)
    if lacking := missing_to_post(used):
        return _no_permission(lacking)
    private = isinstance(channel, discord.Thread) and channel.is_private()
    # The gateway tells of a private thread only once the bot is in it.
    if private and channel and used.guild and not used.guild.get_thread(channel.id):
        return Refusal(Reason.NOT_IN_THREAD)
    return None


def obstacle_to_thread(used: Interaction) -> Refusal | None:
    """Why no thread can be made here. The bot makes none for a member who may not."""
    if origin_of(used) is not Origin.WITH_BOT:
        return _no_bot(used)
    if not isinstance(used.channel, discord.TextChannel):
        return Refusal(Reason.NO_THREADS_HERE)
    lacking = missing(used.app_permissions & used.permissions, *FOR_THREADS)
    return _no_permission(lacking) if lacking else None


def obstacle_to_daily_post(
    client: discord.Client, server: Server, channel_id: int
) -> Refusal | None:
    """Why a channel cannot have the daily post."""
    channel = f"<#{channel_id}>"
    if client.get_guild(server.guild_id) is None:
        return Refusal(Reason.POST_NEEDS_BOT, link=invite_link(client.application_id or 0))
    if server.channels and channel_id not in server.channels:
        return Refusal(Reason.NOT_ALLOWED_THERE, channel=channel)
    granted = permissions_in(client, server.guild_id, channel_id)
    if lacking := missing(granted, "view_channel", "send_messages"):
        names = words.permission_names(lacking)
        return Refusal(Reason.CANNOT_POST, permissions=names, channel=channel)
    return None


def _no_bot(used: Interaction) -> Refusal:
    return Refusal(Reason.BOT_NOT_ADDED, link=invite_link(used.application_id))


def _no_permission(lacking: list[str]) -> Refusal:
    return Refusal(Reason.MISSING_PERMISSION, permissions=words.permission_names(lacking))
