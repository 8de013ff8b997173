"""The yardstick: answers each press with the board in a JSON file, and does nothing else."""

import asyncio
import json
import os
import sys
from pathlib import Path

import discord

from bench.items import as_view
from bot.hosting.loop import new_loop
from bot.platform.internals import use_api, use_gateway


def main() -> None:
    use_api(os.environ["DISCORD_API_URL"])
    use_gateway(os.environ["DISCORD_GATEWAY_URL"])
    board = json.loads(Path(sys.argv[1]).read_text())
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        await interaction.response.edit_message(view=as_view(board))

    with asyncio.Runner(loop_factory=new_loop) as runner:  # the same as the bot's
        runner.run(client.start(os.environ["DISCORD_TOKEN"]))


if __name__ == "__main__":
    main()
