"""The admin's panel with its questions, and /privacy."""

from scripts.screens.tour import Tour


async def settings(tour: Tour) -> None:
    await tour.shoot("admin", await tour.slash("shipadmin"))
    page = await tour.admin_page("matches")
    await tour.pick(page, "admin_format", "target")
    for switch in ("admin_hints", "admin_house_rule"):
        await tour.press(page, switch)
    await tour.shoot("admin-matches", page)
    await tour.pick(page := await tour.admin_page("daily"), "admin_daily", tour.channel)
    await tour.shoot("admin-daily", page)
    await tour.pick(await tour.admin_page("night"), "admin_night", tour.channel)
    decks = [tour.env.guild.create_text_channel(f"deck-{n}") for n in range(3)]
    await tour.pick(page := await tour.admin_page("channels"), "admin_channels", *decks)
    await tour.pick(page, "admin_language", tour.language)
    await tour.shoot("admin-channels", page)
    await tour.pick(page := await tour.admin_page("members"), "admin_hide", tour.ben)
    await tour.shoot("admin-members", page)
    await tour.shoot("admin-all-on", await tour.slash("shipadmin", member=tour.cleo))
    await tour.shoot("admin-daily-paused", await tour.admin_page("daily"))


async def tidying(tour: Tour) -> None:
    await tour.shoot("admin-tidying", page := await tour.admin_page("tidying"))
    await tour.shoot("admin-reset", await tour.press(page, "admin_reset"))
    board = await tour.slash("challenge", opponent=tour.ben, format="single")
    await tour.press(board, "accept", tour.ben)
    await tour.shoot("admin-end", await tour.press(await tour.admin_page("tidying"), "admin_end"))
    await tour.slash("ship", tour.cleo, opponent=tour.us)
    picker = await tour.press(await tour.admin_page("tidying"), "admin_end")
    await tour.shoot("admin-end-which", picker)
    await tour.turns(board, 9, 4)
    await tour.shoot("admin-void", await tour.ask_to_void())


async def privacy(tour: Tour) -> None:
    await tour.press(page := await tour.slash("privacy"), "refuse")
    await tour.shoot("privacy", page)
    await tour.shoot("download", await tour.press(page, "download"))
    await tour.shoot("forget", await tour.press(page, "forget"))
