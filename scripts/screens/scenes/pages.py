"""The private pages, and the leaderboard."""

from simcord.results import ResponseMessage

from cogs.coach.views import rules
from cogs.standings.views import stats
from scripts.screens.tour import Tour

LATER_PAGE = 800  # that a reader has asked for, and can scroll


async def _duel(tour: Tour) -> ResponseMessage:
    board = await tour.slash("challenge", opponent=tour.ben, format="total", length=2)
    await tour.press(board, "accept", tour.ben)
    await tour.turns(board, 3, 7, 2, 9)
    return board


async def review(tour: Tour) -> None:
    board = await _duel(tour)
    await tour.shoot("review", page := await tour.press(board, "review"))
    await tour.shoot("review-details", await tour.press(page, "review_page"), LATER_PAGE)
    for name in ("Nguyễn Huệ", "山田太郎"):
        tour.member(name)
    board = await tour.slash("ship")
    for member in tour.members[3:]:
        await tour.press(board, "join", member)
    await tour.press(board, "start")
    await tour.turns(board, 4, 7, 2, 11, 9)
    await tour.shoot("review-of-five", await tour.press(board, "review"))
    await tour.shoot("odds", await tour.slash("odds", cargo=8, rolls_left=2))


async def standings(tour: Tour) -> None:
    await tour.shoot("empty-leaderboard", await tour.slash("leaderboard"))
    await _duel(tour)
    await tour.turns(voyage := await tour.slash("daily"), 8, 3, 7, 11, 2)
    await tour.shoot("voyage-review", await tour.press(voyage, "review"))
    await tour.shoot("leaderboard", await tour.slash("leaderboard"))
    await tour.shoot("stats", page := await tour.slash("stats", versus=tour.ben))
    for topic in list(stats.Topic)[1:]:
        await tour.shoot(f"stats-{topic}", await tour.pick(page, "stats", topic), LATER_PAGE)
    await tour.wait(31 * 24 * 3600)
    await tour.shoot("champions", await tour.slash("leaderboard", period="past"))


async def how_to_play(tour: Tour) -> None:
    await tour.shoot("rules", page := await tour.slash("rules"))
    for topic in list(rules.Topic)[1:]:
        await tour.shoot(f"rules-{topic}", await tour.pick(page, "rules_page", topic), LATER_PAGE)
