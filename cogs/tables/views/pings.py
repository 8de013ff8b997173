"""The messages that call players to their table."""

from collections.abc import Sequence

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
