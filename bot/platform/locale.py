"""The language that a server has chosen on Discord."""

import discord

from bot.i18n import closest_language


def community_language(
    guild: discord.Guild | None, locale: discord.Locale | None = None
) -> str | None:
    """Only a Community server has one, and Discord says en-US for every other.

    Give an interaction's `guild_locale`, as a server without the bot is known only from that.
    """
    if guild and "COMMUNITY" in guild.features:
        return closest_language((locale or guild.preferred_locale).value)
    return None
