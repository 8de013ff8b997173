"""Where an interaction comes from, which decides what the bot can do and keep there."""

from enum import Enum, auto
from typing import Any

import discord

from bot.platform import internals


class Origin(Enum):
    WITH_BOT = auto()  # a server that has the bot as a member
    COMMANDS_ONLY = auto()  # a server that has added the app, and not its bot
    GUEST = auto()  # a DM, or a server that is reached through some member's own install


def origin_of(interaction: discord.Interaction[Any]) -> Origin:
    """The same for everyone who presses, whoever installed the app."""
    if interaction.guild_id is None or (
        internals.has_user_install(interaction) and not interaction.is_guild_integration()
    ):
        return Origin.GUEST
    # The gateway lists all of the bot's servers before any interaction, unavailable ones too.
    has_bot = interaction.client.get_guild(interaction.guild_id) is not None
    return Origin.WITH_BOT if has_bot else Origin.COMMANDS_ONLY
