"""The messages that call players to their table, and the plain form in which any ping is sent."""

from collections.abc import Iterator, Sequence
from typing import Any

import discord
from discord import ComponentType

from bot.i18n import _
from bot.tables.table import Table
from cogs.ui import words
from cogs.ui.components import PRIMARY, View, button, notice, timestamp


def turn_ping(table: Table, seat: int, deadline: int) -> View:
    call = _("{player}, it is your turn in Ship, Captain, Crew. It ends {when}.")
    player = words.mention(table.players[seat])
    return _ping(table, "⏰ " + call.format(player=player, when=timestamp(deadline)))


def start_ping(table: Table, seats: Sequence[int]) -> View:
    players = " ".join(words.mention(table.players[seat]) for seat in seats)
    call = _("{players}, your match of Ship, Captain, Crew has started.")
    return _ping(table, "⚓ " + call.format(players=players))


def _ping(table: Table, call: str) -> View:
    return notice(call, buttons=[button(_("Show the board"), "down", table.id, style=PRIMARY)])


def as_plain_text(view: View) -> dict[str, Any]:
    """A screen's text as a message's content, above its buttons.

    A mention inside a card notifies a phone with no words. A later edit can make it a card.
    """
    parts = list(_parts(view.to_components()))  # type: ignore[no-untyped-call]
    buttons = discord.ui.View(timeout=None)
    rows = (part for part in parts if part["type"] == ComponentType.action_row.value)
    for number, each in enumerate(rows):
        for fields in each["components"]:
            given = {name: fields[name] for name in fields.keys() - {"type", "style"}}
            style = discord.ButtonStyle(fields["style"])
            buttons.add_item(discord.ui.Button(style=style, row=number, **given))
    buttons.stop()  # presses are routed by their id, and the library never stores a stopped view
    content = "\n".join(part["content"] for part in parts if "content" in part)
    return {"content": content, "view": buttons, "suppress_embeds": True}


def _parts(components: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for part in components:
        yield part
        yield from _parts(part.get("components", []))
