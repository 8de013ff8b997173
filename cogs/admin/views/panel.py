"""The panel's first page, and the frame of the others."""

from collections.abc import Iterable, Mapping

from discord import ChannelType, ComponentType

from bot.i18n import _
from bot.refusals import explain
from bot.rules import Refusal
from cogs.ui.components import (
    SUCCESS,
    Item,
    View,
    button,
    card,
    menu,
    option,
    picker,
    row,
    text,
)

MENU_SIZE = 25  # the most that Discord lists


def first_page(
    lines: Iterable[str | None],
    pages: Mapping[str, tuple[str, str]],
    done: str | None,
    *,
    is_set_up: bool,
) -> View:
    """What is on, above a menu of the pages. It translates each page's title and description."""
    options = (option(_(title), key, description=_(about)) for key, (title, about) in pages.items())
    return card(
        text("### ⚙️ " + _("Server settings"), done, *lines),
        menu(options, "admin_page", placeholder=_("Change or tidy up")),
        None if is_set_up else row(button(_("Set up"), "setup", style=SUCCESS)),
    )


def page(
    title: str, note: str | None, *items: Item | None, buttons: Iterable[Item | None] = ()
) -> View:
    """It translates the title."""
    return card(text("### ⚙️ " + _(title), note), *items, row(button(_("Back"), "admin"), *buttons))


def warning(obstacle: Refusal | None) -> str | None:
    return f"⚠️ {explain(obstacle)}" if obstacle else None


def channel_picker(
    chosen: int | None, action: str, *arguments: object, **fields: object
) -> Item | None:
    """A menu of the channels in which the bot can post by itself."""
    return picker(
        ComponentType.channel_select,
        action,
        *arguments,
        channel_types=[ChannelType.text.value, ChannelType.news.value],
        default_values=shown_channels([chosen] if chosen else []),
        **fields,
    )


def role_picker(chosen: int | None, action: str, placeholder: str) -> Item | None:
    shown = [{"id": str(chosen), "type": "role"}] if chosen else []
    return picker(
        ComponentType.role_select,
        action,
        placeholder=placeholder,
        default_values=shown,
        min_values=0,
    )


def shown_channels(ids: Iterable[int]) -> list[dict[str, str]]:
    """What a menu of channels shows as picked."""
    return [{"id": str(id), "type": "channel"} for id in ids]
