"""The daily post, a finished voyage at its tallest, and the voyages' leaderboards."""

from scripts.screens.tour import Tour

RESULT, POST = 300, 340


async def habit(tour: Tour) -> None:
    await tour.pick(await tour.admin_page("channels"), "admin_language", tour.language)
    await tour.pick(await tour.admin_page("daily"), "admin_daily", tour.channel)
    await tour.shoot("daily-post-new", tour.latest(), POST)
    for cargo in (6, 9):
        await tour.wait(24 * 3600)
        post = tour.latest()
        for extra, member in enumerate((tour.anne, tour.ben, tour.cleo)):
            board = await tour.press(post, "voyage", member)
            for faces in [(6, 5, 4, 6, cargo + extra - 6 or 1)] * 5:
                tour.dice.queued.appendleft(faces)
                await tour.press(board, "roll", member)
                await tour.press(board, "keep", member)
    await tour.wait(60)
    await tour.shoot("daily-post", post, POST)
    await tour.shoot("voyage-best", board, RESULT)
    for name in ("yesterday", "voyage_streak"):
        await tour.shoot(f"leaderboard-{name}", await tour.slash("leaderboard", board=name))


async def quick_last_turn(tour: Tour) -> None:
    await tour.turns(board := await tour.slash("daily"), 8, 3, 7, 11)
    tour.dice.load((6, 1, 1, 2, 2), (5, 1, 1, 2), (4, 6, 6))
    await tour.move(board, "quick")
    await tour.shoot("voyage-quick", board, RESULT)
