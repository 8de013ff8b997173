"""The server that the visitor finds: the bot's welcome, some company and a few results."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import NamedTuple

import discord
import simcord
from simcord.backend.models import Message

from bot.demo.card import Card
from bot.demo.clock import Clock
from bot.demo.guide import Guide
from bot.demo.members import SimulatedMembers
from bot.demo.server import simulated_bot
from bot.rules.dice import Draw, fair_draw

# A Monday, from which two game nights lead to the crowning. It is day in America and in Europe.
START = datetime(2026, 1, 19, 15, tzinfo=UTC)


class Visit(NamedTuple):
    env: simcord.Env
    channel: simcord.ChannelHandle
    anne: simcord.MemberActor
    others: SimulatedMembers
    card: Card
    clock: Clock
    guide: Guide

    def messages(self) -> list[Message]:
        """Those that Anne can see."""
        messages = self.env.backend.messages[self.channel.id].values()
        return [each for each in messages if each.visible_to(self.anne.id)]


@asynccontextmanager
async def open_visit(draw: Draw = fair_draw) -> AsyncIterator[Visit]:
    async with simulated_bot(None, draw, START) as (bot, env, anne):
        # The page shows one channel, so a match in a thread would be out of reach.
        no_threads = discord.PermissionOverwrite(create_public_threads=False)
        channel = env.guild.create_text_channel(
            "games", overwrites={env.guild.default_role: no_threads}
        )
        others = SimulatedMembers(env, channel, bot.services, anne.id)
        await env.settle()  # only now, so that the welcome finds a channel
        (welcome,) = channel.history()
        card = Card(env, channel, anne, others, bot.services.tables, welcome.id)
        clock = Clock(env, bot.services, others, anne.id)
        await _fill_leaderboard(env, channel, others)
        await env.settle()
        yield Visit(env, channel, anne, others, card, clock, Guide(clock, others, anne.id))


async def _fill_leaderboard(
    env: simcord.Env, channel: simcord.ChannelHandle, others: SimulatedMembers
) -> None:
    """Have the others play one round, and clear away all but the welcome."""
    host, *_ = others.by_id.values()
    await host.slash(channel, "ship")
    await others.catch_up()
    for message in channel.history()[1:]:
        env.backend.delete_message(channel.id, message.id)
