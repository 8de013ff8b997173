"""The private pages, and the leaderboard."""

from simcord.results import ResponseMessage

from cogs.standings.views import stats
from scripts.screens.tour import Tour


async def _duel(tour: Tour) -> ResponseMessage:
    board = await tour.slash("challenge", opponent=tour.ben, format="total", length=2)
    await tour.press(board, "accept", tour.ben)
    await tour.turns(board, 3, 7, 2, 9)
    return board


async def standings(tour: Tour) -> None:
    await tour.shoot("empty-leaderboard", await tour.slash("leaderboard"))
    for _match in range(3):
        await _duel(tour)
        await tour.press(board := await tour.slash("ship", format="single"), "computer")
        await tour.play_out(board)
    await tour.turns(voyage := await tour.slash("daily"), 8, 3, 7, 11, 2)
    await tour.shoot("voyage-review", await tour.press(voyage, "review"))
    await tour.shoot("leaderboard", await tour.slash("leaderboard"))
    await tour.shoot("stats", page := await tour.slash("stats", versus=tour.ben))
    for topic in list(stats.Topic)[1:]:
        await tour.shoot(f"stats-{topic}", await tour.pick(page, "stats", topic))
    await tour.wait(31 * 24 * 3600)
    await tour.shoot("champions", await tour.slash("leaderboard", period="past"))
