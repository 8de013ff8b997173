"""Options that several commands share."""

from typing import Annotated, Literal

from discord import app_commands
from pydantic import PlainValidator

from bot.i18n import N_
from bot.play.seating import check_terms
from bot.play.table import Terms
from bot.rules import Format
from bot.solver.computer import Level
from data.records import Server

FORMAT = N_("How the match is won")
LENGTH = N_("Rounds (total, 1-20), round wins (wins, 1-10) or cargo (target, 10-200)")
HOUSE_RULE = N_("House rule: you may hold one cargo die and reroll the other")

FORMATS = [
    app_commands.Choice(name=name, value=format.value)
    for format, name in {
        Format.SINGLE: N_("single: the highest cargo in one round"),
        Format.TOTAL: N_("total: the highest sum over some rounds"),
        Format.WINS: N_("wins: the first to win some rounds"),
        Format.TARGET: N_("target: a race to a sum of cargo"),
    }.items()
]
LEVELS = [
    app_commands.Choice(name=name, value=level.value)
    for level, name in {
        Level.DECKHAND: N_("Deckhand: keeps its first cargo"),
        Level.MATE: N_("Mate: plays for the best average"),
        Level.CAPTAIN: N_("Captain: plays perfectly"),
    }.items()
]

FormatChoice = Format | Literal["usual"]  # what the menu of formats sends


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


def _unpack(packed: str) -> Terms:
    format, length, house_rule, level = packed.split(",")
    chosen = Format(format) if format else None
    return check_terms(
        Terms(chosen, int(length) if length else None, house_rule == "1", Level(level))
    )


PackedTerms = Annotated[Terms, PlainValidator(_unpack)]  # as `pack` puts them into an id
