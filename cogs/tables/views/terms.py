"""A table's terms: the private panel that sets them, and their form in a button's id."""

from discord import SelectOption

from bot.i18n import _
from bot.rules import Format, Rules
from bot.solver.computer import Level
from bot.tables.table import Table, Terms
from cogs.ui import words
from cogs.ui.components import View, button, card, menu, option, row, small, text

USUAL = "usual"
OFFERED_LENGTHS = {
    Format.TOTAL: (1, 2, 3, 5, 7, 10, 15, 20),
    Format.WINS: tuple(range(1, 11)),
    Format.TARGET: (10, 20, 30, 50, 75, 100, 150, 200),
}


def pack(terms: Terms) -> str:
    live = f"{terms.format or ''},{terms.length or ''},{terms.house_rule:d},{terms.level}"
    return f"{live},day" if terms.slow else live


def format_options(chosen: str | None) -> list[SelectOption]:
    usual = _("Total against the computer, round wins for two, one round for more")
    return [option(_("Format: to suit the players"), USUAL, chosen or USUAL, usual)] + [
        option(_("Format: {name}").format(name=_(label)), each, chosen, _(words.FORMAT_HELP[each]))
        for each, label in words.FORMATS.items()
    ]


def settings_view(table: Table) -> View:
    terms, rules = table.terms, table.rules
    menus = [menu(format_options(terms.format), "format", table.id)]
    if terms.format in OFFERED_LENGTHS:
        lengths = sorted({*OFFERED_LENGTHS[rules.format], rules.length})
        goals = (option(words.goal(Rules(rules.format, n)), n, rules.length) for n in lengths)
        menus.append(menu(goals, "length", table.id))
    if table.mode.computer or len(table.players) == 1:
        levels = (
            option(words.computer_name(level), level, terms.level, _(words.LEVEL_HELP[level]))
            for level in Level
        )
        menus.append(menu(levels, "level", table.id))
    state = _("House rule: on") if terms.house_rule else _("House rule: off")
    return card(
        text("### ⚙️ " + _("Settings"), small(_("Changes are saved at once."))),
        *menus,
        text(small(_(words.HOUSE_RULE))),
        row(button(state, "house_rule", table.id, int(not terms.house_rule))),
    )
