"""The extension that the client loads by name."""

from bot.client import ShipBot
from cogs.admin import Admin
from cogs.area import Door
from cogs.coach import Coach
from cogs.daily import Daily
from cogs.invitations import Invitations
from cogs.play import Play
from cogs.privacy import Privacy
from cogs.standings import Standings
from cogs.tournaments import Tournaments
from cogs.ui.boards import Boards
from cogs.upkeep import Upkeep

AREAS = (Invitations, Play, Coach, Standings, Daily, Tournaments, Admin, Privacy, Upkeep)


async def setup(bot: ShipBot) -> None:
    boards = Boards(bot)
    areas = [area(bot, boards) for area in AREAS]
    for cog in (*areas, Door(bot, areas)):
        await bot.add_cog(cog)
