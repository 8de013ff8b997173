"""The champion's role: which role that may be, and what keeps the bot from giving it."""

import discord

from bot.platform.registration import invite_link, roles_link
from bot.rules import Reason, Refusal
from cogs.delivery.context import DeliveryContext
from cogs.delivery.reply import Reply
from cogs.seasons.handover import Handover
from cogs.seasons.role_checks import obstacle_to_managing, unfitness


class ChampionRole:
    """Build one only, as it also passes the role on."""

    def __init__(self, context: DeliveryContext) -> None:
        self._client = context.client
        self._servers = context.services.store.servers
        self._handover = Handover(context)

    async def choose(self, reply: Reply, role_id: int | None) -> None:
        """Store an admin's choice. A role that the bot cannot give yet is stored all the same."""
        if role_id == reply.server.champion_role:
            return
        if role_id:
            role, admin = self._fit_role(reply.guild_id, role_id), reply.interaction.user
            if not (isinstance(admin, discord.Member) and _could_give(admin, role)):
                raise Refusal(Reason.ROLE_NOT_YOURS, role=role.mention)
        await self._servers.change(reply.guild_id, champion_role=role_id)

    def obstacle(self, guild_id: int) -> Refusal | None:
        """Why the chosen role cannot be given, if there is one."""
        if not (role_id := self._servers[guild_id].champion_role):
            return None
        try:
            role = self._fit_role(guild_id, role_id)
        except Refusal as refusal:
            return refusal
        refused = Refusal(Reason.ROLE_REFUSED) if guild_id in self._handover.refused else None
        return obstacle_to_managing(self._client, role) or refused

    def link(self, guild_id: int) -> str | None:
        """Where an admin grants the bot Manage Roles, unless it has that."""
        guild = self._client.get_guild(guild_id)
        granted = guild and guild.me and guild.me.guild_permissions.manage_roles
        return None if granted else roles_link(self._client.application_id or 0, guild_id)

    def _fit_role(self, guild_id: int, role_id: int) -> discord.Role:
        if not (guild := self._client.get_guild(guild_id)):
            raise Refusal(Reason.BOT_NOT_ADDED, link=invite_link(self._client.application_id or 0))
        if not (role := guild.get_role(role_id)):
            raise Refusal(Reason.ROLE_GONE)
        if refusal := unfitness(role):
            raise refusal
        return role


def _could_give(admin: discord.Member, role: discord.Role) -> bool:
    # Not the interaction's permissions, in which a channel's overwrite can set the same bit.
    may = admin.guild_permissions.manage_roles and admin.top_role > role
    return may or admin.id == role.guild.owner_id
