"""The panel's pages on the champion's role, bars and slow matches."""

import discord

from bot.demo import walk
from scripts.screens.tour import Tour


async def champion_role(tour: Tour) -> None:
    guild, backend = tour.env.guild, tour.env.backend
    own_role = backend.get_member(guild.id, tour.us.id).role_ids[0]
    backend.edit_role(guild.id, own_role, {"permissions": 0})
    role = guild.create_role("Champion")
    loud = guild.create_role("Crier", permissions=discord.Permissions(mention_everyone=True))
    await tour.shoot("admin-season", page := await tour.admin_page("season"))
    await tour.shoot("admin-season-unfit", await tour.pick(page, "admin_champion", loud))
    await tour.shoot("admin-season-permission", await tour.pick(page, "admin_champion", role))


async def bars(tour: Tour) -> None:
    page = await tour.press(await tour.admin_page("members"), "admin_bars")
    await tour.shoot("admin-bar-ask", await tour.pick(page, "admin_bar", tour.ben))
    await tour.shoot("admin-barred", await tour.press(page, "admin_bar_yes"))
    await tour.shoot("admin-bars", await tour.press(page, "admin_bars"))
    await tour.shoot("barred", await tour.slash("daily", tour.ben))
    await tour.shoot(
        "forget-barred", await tour.press(await tour.slash("privacy", tour.ben), "forget")
    )


async def slow_matches(tour: Tour) -> None:
    await tour.press(
        await tour.slash("challenge", opponent=tour.ben, pace="day"), "accept", tour.ben
    )
    picker = await tour.press(await tour.admin_page("tidying"), "admin_slow")
    await tour.shoot("admin-slow", picker)
    (match,) = next(part["options"] for part in walk(picker.components) if "options" in part)
    await tour.shoot("admin-slow-end", await tour.pick(picker, "admin_end_pick", match["value"]))


async def fallen_title(tour: Tour) -> None:
    for member, cargo in ((tour.ben, 4), (tour.anne, 9)):
        await tour.turns(await tour.slash("daily", member), *[cargo] * 5)
    await tour.wait(32 * 86_400)
    await tour.shoot("ask-title", await tour.ask_to_void())
