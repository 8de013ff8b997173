"""The server that the demo's visitor finds: a welcome, some company and a few results."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import discord
import simcord
from discord import ui

from bot.client import ShipBot
from bot.demo.members import SimulatedMembers
from bot.demo.server import simulated_bot
from bot.rules.dice import Draw, fair_draw

WELCOME = (
    "**Ahoy, Anne!** This is the real bot, with three simulated members to play against.\n"
    "-# After a game, type `/` below and try `/challenge`, `/allhands` or `/tournament`."
)


class Visit(NamedTuple):
    env: simcord.Env
    channel: simcord.ChannelHandle
    anne: simcord.MemberActor
    others: SimulatedMembers

    def newest_id(self) -> int:
        """Of the last message that Anne can see."""
        messages = self.env.backend.messages[self.channel.id].values()
        return max((each.id for each in messages if each.visible_to(self.anne.id)), default=0)


@asynccontextmanager
async def open_visit(draw: Draw = fair_draw) -> AsyncIterator[Visit]:
    async with simulated_bot(None, draw) as (bot, env, anne):
        # The page shows one channel, so a match in a thread would be out of reach.
        no_threads = discord.PermissionOverwrite(create_public_threads=False)
        channel = env.guild.create_text_channel(
            "games", overwrites={env.guild.default_role: no_threads}
        )
        others = SimulatedMembers(env, channel, bot.services)
        await env.settle()
        await _fill_leaderboard(env, channel, others)
        await _welcome(bot, channel)
        await env.settle()
        yield Visit(env, channel, anne, others)


async def _fill_leaderboard(
    env: simcord.Env, channel: simcord.ChannelHandle, others: SimulatedMembers
) -> None:
    """Have the others play one round, and clear it away."""
    host, *_ = others.by_id.values()
    await host.slash(channel, "ship")
    await others.catch_up()
    for message in channel.history():
        env.backend.delete_message(channel.id, message.id)


async def _welcome(bot: ShipBot, channel: simcord.ChannelHandle) -> None:
    view = ui.View(timeout=None)
    view.add_item(ui.Button(label="Play", custom_id="ship:play", style=discord.ButtonStyle.success))
    view.stop()  # the bot's router answers it
    await bot.get_partial_messageable(channel.id).send(WELCOME, view=view)
