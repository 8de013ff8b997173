"""Short ways to build Components v2 messages."""

import io
from collections.abc import Iterable
from typing import Any

import discord
from discord import ButtonStyle, ui

Item = ui.Item[Any]
View = ui.LayoutView

SEA, GOLD, GREY, RED = 0x2F7FC1, 0xF2B632, 0x80848E, 0xDA373C
PRIMARY, SUCCESS, DANGER = ButtonStyle.primary, ButtonStyle.success, ButtonStyle.danger

PREFIX = "ship"


def custom_id(action: str, *arguments: object) -> str:
    """Posted messages keep their ids for ever, so an action's name and arguments never change."""
    return ":".join((PREFIX, action, *map(str, arguments)))


def card(*items: Item | None, colour: int = SEA) -> View:
    view = View(timeout=None)
    view.add_item(ui.Container(*filter(None, items), accent_colour=colour))
    view.stop()  # presses are routed by their id, and the library never stores a stopped view
    return view


def text(*lines: str | None) -> ui.TextDisplay[Any] | None:
    content = "\n".join(filter(None, lines))
    return ui.TextDisplay(content) if content else None


def small(line: str | None) -> str | None:
    return line and f"-# {line}"


def notice(*lines: str | None, buttons: Iterable[Item | None] = (), colour: int = GREY) -> View:
    return card(text(*lines), row(*buttons), colour=colour)


def rule() -> Item:
    return ui.Separator()


def row(*items: Item | None) -> Item | None:
    present = list(filter(None, items))
    return ui.ActionRow(*present) if present else None


def beside(line: str, accessory: Item) -> Item:
    return ui.Section(line, accessory=accessory)


def button(
    label: str,
    action: str,
    *arguments: object,
    style: ButtonStyle = ButtonStyle.secondary,
    enabled: bool = True,
) -> Item:
    id = custom_id(action, *arguments)
    return ui.Button(label=label, custom_id=id, style=style, disabled=not enabled)


def link(label: str, url: str) -> Item:
    return ui.Button(label=label, url=url)


def option(
    label: str, value: object, chosen: object = None, description: str | None = None
) -> discord.SelectOption:
    return discord.SelectOption(
        label=clip(label, 100),
        value=str(value),
        default=value == chosen,
        description=description and clip(description, 100),
    )


def menu(
    options: Iterable[discord.SelectOption],
    action: str,
    *arguments: object,
    placeholder: str | None = None,
) -> Item | None:
    listed = list(options)[:25]
    id = custom_id(action, *arguments)
    return row(ui.Select(custom_id=id, options=listed, placeholder=placeholder)) if listed else None


def picture(filename: str, alt_text: str) -> Item:
    shown = discord.MediaGalleryItem(f"attachment://{filename}", description=clip(alt_text, 256))
    return ui.MediaGallery(shown)


def size(words: str) -> int:
    """In UTF-16 units, the stricter of the ways in which Discord counts."""
    return len(words.encode("utf-16-le", errors="replace")) // 2


def clip(words: str, most: int) -> str:
    if size(words) <= most:
        return words
    return words.encode("utf-16-le")[: 2 * most - 2].decode("utf-16-le", errors="ignore") + "…"


def pages(lines: Iterable[str], most: int, most_lines: int = 100) -> list[list[str]]:
    """Split lines into runs of at most so many characters."""
    runs: list[list[str]] = [[]]
    for line in lines:
        if runs[-1] and (size("\n".join([*runs[-1], line])) > most or len(runs[-1]) == most_lines):
            runs.append([])
        runs[-1].append(line)
    return runs


def pager(number: int, count: int, action: str, *arguments: object) -> Item | None:
    """The page number is the action's last argument."""
    if count < 2:
        return None
    return row(
        button("◀", action, *arguments, number - 1, enabled=number > 0),
        button(f"{number + 1} / {count}", action, *arguments, number, enabled=False),
        button("▶", action, *arguments, number + 1, enabled=number + 1 < count),
    )


def jump_url(guild_id: int | None, channel_id: int, message_id: int | None = None) -> str:
    channel = f"https://discord.com/channels/{guild_id or '@me'}/{channel_id}"
    return f"{channel}/{message_id}" if message_id else channel


def timestamp(ms: int, style: str = "R") -> str:
    return f"<t:{ms // 1000}:{style}>"


def attachment(content: bytes, filename: str) -> discord.File:
    return discord.File(io.BytesIO(content), filename)
