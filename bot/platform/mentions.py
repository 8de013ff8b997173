"""Makes the commands that a text names clickable."""

import re
from collections.abc import Iterable

from discord import app_commands

# A member's text has its backticks escaped, so it never matches.
COMMAND = re.compile(r"(?<!\\)`/(\w+)`")

_mentions: dict[str, str] = {}  # a process runs one application


def learn_commands(registered: Iterable[app_commands.AppCommand]) -> None:
    _mentions.clear()
    _mentions.update({command.name: command.mention for command in registered})


def mention_commands(words: str) -> str:
    """Swap each command in backticks for its mention, where its id is known."""
    if "`/" not in words:  # as on every board in play
        return words
    return COMMAND.sub(lambda found: _mentions.get(found[1], found[0]), words)
