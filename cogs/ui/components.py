"""The parts that screens are built from: cards, text, buttons and menus."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ComponentType, SelectOption

from bot.i18n import _
from bot.platform import internals
from bot.platform.mentions import mention_commands

Item = dict[str, Any]
View = discord.ui.LayoutView

SEA, GOLD, GREY, RED = 0x2F7FC1, 0xF2B632, 0x80848E, 0xDA373C
PRIMARY, SUCCESS, DANGER = ButtonStyle.primary, ButtonStyle.success, ButtonStyle.danger
PLAIN = ButtonStyle.secondary

PREFIX = "ship"
LONGEST_ANSWER = 60  # to a question in a modal


class Drawing(NamedTuple):
    """A screen, with the files that it shows."""

    view: View
    files: Sequence[discord.File] = ()


def custom_id(action: str, *arguments: object) -> str:
    """Make a button's id. Posted ids last for ever, so an action's arguments never change."""
    written = (",".join(map(str, a)) if isinstance(a, tuple) else str(a) for a in arguments)
    return ":".join((PREFIX, action, *written))


def part(kind: ComponentType, **fields: object) -> Item:
    return {"type": kind.value, **fields}


def parts_of(screen: View | list[Item]) -> list[Item]:
    """Every component of a screen, each before those inside it."""
    top = screen if isinstance(screen, list) else screen.to_components()  # type: ignore[no-untyped-call]
    return [inner for each in top for inner in (each, *parts_of(each.get("components", [])))]


def card(*items: Item | None, colour: int = SEA) -> View:
    present = list(filter(None, items))
    return internals.JsonView(
        [part(ComponentType.container, components=present, accent_color=colour)]
    )


def text(*lines: str | None) -> Item | None:
    content = mention_commands("\n".join(filter(None, lines)))
    return part(ComponentType.text_display, content=content) if content else None


def small(line: str | None) -> str | None:
    return line and f"-# {line}"


def notice(*lines: str | None, buttons: Iterable[Item | None] = (), colour: int = GREY) -> View:
    return card(text(*lines), row(*buttons), colour=colour)


def separator() -> Item:
    return part(ComponentType.separator)


def row(*items: Item | None) -> Item | None:
    present = list(filter(None, items))
    return part(ComponentType.action_row, components=present) if present else None


def button(
    label: str,
    action: str,
    *arguments: object,
    style: ButtonStyle = PLAIN,
    enabled: bool = True,
) -> Item:
    id = custom_id(action, *arguments)
    return part(
        ComponentType.button, label=label, custom_id=id, style=style.value, disabled=not enabled
    )


def link(label: str, url: str) -> Item:
    return part(ComponentType.button, label=label, url=url, style=ButtonStyle.link.value)


def option(
    label: str, value: object, chosen: object = None, description: str | None = None
) -> SelectOption:
    return SelectOption(
        label=clip(label, 100),
        value=str(value),
        default=value == chosen,
        description=description and clip(description, 100),
    )


def menu(
    options: Iterable[SelectOption],
    action: str,
    *arguments: object,
    **fields: object,
) -> Item | None:
    listed = [each.to_dict() for each in options][:25]
    return (
        picker(ComponentType.select, action, *arguments, options=listed, **fields)
        if listed
        else None
    )


def picker(kind: ComponentType, action: str, *arguments: object, **fields: object) -> Item | None:
    return row(part(kind, custom_id=custom_id(action, *arguments), **fields))


def question(
    title: str, label: str, example: str, action: str, *arguments: object
) -> discord.ui.Modal:
    """A modal that asks for one line, which reaches its action as a menu's choice does."""
    modal = discord.ui.Modal(title=clip(title, 45), custom_id=custom_id(action, *arguments))
    line: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="answer", placeholder=example, max_length=LONGEST_ANSWER
    )
    modal.add_item(discord.ui.Label(text=clip(label, 45), component=line))
    modal.stop()  # so that the library does not keep it
    return modal


def picture(filename: str, alt_text: str) -> Item:
    shown = {"media": {"url": f"attachment://{filename}"}, "description": clip(alt_text, 256)}
    return part(ComponentType.media_gallery, items=[shown])


def download(filename: str) -> Item:
    return part(ComponentType.file, file={"url": f"attachment://{filename}"})


def size(words: str) -> int:
    """The length in UTF-16 units, the stricter of the ways in which Discord counts."""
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
    return row(*page_turners(number, count, action, *arguments))


def page_turners(number: int, count: int, action: str, *arguments: object) -> list[Item]:
    """Buttons that turn pages. The page number is the action's last argument."""
    if count < 2:
        return []
    return [
        button("◀", action, *arguments, number - 1, enabled=number > 0),
        button(f"{number + 1} / {count}", action, *arguments, number, enabled=False),
        button("▶", action, *arguments, number + 1, enabled=number + 1 < count),
    ]


def contents(
    titles: Mapping[Any, str], shown: object, action: str, *arguments: object
) -> Item | None:
    """A menu of the other pages, which names them while it is closed. It translates the titles."""
    others = [option(_(title), page) for page, title in titles.items() if page != shown]
    return menu(others, action, *arguments, placeholder=", ".join(each.label for each in others))


def jump_url(guild_id: int | None, channel_id: int, message_id: int | None = None) -> str:
    channel = f"https://discord.com/channels/{guild_id or '@me'}/{channel_id}"
    return f"{channel}/{message_id}" if message_id else channel


def timestamp(ms: int, style: str = "R") -> str:
    return f"<t:{ms // 1000}:{style}>"


def attachment(content: bytes, filename: str) -> discord.File:
    return discord.File(io.BytesIO(content), filename)
