"""The permissions that the bot asks for, and which of them it lacks somewhere."""

from typing import Any

import discord

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    attach_files=True,
    read_message_history=True,  # to find a message of its own whose posting went unanswered
)
FOR_POSTS = ("view_channel", "send_messages")
FOR_THREADS = ("view_channel", "create_public_threads", "send_messages_in_threads")


def missing(permissions: discord.Permissions, *needed: str) -> list[str]:
    return [each for each in needed if not getattr(permissions, each)]


def sending_in(channel: object) -> str:
    """The permission that it takes to post in a channel or thread."""
    return "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"


def missing_to_post(interaction: discord.Interaction[Any]) -> list[str]:
    """What the bot lacks to post with its own token where an interaction took place."""
    return missing(interaction.app_permissions, "view_channel", sending_in(interaction.channel))


def permissions_in(client: discord.Client, guild_id: int, channel_id: int) -> discord.Permissions:
    """The bot's permissions in a channel, as far as the gateway has told it."""
    guild = client.get_guild(guild_id)
    channel = guild and guild.get_channel_or_thread(channel_id)
    return channel.permissions_for(guild.me) if guild and channel else discord.Permissions()


def posts_in(channel: discord.TextChannel, who: discord.Role | None = None) -> bool:
    """Whether a role, or else the bot, can write in a channel."""
    return not missing(channel.permissions_for(who or channel.guild.me), *FOR_POSTS)


def open_channels(guild: discord.Guild) -> list[discord.TextChannel]:
    """Those in which everyone and the bot can write, as Discord lists them."""
    listed = (channel for _category, channels in guild.by_category() for channel in channels)
    texts = (channel for channel in listed if isinstance(channel, discord.TextChannel))
    return [each for each in texts if posts_in(each) and posts_in(each, guild.default_role)]
