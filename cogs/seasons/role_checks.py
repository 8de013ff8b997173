"""What the gateway has told the bot about a role that it is to give or take."""

import discord

from bot.platform.registration import roles_link
from bot.rules import Reason, Refusal


def unfitness(role: discord.Role) -> Refusal | None:
    """Why a role must not be won at dice."""
    if role.is_default() or role.managed:
        return Refusal(Reason.ROLE_MANAGED)
    if not role.permissions <= role.guild.default_role.permissions:
        return Refusal(Reason.ROLE_GRANTS, role=role.mention)
    for channel in role.guild.channels:
        # Even what everyone may do there, as allowing it also undoes a mute by another role.
        allowed, _denied = channel.overwrites_for(role).pair()
        if allowed.value:
            return Refusal(Reason.ROLE_OPENS, role=role.mention, channel=channel.mention)
    return None


def obstacle_to_managing(client: discord.Client, role: discord.Role) -> Refusal | None:
    """Why Discord would let the bot neither give a role nor take it."""
    if not role.guild.me.guild_permissions.manage_roles:
        link = roles_link(client.application_id or 0, role.guild.id)
        return Refusal(Reason.ROLE_NEEDS_PERMISSION, link=link)
    return None if role.is_assignable() else Refusal(Reason.ROLE_ABOVE_BOT, role=role.mention)
