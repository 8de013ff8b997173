"""Tells a first start from one whose SQLite file has gone, by what Discord remembers.

A disk that is wiped keeps no record, and a setting outlasts it. So a start afresh takes a code
that follows from what Discord holds, and uses it up by leaving an emoji there that nobody sees.
"""

import hashlib
import re
from contextlib import suppress

import discord
from discord.ext import commands

from bot.platform.emoji import upload
from bot.platform.registration import names_the_game
from data.errors import Unusable

MARK = "afresh_"
CODE = re.compile("x[0-9a-f]{7}")  # with a letter first, or YAML could take it for a number


async def code_needed(
    bot: commands.AutoShardedBot, dev_guild_id: int | None, path: str, given: str | None
) -> str | None:
    """None for a first start, or else `given`. Raise `Unusable` unless that is the code."""
    listed = await bot.tree.fetch_commands()
    if dev_guild_id:
        with suppress(discord.Forbidden, discord.NotFound):  # the app is not in that server
            listed += await bot.tree.fetch_commands(guild=discord.Object(dev_guild_id))
    if not (ids := [each.id for each in listed if names_the_game(each)]):
        return None
    ids += [each.id for each in await bot.fetch_application_emojis() if each.name.startswith(MARK)]
    # The newest is the latest mark, if there is one, and so a used code never comes back.
    code = "x" + hashlib.sha256(b"%d" % max(ids)).hexdigest()[:7]
    if given != code:
        used = " The value that it has now is used up or wrong." if given else ""
        raise Unusable(
            f"The database {path} is missing or empty, but Discord has this bot's commands, so it "
            "has run before. The disk may have been wiped, or the user, the folder or "
            "DATABASE_URL may have changed. Nothing was created.\n"
            "To keep the data, put the file or a backup there, or set DATABASE_URL to where it is. "
            "If each deploy wipes the disk, set it to a file on a persistent volume, or to "
            "PostgreSQL, which `shipbot copy-db` can fill from a backup.\n"
            f"To start with an empty database, set START_AFRESH={code} in .env or the host's "
            f"variables. That works once.{used}"
        )
    return code


async def use_up(bot: discord.Client, code: str) -> None:
    """Leave a code's mark on Discord, unless it is there already."""
    names = {each.name for each in await bot.fetch_application_emojis()}
    if CODE.fullmatch(code) and MARK + code not in names:
        await upload(bot, MARK + code, "die0")
