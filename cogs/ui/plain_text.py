"""The plain form in which any ping is sent."""

from typing import Any

import discord
from discord import ComponentType

from cogs.ui.components import View, parts_of


def as_plain_text(view: View) -> dict[str, Any]:
    """A screen's text as a message's content, above its buttons.

    A mention inside a card notifies a phone with no words. A later edit can make it a card.
    """
    parts = parts_of(view)
    buttons = discord.ui.View(timeout=None)
    rows = (part for part in parts if part["type"] == ComponentType.action_row.value)
    for number, each in enumerate(rows):
        for fields in each["components"]:
            given = {name: fields[name] for name in fields.keys() - {"type", "style"}}
            style = discord.ButtonStyle(fields["style"])
            buttons.add_item(discord.ui.Button(style=style, row=number, **given))
    buttons.stop()  # presses are routed by their id, and the library never stores a stopped view
    content = "\n".join(part["content"] for part in parts if "content" in part)
    return {"content": content, "view": buttons}
