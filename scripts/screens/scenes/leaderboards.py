"""The leaderboards at their fullest, and the file of one."""

from typing import cast

from bot.client import ShipBot
from data import periods
from data.records import DAY, Player
from scripts.screens.tour import Tour
from tests.support.standings import crowd

CREW = [Player(10**18 + n, f"{n} Maximiliane Schmidt-Wagner") for n in range(120)]


async def fullest(tour: Tour) -> None:
    """Anne has a row below the page, and a newcomer has none. Earlier titles are shared."""
    services, guild_id = cast(ShipBot, tour.env.bot).services, tour.env.guild.id
    store, players = services.store, [*CREW, Player(tour.anne.id, tour.anne.name)]
    first = periods.first_of_month(services.now() // DAY)
    for month in {periods.first_of_month(first - 28 * n) for n in range(9)}:
        await crowd(store, guild_id, players, month * DAY)
        if month != first:
            await store.seasons.close(guild_id, month, None)
    for name, reader in (
        ("ranked", tour.anne),
        ("unranked", tour.member("Maximiliane Schmidt-Wagner")),
    ):
        for board in ("wins", "rate", "accuracy", "streak", "luckiest", "allhands", "season"):
            page = await tour.slash("leaderboard", reader, board=board, period="week")
            await tour.shoot(f"fullest-{board}-{name}", page)
        page = await tour.slash("leaderboard", reader, board="season")
        await tour.pick(page, "period", periods.month((first - 1) * DAY), by=reader)
        await tour.shoot(f"fullest-past-season-{name}", page)
    await tour.shoot("fullest-champions", await tour.slash("leaderboard", period="past"))
    await tour.shoot("csv", await tour.press(page, "csv"), 340)
