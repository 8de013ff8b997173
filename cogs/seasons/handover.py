"""Gives the champion's role to the reigning champions, and takes it back from the others."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

import discord

from bot.platform.failures import UNKNOWN_MEMBER, is_final, with_timeout
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import NotYet
from cogs.delivery.context import DeliveryContext
from cogs.seasons.role_checks import obstacle_to_managing, unfitness
from data.queries.role_holders import Holder

FORGOTTEN_KEPT = 23 * 3_600_000  # so that the last try, which may be late, comes within a day
REASON = "Ship, Captain, Crew: the season's champion"  # for the server's audit log


class Handover:
    """Compares who should hold the role with whom it was given to, whenever either may differ.

    A holder is stored before the role is given and dropped after it is taken, so a kill between
    the two loses nothing. What Discord would refuse waits until access may have returned.
    """

    def __init__(self, context: DeliveryContext) -> None:
        self.refused: set[int] = set()  # servers where Discord said no, for no cause that shows
        self._context = context
        self._services = services = context.services
        self._holders = services.store.role_holders
        self._agenda = agenda = Agenda(services.scheduler, self._advance)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        services.seasons.on_closed.subscribe(agenda.wake)
        services.store.corrections.on_corrected.subscribe(agenda.wake)
        services.store.servers.on_changed.subscribe(agenda.wake)
        context.on_access.subscribe(lambda guild_id, _channel_id: agenda.wake(guild_id))
        context.on_ready.subscribe(lambda: self._wake(self._holders.servers))
        services.forgetting.on_forgotten.subscribe(lambda: self._wake(self._holders.with_forgotten))

    def _wake(self, servers: Callable[[], Awaitable[list[int]]]) -> None:
        async def wake_each() -> None:
            for guild_id in filter(self._services.settings.shards.own, await servers()):
                self._agenda.wake(guild_id)

        self._services.scheduler.after((self, servers), 0, wake_each)

    async def _advance(self, guild_id: int) -> None:
        async with self._locks.setdefault(guild_id, asyncio.Lock()):  # a retry may meet a wake
            store = self._services.store
            role_id = store.servers[guild_id].champion_role or 0
            champions = await store.seasons.reigning(guild_id) if role_id else []
            held, former = {}, []
            for holder in await self._holders.in_server(guild_id):
                forgotten_at = holder.forgotten_at
                if forgotten_at and self._services.now() >= forgotten_at + FORGOTTEN_KEPT:
                    await self._holders.drop(holder)
                elif holder.role_id == role_id and holder.user_id in champions and not forgotten_at:
                    held[holder.user_id] = holder
                else:
                    former.append(holder)
            self.refused.discard(guild_id)
            for holder in former:
                if await self._try(self._take, holder) or holder.forgotten_at:
                    await self._holders.drop(holder)
            for user_id in champions:
                holder = held.get(user_id) or Holder(guild_id, user_id, role_id)
                if not holder.given:
                    await self._try(self._give, holder)

    async def _try(
        self, step: Callable[[discord.Role, Holder], Awaitable[bool]], holder: Holder
    ) -> bool:
        """Return whether nothing is left to do. A failure that may pass is raised, for a retry."""
        guild_id, done = holder.guild_id, False
        if self._services.scheduler.uptime(guild_id) < 0:
            raise NotYet
        guild = self._context.client.get_guild(guild_id)
        role = guild.get_role(holder.role_id) if guild else None
        if guild and not role:
            return True
        if role and not obstacle_to_managing(self._context.client, role):
            try:
                done = await step(role, holder)
            except discord.HTTPException as error:
                if not is_final(error):
                    raise
                done = error.code == UNKNOWN_MEMBER
                if not done:
                    self._services.metrics.note_failure(error)
                    self.refused.add(guild_id)
        if not done:
            self._context.waiting.add(guild_id)
        return done

    async def _take(self, role: discord.Role, holder: Holder) -> bool:
        member = await self._member(role.guild, holder)
        if member.get_role(role.id):
            await self._context.pacer.wait()
            await with_timeout(member.remove_roles(role, reason=REASON))
        return True

    async def _give(self, role: discord.Role, holder: Holder) -> bool:
        if unfitness(role):
            return False
        member = await self._member(role.guild, holder)
        # If they have it and are not stored, it is not from the bot, which will then leave it be.
        if not member.get_role(role.id):
            if not await self._holders.add(holder):
                return True
            await self._context.pacer.wait()
            try:
                await with_timeout(member.add_roles(role, reason=REASON))
            except discord.HTTPException as error:
                if is_final(error):  # or one that an admin then gave would pass for the bot's
                    await self._holders.drop(holder)
                raise
        await self._holders.mark_given(holder)
        return True

    async def _member(self, guild: discord.Guild, holder: Holder) -> discord.Member:
        await self._context.pacer.wait()
        return await with_timeout(guild.fetch_member(holder.user_id))
