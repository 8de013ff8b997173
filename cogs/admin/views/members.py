"""The page on members who are kept off the leaderboards."""

from discord import ComponentType

from bot.i18n import N_, _
from cogs.admin.views import bars
from cogs.admin.views.panel import MENU_SIZE, page
from cogs.ui.components import View, button, menu, option, pager, picker, row, small, text
from cogs.ui.names import plain_name, told_apart
from cogs.ui.ranking import as_many_as_fit
from data.records import Player

TITLE = N_("Members")


def summary(hidden: list[Player]) -> list[str | None]:
    return [_("Hidden: {names}").format(names=as_many_as_fit(hidden))] if hidden else []


def members_page(hidden: list[Player], number: int, note: str | None) -> View:
    pages = -(-len(hidden) // MENU_SIZE)
    number = number if number < pages else 0  # the list has shrunk since the button was drawn
    listed = told_apart(hidden)[number * MENU_SIZE :][:MENU_SIZE]
    back_on = (option(plain_name(player), player.id) for player in listed)
    effect = _(
        "A hidden member can still play, and their results are kept. "
        "They are on no leaderboard, and are not ranked among all hands."
    )
    return page(
        TITLE,
        note,
        text(effect, small(_("For someone who has left, give `/shipadmin` their id as `member`."))),
        picker(ComponentType.user_select, "admin_hide", placeholder=_("Hide a member")),
        menu(back_on, "admin_unhide", placeholder=_("Show a member again")),
        pager(number, pages, "admin_hidden"),
        row(button(_(bars.TITLE), "admin_bars", 0)),
    )
