"""The panel's first page, and the frame of the others."""

from collections.abc import Iterable, Mapping

from bot.i18n import _
from cogs.ui.components import Item, View, button, card, menu, option, row, text

MENU_SIZE = 25  # the most that Discord lists


def first_page(
    lines: Iterable[str | None], pages: Mapping[str, tuple[str, str]], done: str | None
) -> View:
    """What is on, above a menu of the pages. It translates each page's title and description."""
    options = (option(_(title), key, description=_(about)) for key, (title, about) in pages.items())
    return card(
        text("### ⚙️ " + _("Server settings"), done, *lines),
        menu(options, "admin_page", placeholder=_("Change or tidy up")),
    )


def page(title: str, note: str | None, *items: Item | None) -> View:
    """It translates the title."""
    return card(text("### ⚙️ " + _(title), note), *items, row(button(_("Back"), "admin")))


def shown_channels(ids: Iterable[int]) -> list[dict[str, str]]:
    """What a menu of channels shows as picked."""
    return [{"id": str(id), "type": "channel"} for id in ids]
