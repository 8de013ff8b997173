"""Reads the words and buttons of a message as Discord is sent it."""

from collections.abc import Iterator
from typing import Any

Component = dict[str, Any]


def walk(components: list[Component]) -> Iterator[Component]:
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        yield from walk([component["accessory"]] if "accessory" in component else [])


def text_of(components: list[Component]) -> str:
    return "\n".join(each["content"] for each in walk(components) if "content" in each)


def labels_of(components: list[Component]) -> list[str]:
    """Of the buttons that can be pressed."""
    return [c["label"] for c in walk(components) if "label" in c and not c.get("disabled")]


def words_of(message: Any) -> str:
    """The text of a card, or of a plain message."""
    return message.content or text_of(message.components)


def id_of(action: str, components: list[Component]) -> str | None:
    """Of the bot's button for an action, if there is one that can be pressed."""
    ids = (each.get("custom_id", "") for each in walk(components) if not each.get("disabled"))
    return next((id for id in ids if id.split(":")[:2] == ["ship", action]), None)
