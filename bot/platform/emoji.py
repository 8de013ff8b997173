"""Our dice artwork as application emoji, with standard characters to fall back on."""

import logging
from pathlib import Path

import discord

from bot.platform.failures import DISCORD_FAILURES
from data.errors import reason

log = logging.getLogger(__name__)

ARTWORK = Path(__file__).parent.parent / "artwork"
STANDARD = {
    **{f"die{face}": f"{face}\ufe0f\u20e3" for face in range(1, 7)},
    **{f"stay{face}": f"📌{face}\ufe0f\u20e3" for face in range(1, 7)},  # under the house rule
    "die0": "🎲",  # not rolled yet
    "held6": "🚢",
    "held5": "🧭",
    "held4": "👥",
    **{f"slot{face}": "▫️" for face in (6, 5, 4)},
}


async def upload_dice(client: discord.Client) -> dict[str, str]:
    """Upload what is missing, and return the markup for each name."""
    try:
        emoji = {each.name: str(each) for each in await client.fetch_application_emojis()}
        for name in sorted(STANDARD.keys() - emoji.keys()):
            image = (ARTWORK / f"{name}.png").read_bytes()
            emoji[name] = str(await client.create_application_emoji(name=name, image=image))
    except DISCORD_FAILURES as error:
        log.warning("Could not upload the dice, so standard characters are used: %s", reason(error))
        return STANDARD
    return {name: emoji[name] for name in STANDARD}
