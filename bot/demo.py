"""The real bot on SimCord's model of Discord, with no token and a throwaway database."""

import re
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import discord
import simcord
from pydantic import SecretStr
from simcord.backend.cdn import CDN_BASE

from bot.client import ShipBot
from bot.platform.emoji import ARTWORK
from bot.play.timeouts import Timeouts
from bot.rules.dice import Draw, fair_draw
from bot.settings import Settings

NOTE = (
    "**Welcome to the demo.** This is the real bot on a simulated Discord.\n"
    "- You are **Anne**. Press **Play the computer**, or switch to **Ben** with the viewer menu "
    "at the top, press **Join**, and switch back to press **Start**.\n"
    "- For a command, type `/ship` or `/rules` below, pick it, and send it with the arrow.\n"
    "- Nothing times out, and nothing is kept."
)

Component = dict[str, Any]


class DemoServer(NamedTuple):
    env: simcord.Env
    channel: simcord.ChannelHandle
    anne: simcord.MemberActor
    ben: simcord.MemberActor


@asynccontextmanager
async def demo_server(
    timeouts: Timeouts | None = None, draw: Draw = fair_draw
) -> AsyncIterator[DemoServer]:
    with tempfile.TemporaryDirectory(prefix="shipbot-demo-") as folder:
        url = SecretStr(f"sqlite:///{Path(folder) / 'demo.db'}")
        bot = ShipBot(Settings(database_url=url), timeouts=timeouts, draw=draw)
        try:
            async with simcord.run(bot, settle_timeout=15) as env:
                env.backend.edit_bot_profile("Shipbot")
                guild = env.create_guild("Demo")
                admin = guild.create_role(
                    "Admin", permissions=discord.Permissions(manage_guild=True)
                )
                anne = guild.add_member(env.create_user("Anne"), roles=[admin])
                ben = guild.add_member(env.create_user("Ben"))
                channel = guild.create_text_channel("games")
                await env.settle()
                yield DemoServer(env, channel, anne, ben)
        finally:
            await bot.services.store.database.close()


async def serve(port: int | None, announce: Callable[[str], None]) -> None:
    async with demo_server() as (env, channel, anne, ben):
        await env.guild.create_webhook(channel, "Demo guide").send(NOTE)
        await anne.slash(channel, "ship")
        preview = env.preview(
            channel, viewers=[anne, ben], layout="channel", assets=artwork(env), port=port
        )
        async with preview:
            announce(preview.url)
            await preview.wait_closed()


async def transcript(write: Callable[[str], None]) -> None:
    """Anne challenges Ben. Both keep 7 or more."""
    async with demo_server() as (env, channel, anne, ben):
        board = (await anne.slash(channel, "challenge", opponent=ben)).response
        assert board is not None
        player, label = ben, "Accept"
        while True:
            write(f"{_plain(board, anne, ben)}\n\n--- {player.name} presses {label} ---\n")
            await player.click(board, label=label)
            labels = labels_of(board.components)
            if "Rematch" in labels:
                break
            player = anne if anne.mention in text_of(board.components) else ben
            keep = next((each for each in labels if each.startswith("Keep ")), None)
            label = "Quick roll" if not keep else keep if int(keep.split()[1]) >= 7 else "Reroll"
        await anne.slash(channel, "leaderboard")
        for message in channel.history():
            write(_plain(env.backend.get_message(channel.id, message.id), anne, ben) + "\n")


def artwork(env: simcord.Env) -> dict[str, tuple[str, bytes]]:
    """SimCord drops uploaded images, so its preview is handed them again."""
    files = {e.id: ARTWORK / f"{e.name}.png" for e in env.backend.application_emojis.values()}
    return {f"{CDN_BASE}/emojis/{id}.png": (f.name, f.read_bytes()) for id, f in files.items()}


def walk(components: list[Component]) -> Iterator[Component]:
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        yield from walk([component["accessory"]] if "accessory" in component else [])


def text_of(components: list[Component]) -> str:
    return "\n".join(each["content"] for each in walk(components) if "content" in each)


def labels_of(components: list[Component]) -> list[str]:
    """Of the buttons that can be pressed."""
    return [c["label"] for c in walk(components) if "label" in c and not c.get("disabled")]


def words_of(message: Any) -> str:
    """The text of a card, or of a plain message."""
    return message.content or text_of(message.components)


def _plain(message: Any, *members: simcord.MemberActor) -> str:
    words, components = words_of(message), message.components
    for member in members:
        words = words.replace(member.mention, f"@{member.name}")
    for markup, plain in (
        (r"<:(die0|slot\d):\d+>", "[ ]"),
        (r"<:die(\d):\d+>", r"[\1]"),
        (r"<:held(\d):\d+>", r"{\1}"),
        (r"<(/\w+):\d+>", r"\1"),
        (r"(?m)\*\*|^(#+|-#) ", ""),
    ):
        words = re.sub(markup, plain, words)
    return "\n".join([words, " ".join(f"({label})" for label in labels_of(components))]).strip()
