"""Review, hints, /odds and /rules."""

from simcord.results import ResponseMessage

from cogs.coach.views.rules import Topic
from cogs.ui.components import parts_of
from scripts.screens.tour import Tour


async def _shoot_review(tour: Tour, name: str, page: ResponseMessage) -> None:
    """The verdict, and every page after it."""
    await tour.shoot(name, page)
    id = next(part["custom_id"] for part in parts_of(page.components) if "custom_id" in part)
    number = 1
    while tour.offers(page, action := f"review_page:{id.split(':')[2]}:{number}"):
        await tour.shoot(f"{name}-{number}", await tour.press(page, action))
        number += 1


async def review(tour: Tour) -> None:
    board = await tour.slash("challenge", opponent=tour.ben, format="total", length=2)
    await tour.press(board, "accept", tour.ben)
    await tour.turns(board, 3, 7, 2, 9)
    await _shoot_review(tour, "review", await tour.press(board, "review"))
    page = await tour.press(board, "review")
    await tour.shoot("review-turns", await tour.press(page, "turns"))


async def review_of_ten(tour: Tour) -> None:
    """The tallest: long names, some that the chart cannot draw, and the house rule."""
    names = (
        "Nguyễn Huệ",
        "Sam",
        "Sam",
        "Wolfgang Amadeus von Mümmelmann",
        "山田太郎と愉快な仲間たち",
    )
    *_, wolfgang, yamada = map(tour.member, names)
    board = await tour.slash("ship", house_rule=True)
    for member in tour.members[1:]:
        await tour.press(board, "join", member)
    onlooker = tour.member("Olga")
    await tour.press(board, "start")
    await tour.turns(board, 4, 7, 2, 3, 5, 6, 7, 8, 7, 9)
    await _shoot_review(tour, "review-of-ten", await tour.press(board, "review", wolfgang))
    await tour.shoot("review-by-winner", await tour.press(board, "review", yamada))
    await tour.shoot("review-by-onlooker", await tour.press(board, "review", onlooker))


async def odds(tour: Tour) -> None:
    await tour.shoot("odds", await tour.slash("odds", cargo=8, rolls_left=2))
    same = await tour.slash("odds", cargo=7, rolls_left=1, format="wins", facing=0)
    await tour.shoot("odds-no-matter", same)
    held = await tour.slash("odds", cargo=9, rolls_left=2, house_rule=True, high_die=5)
    await tour.shoot("odds-house-rule", held)


async def how_to_play(tour: Tour) -> None:
    await tour.shoot("rules", page := await tour.slash("rules"))
    for topic in list(Topic)[1:]:
        await tour.shoot(f"rules-{topic}", await tour.pick(page, "rules_page", topic))
