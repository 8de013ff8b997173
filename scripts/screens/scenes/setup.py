"""A server's first minute, and the page on its game night."""

import discord
from simcord.results import ResponseMessage

from bot.demo import walk
from scripts.screens.tour import Tour
from tests.support.joining import add_bot_again


async def welcome(tour: Tour) -> None:
    await tour.pick(await tour.admin_page("channels"), "admin_language", tour.language)
    await tour.wait(1)
    add_bot_again(tour.env, tour.env.guild)
    await tour.env.settle()
    await tour.shoot("welcome", tour.latest(), 340)


async def first_minute(tour: Tour) -> None:
    page = await tour.press(await tour.slash("shipadmin"), "setup")
    await tour.shoot("setup", page)
    for typed in ("Atlantis", "USA"):
        await _search(tour, page, typed)
        await tour.shoot(f"setup-{typed.lower()}", page)
    await tour.shoot("setup-done", await tour.press(page, "setup_start"))
    await tour.pick(page, "setup_champion", tour.env.guild.create_role("Champion"))
    await tour.pick(page, "setup_ping", tour.env.guild.default_role)
    await tour.shoot("setup-not-everyone", page)


async def missing_permission(tour: Tour) -> None:
    guild = tour.env.guild
    shut = discord.PermissionOverwrite(send_messages=False)
    news = guild.create_text_channel("news", overwrites={guild.default_role: shut})
    page = await tour.press(await tour.slash("shipadmin"), "setup")
    await tour.pick(page, "setup_channel", news)
    await tour.press(page, "setup_start")
    await tour.pick(page, "setup_ping", guild.create_role("Crew"))
    await tour.shoot("setup-blocked", page)


async def game_night(tour: Tour) -> None:
    await tour.shoot("admin-night-off", page := await tour.admin_page("night"))
    await tour.shoot("admin-night", await tour.pick(page, "admin_night", tour.channel))
    await tour.press(page, "admin_night_skip")
    await tour.shoot("admin-night-skipped", page)
    await tour.pick(page, "admin_night_role", tour.env.guild.default_role)
    await tour.shoot("admin-night-not-everyone", page)


async def _search(tour: Tour, page: ResponseMessage, typed: str) -> None:
    id = next(
        i for part in walk(page.components) if "setup_find" in (i := part.get("custom_id", ""))
    )
    await tour.anne.submit_modal(await tour.anne.click(page, custom_id=id), {"answer": typed})
