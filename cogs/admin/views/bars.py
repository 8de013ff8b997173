"""The members who are barred from play, and what is asked before a bar."""

from discord import ComponentType

from bot.i18n import N_, _, ngettext
from cogs.admin.views.panel import MENU_SIZE
from cogs.ui.components import (
    DANGER,
    RED,
    Item,
    View,
    button,
    card,
    menu,
    notice,
    option,
    pager,
    picker,
    row,
    small,
    text,
)
from cogs.ui.names import plain_name, told_apart
from data.records import Player

TITLE = N_("Bar from play")


def summary(count: int) -> str | None:
    line = ngettext("{n} member is barred from play.", "{n} members are barred from play.", count)
    return line.format(n=count) if count else None


def bars_page(barred: list[Player], number: int, note: str | None) -> View:
    pages = -(-len(barred) // MENU_SIZE)
    number = number if number < pages else 0  # the list has shrunk since the button was drawn
    listed = told_apart(barred)[number * MENU_SIZE :][:MENU_SIZE]
    lifts = (option(plain_name(each), each.id, description=str(each.id)) for each in listed)
    return card(
        text(
            "### ⚙️ " + _(TITLE),
            note,
            _("A barred member can open, join and enter nothing here, and cannot be challenged."),
        ),
        picker(ComponentType.user_select, "admin_bar", placeholder=_("Bar a member")),
        menu(lifts, "admin_lift", placeholder=_("Lift a bar")),
        pager(number, pages, "admin_bars"),
        row(button(_("Back"), "admin_members")),
    )


def bar_question(user_id: int) -> View:
    effects = (
        _("They leave every lobby, challenge and sign-up here."),
        _("They forfeit their matches here, slow ones and a tournament's too."),
        _("An unfinished voyage or entry in a round is lost."),
    )
    kept = _("Their results stay. Lifting the bar does not bring a match back.")
    return notice(
        _("Bar {member} from play in this server?").format(member=f"<@{user_id}>"),
        *(f"- {line}" for line in effects),
        f"\n{small(kept)}",  # an empty line ends the list
        buttons=[_back(), button(_("Yes, bar them"), "admin_bar_yes", user_id, style=DANGER)],
        colour=RED,
    )


def is_barred(user_id: int) -> View:
    """The undo has a row of its own, so that a second tap on Yes does not land on it."""
    return card(
        text("✅ " + _("{member} is barred from play.").format(member=f"<@{user_id}>")),
        row(button(_("Lift the bar"), "admin_unbar", user_id)),
        row(_back()),
    )


def lifted(user_id: int) -> str:
    return "✅ " + _("{member} can play again.").format(member=f"<@{user_id}>")


def _back() -> Item:
    return button(_("Back"), "admin_bars", 0)
