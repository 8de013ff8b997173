"""Builds a board from `discord.ui` items, as an ordinary bot would."""

from typing import Any

import discord
from discord import ui


def as_view(components: list[dict[str, Any]]) -> ui.LayoutView:
    view = ui.LayoutView(timeout=None)
    for part in components:
        view.add_item(_item(part))
    view.stop()
    return view


def _item(part: dict[str, Any]) -> ui.Item[Any]:
    children = map(_item, part.get("components", ()))
    match discord.ComponentType(part["type"]).name:
        case "container":
            return ui.Container(*children, accent_colour=part["accent_color"])
        case "action_row":
            return ui.ActionRow(*children)
        case "section":
            return ui.Section(*children, accessory=_item(part["accessory"]))
        case "text_display":
            return ui.TextDisplay(part["content"])
        case "button":
            given: dict[str, Any] = {k: part[k] for k in part.keys() - {"type", "style"}}
            return ui.Button(style=discord.ButtonStyle(part["style"]), **given)
    return ui.Separator()
