"""The plain form in which any ping is sent."""

from typing import Any

from discord import ComponentType

from bot.platform import internals
from cogs.ui.components import View, parts_of


def as_plain_text(view: View) -> dict[str, Any]:
    """A screen's text as a message's content, above its buttons.

    A mention inside a card notifies a phone with no words. A later edit can make it a card.
    """
    parts = parts_of(view)
    rows = [part for part in parts if part["type"] == ComponentType.action_row.value]
    content = "\n".join(part["content"] for part in parts if "content" in part)
    return {"content": content, "view": internals.JsonView(rows, layout=False)}
