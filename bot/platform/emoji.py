"""Our dice artwork as application emoji, with standard characters to fall back on."""

from pathlib import Path

import discord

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


async def uploaded_dice(client: discord.Client) -> dict[str, str]:
    """The markup of each die that Discord has, by name."""
    emoji = await client.fetch_application_emojis()
    return {each.name: str(each) for each in emoji if each.name in STANDARD}


async def upload(client: discord.Client, name: str, picture: str) -> str:
    """Make an emoji from one of the dice's pictures, and return its markup."""
    image = (ARTWORK / f"{picture}.png").read_bytes()
    return str(await client.create_application_emoji(name=name, image=image))
