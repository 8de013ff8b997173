"""Names and phrases that many screens share."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from bot.i18n import N_, _, ngettext
from bot.rules import Choice, Format, Rules, Turn
from bot.solver.computer import Level
from bot.tables.table import Table
from cogs.ui.names import plain_name, told_apart
from data.records import Player

MARKUP = re.compile(r"[\\*_~`|<>\[\]()#@:.+-]")
DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")

FORMATS = {
    Format.SINGLE: N_("Single round"),
    Format.TOTAL: N_("Total cargo"),
    Format.WINS: N_("Round wins"),
    Format.TARGET: N_("Race to a target"),
}
FORMAT_HELP = {
    Format.SINGLE: N_("One turn each, and the highest cargo wins"),
    Format.TOTAL: N_("The highest sum after a set number of rounds"),
    Format.WINS: N_("The first to win a set number of rounds"),
    Format.TARGET: N_("The highest sum once someone reaches the target"),
}
# "Captain" means the die to a player, so the top level goes by another name.
LEVELS = {Level.DECKHAND: N_("Deckhand"), Level.MATE: N_("Mate"), Level.CAPTAIN: N_("Admiral")}
LEVEL_HELP = {
    Level.DECKHAND: N_("Keeps its first cargo"),
    Level.MATE: N_("Plays for the best average"),
    Level.CAPTAIN: N_("Plays perfectly"),
}
HOUSE_RULE = N_("House rule: you may reroll one cargo die alone")
PERMISSION_NAMES = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "send_messages_in_threads": N_("Send Messages in Threads"),
    "create_public_threads": N_("Create Public Threads"),
    "attach_files": N_("Attach Files"),
}


@lru_cache(maxsize=1024)
def escape(typed: str) -> str:
    """Make a member's text show as typed, with no markdown, mention, link or emoji code."""
    plain = MARKUP.sub(r"\\\g<0>", " ".join(DIRECTION_CONTROLS.sub("", typed).split()))
    right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in plain)
    return f"\u2068{plain}\u2069" if right_to_left else plain


def name(player: Player) -> str:
    return escape(plain_name(player))


def names(players: Iterable[Player]) -> str:
    """In bold, as "Anne, Ben and Cleo"."""
    *some, last = [f"**{name(player)}**" for player in told_apart(list(players))] or [""]
    return _("{some} and {last}").format(some=", ".join(some), last=last) if some else last


def seat_name(table: Table, seat: int) -> str:
    return name(told_apart(table.players)[seat])


def seat_names(table: Table, seats: Iterable[int]) -> str:
    players = told_apart(table.players)
    return names(players[seat] for seat in seats)


def computer_name(level: Level) -> str:
    return _("Computer ({level})").format(level=_(LEVELS[level]))


def mention(player: Player) -> str:
    return f"<@{player.id}>" if player.id else name(player)


def introduction() -> str:
    """The game in two lines."""
    return _(
        "Roll a **6**, a **5** and a **4** in three rolls.\nThe other two dice score as **cargo**."
    )


def goal(rules: Rules) -> str:
    length = rules.length
    match rules.format:
        case Format.SINGLE:
            return _("One turn each, most cargo wins")
        case Format.TOTAL:
            goal = ngettext("Most cargo in {n} round wins", "Most cargo in {n} rounds wins", length)
        case Format.WINS:
            goal = ngettext("First to win {n} round", "First to win {n} rounds", length)
        case Format.TARGET:
            goal = _("Race to {n} cargo")
    return goal.format(n=length)


def house_rule(on: bool) -> str | None:
    return _(HOUSE_RULE) if on else None


def rules_line(rules: Rules) -> str:
    return dotted(goal(rules), house_rule(rules.house_rule))


def choice_name(choice: Choice, turn: Turn) -> str:
    if choice.hold is not None:
        return _("Reroll the {face}").format(face=turn.score - choice.hold)
    return _("Reroll") if choice.reroll else _("Keep")


def score(one: int, other: int) -> str:
    return f"{one}–{other}"


def permission_names(permissions: Iterable[str]) -> str:
    return ", ".join(f"**{_(PERMISSION_NAMES[each])}**" for each in permissions)


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))
