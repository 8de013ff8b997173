"""The real bot in a server on SimCord, with a throwaway database."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import discord
import simcord
from simcord.backend.cdn import CDN_BASE

from bot.client import ShipBot
from bot.demo.timers import detach_from_real_time
from bot.platform.emoji import ARTWORK
from bot.rules.dice import Draw, fair_draw
from bot.settings import Settings
from bot.tables.time_limits import TimeLimits


class DemoServer(NamedTuple):
    env: simcord.Env
    channel: simcord.ChannelHandle
    anne: simcord.MemberActor
    ben: simcord.MemberActor


@asynccontextmanager
async def simulated_bot(
    time_limits: TimeLimits | None, draw: Draw, added_at: datetime | None = None
) -> AsyncIterator[tuple[ShipBot, simcord.Env, simcord.MemberActor]]:
    """Yield the bot, its SimCord, and Anne, who is an admin and the server's one member."""
    with tempfile.TemporaryDirectory(prefix="shipbot-demo-") as folder:
        url = f"sqlite:///{Path(folder) / 'demo.db'}"
        bot = ShipBot(Settings(database_url=url), time_limits=time_limits, draw=draw)
        env = simcord.Env(bot)
        detach_from_real_time(env)
        try:
            await env.start()
            with env.time_context():
                env.backend.edit_bot_profile("Shipbot")
                if added_at:
                    await env.advance_time((added_at - env.now()).total_seconds())
                anne = env.create_user("Anne")
                guild = env.create_guild("Demo", owner=anne)
                admin = guild.create_role(
                    "Admin", permissions=discord.Permissions(manage_guild=True)
                )
                yield bot, env, guild.add_member(anne, roles=[admin])
        finally:
            await env.shutdown()
            await bot.services.store.database.close()
        env.raise_errors()


@asynccontextmanager
async def demo_server(
    time_limits: TimeLimits | None = None, draw: Draw = fair_draw
) -> AsyncIterator[DemoServer]:
    """An empty channel and two members, who do nothing by themselves."""
    async with simulated_bot(time_limits, draw) as (_, env, anne):
        await env.settle()  # with no channel yet, so it gets no welcome
        ben = env.guild.add_member(env.create_user("Ben"))
        channel = env.guild.create_text_channel("games")
        await env.settle()
        yield DemoServer(env, channel, anne, ben)


def artwork(env: simcord.Env) -> dict[str, tuple[str, bytes]]:
    """SimCord drops uploaded images, so its preview is handed them again."""
    files = {e.id: ARTWORK / f"{e.name}.png" for e in env.backend.application_emojis.values()}
    return {f"{CDN_BASE}/emojis/{id}.png": (f.name, f.read_bytes()) for id, f in files.items()}
