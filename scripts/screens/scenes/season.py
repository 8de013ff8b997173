"""A game night, and the month that it ends: the fullest daily post, the season and its crowning."""

from scripts.screens.scenes.all_hands import CARD, RESULT
from scripts.screens.scenes.daily import POST
from scripts.screens.tour import Tour

DAY, HOUR = 86_400, 3600


async def month(tour: Tour) -> None:
    crew = [*tour.members, *map(tour.member, ("Farah", "Giovanni", "Hana", "Isabella", "Jamal"))]
    await tour.wait(24 * DAY)
    role = tour.env.guild.create_role("Crew", mentionable=True)
    await tour.pick(await tour.admin_page("channels"), "admin_language", tour.language)
    await tour.pick(await tour.admin_page("daily"), "admin_daily", tour.channel)
    page = await tour.admin_page("night")
    await tour.pick(page, "admin_night", tour.channel)
    await tour.pick(page, "admin_night_role", role)
    for _day in range(5):
        await tour.turns(await tour.slash("daily"), 8, 3, 7, 2, 2)
        await tour.wait(DAY)
    await tour.turns(await tour.slash("daily"), 8, 3, 7, 2, 2)
    await tour.wait(20 * HOUR + 5)
    *_, card, ping = tour.posts()
    await tour.shoot("night-card", card, CARD)
    await tour.shoot("night-ping", ping, CARD)
    for cargo, member in enumerate(crew[:3], 5):
        await tour.turns(await tour.press(card, "hands_turn", member), *[cargo] * 5)
    await tour.wait(HOUR)
    await tour.shoot("night-result", card, RESULT)
    await tour.shoot("night-winner", tour.latest(), RESULT)
    await tour.wait(3 * HOUR)
    for cargo, member in enumerate(crew[1:], 2):
        await tour.turns(await tour.slash("daily", member), cargo, 2, 2, 2, 2)
    await tour.turns(voyage := await tour.slash("daily"), 8, 3, 7, 2, 2)
    await tour.shoot("voyage-season", voyage, RESULT)
    await tour.shoot("season", await tour.slash("leaderboard", tour.dev, board="season"))
    await tour.wait(DAY)
    await tour.turns(await tour.slash("daily", tour.ben), 8, 3, 7, 2, 2)
    await tour.wait(60)
    for post in tour.posts()[-2:]:
        await tour.shoot("month-turns", post, POST)
    await tour.shoot("season-new", await tour.slash("leaderboard", board="season"))
    await tour.shoot("stats-champion", await tour.slash("stats"))
