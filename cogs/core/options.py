"""Options that several commands share."""

from typing import Annotated

from discord import app_commands

from bot.i18n import N_
from bot.rules import Format
from bot.rules.formats import LENGTHS
from bot.solver.computer import Level
from bot.tables.seating import check_terms
from bot.tables.table import Terms
from cogs.core.cog import one_of
from cogs.ui import words
from data.records import Server

FORMAT = N_("How the match is won")
LENGTH = N_("How long: 1-20 rounds, 1-10 round wins, or a target of 10-200 cargo")
HOUSE_RULE = words.HOUSE_RULE

FORMATS = [
    app_commands.Choice(name=name, value=format.value)
    for format, name in {
        Format.SINGLE: N_("Single round: the highest cargo wins"),
        Format.TOTAL: N_("Total cargo: the highest sum over several rounds"),
        Format.WINS: N_("Round wins: the first to win enough rounds"),
        Format.TARGET: N_("Race to a target: collect enough cargo first"),
    }.items()
]
PACE = N_("Play now, or with a day for each turn")
DAY_A_TURN = "day"
PACES = [
    app_commands.Choice(name=N_("Live: play it now"), value="live"),
    app_commands.Choice(name=N_("A day a turn: no need to be online together"), value=DAY_A_TURN),
]
LEVELS = [
    app_commands.Choice(name=name, value=level.value)
    for level, name in {
        Level.DECKHAND: N_("Deckhand: keeps its first cargo"),
        Level.MATE: N_("Mate: plays well, but ignores the score"),
        Level.CAPTAIN: N_("Admiral: plays perfectly"),
    }.items()
]

LONGEST = max(lengths[-1] for lengths in LENGTHS.values())
Length = app_commands.Range[int, 1, LONGEST]  # `Rules.of` checks it against the format

FormatChoice = Annotated[str, one_of(*Format, "usual")]  # what the menu of formats sends


def terms_from(
    server: Server,
    format: str | None,
    length: int | None,
    house_rule: bool | None,
    level: str | None = None,
    usual: Format | None = None,
) -> Terms:
    """Make terms of a command's options and the server's defaults.

    A length with no format goes with the `usual` one.
    """
    chosen = format or server.format or (usual if length is not None else None)
    terms = Terms(
        Format(chosen) if chosen else None,
        length,
        server.house_rule if house_rule is None else house_rule,
        Level(level or Level.CAPTAIN),
    )
    return check_terms(terms)


def unpack(packed: str) -> Terms:
    """Read terms as `pack` puts them into an id."""
    format, length, house_rule, level = packed.removesuffix(",day").split(",")
    slow = packed.endswith(",day")
    chosen = Format(format) if format else None
    return check_terms(
        Terms(chosen, int(length) if length else None, house_rule == "1", Level(level), slow)
    )
