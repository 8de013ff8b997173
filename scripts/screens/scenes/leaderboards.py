"""The leaderboards at their fullest, and the file of one."""

from typing import cast

from bot.client import ShipBot
from data import periods
from data.records import DAY, Player
from scripts.screens.tour import Tour
from tests.support.standings import crowd

CREW = [Player(10**18 + n, f"{n} Maximiliane Schmidt-Wagner") for n in range(120)]


async def fullest(tour: Tour) -> None:
    """Anne has a row below the page, and Ben has none. Two earlier months have shared titles."""
    services, guild_id = cast(ShipBot, tour.env.bot).services, tour.env.guild.id
    store, players = services.store, [*CREW, Player(tour.anne.id, tour.anne.name)]
    first = periods.first_of_month(services.now() // DAY)
    for month in (periods.first_of_month(first - 40), periods.first_of_month(first - 1), first):
        await crowd(store, guild_id, players, month * DAY)
        if month != first:
            await store.seasons.close(guild_id, month, None)
    for name, reader in (("ranked", tour.anne), ("unranked", tour.ben)):
        for board in ("wins", "rate", "accuracy", "allhands", "season"):
            page = await tour.slash("leaderboard", reader, board=board)
            await tour.shoot(f"fullest-{board}-{name}", page)
        page = await tour.slash("leaderboard", reader)
        await tour.pick(page, "period", periods.month((first - 1) * DAY), by=reader)
        await tour.shoot(f"fullest-past-wins-{name}", page)
    await tour.shoot("csv", await tour.press(page, "csv"), 340)
