"""The demo for a terminal: one match, written out."""

import re
from collections.abc import Callable
from typing import Any

import simcord

from bot.demo.reading import labels_of, text_of, words_of
from bot.demo.server import demo_server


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
            label = "Roll" if not keep else keep if int(keep.split()[1]) >= 7 else "Reroll"
        await anne.slash(channel, "leaderboard")
        for message in channel.history():
            write(_plain(env.backend.get_message(channel.id, message.id), anne, ben) + "\n")


def _plain(message: Any, *members: simcord.MemberActor) -> str:
    words, components = words_of(message), message.components
    for member in members:
        words = words.replace(member.mention, f"@{member.name}")
    for markup, plain in (
        (r"<:(die0|slot\d):\d+>", "[ ]"),
        (r"<:die(\d):\d+>", r"[\1]"),
        (r"<:held(\d):\d+>", r"{\1}"),
        (r"<(/\w+):\d+>", r"\1"),
        (r"(?m)\*\*|`|^(#+|-#) ", ""),
    ):
        words = re.sub(markup, plain, words)
    return "\n".join([words, " ".join(f"({label})" for label in labels_of(components))]).strip()
