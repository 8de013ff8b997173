"""The yardstick: answers each press with the board in a JSON file, and does nothing else."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import discord
import yarl
from discord import ui
from discord.gateway import DiscordWebSocket
from discord.http import Route


def build(part: dict[str, Any]) -> ui.Item[Any]:
    children = map(build, part.get("components", ()))
    match discord.ComponentType(part["type"]).name:
        case "container":
            return ui.Container(*children, accent_colour=part["accent_color"])
        case "action_row":
            return ui.ActionRow(*children)
        case "text_display":
            return ui.TextDisplay(part["content"])
        case "button":
            return ui.Button(label=part["label"], custom_id=part["custom_id"])
    return ui.Separator()


def main() -> None:
    Route.BASE = os.environ["DISCORD_API_URL"]
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
    (board,) = json.loads(Path(sys.argv[1]).read_text())
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        view = ui.LayoutView(timeout=None).add_item(build(board))
        view.stop()
        await interaction.response.edit_message(view=view)

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)


if __name__ == "__main__":
    main()
