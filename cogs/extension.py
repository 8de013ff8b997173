"""The extension that the client loads: it builds each cog and gives it what it needs."""

from discord.ext import commands

from bot.client import ShipBot
from cogs.admin.cog import AdminCog
from cogs.all_hands.card import Cards
from cogs.all_hands.cog import AllHandsCog
from cogs.coach.cog import CoachCog
from cogs.core.router import ComponentRouter
from cogs.daily.cog import DailyCog
from cogs.daily.posts import DailyPosts
from cogs.delivery.context import DeliveryContext
from cogs.privacy.cog import PrivacyCog
from cogs.standings.cog import StandingsCog
from cogs.startup import StartupCog
from cogs.tables.boards import Boards
from cogs.tables.invitations import InvitationsCog
from cogs.tables.lobby import LobbyCog
from cogs.tables.opener import TableOpener
from cogs.tables.play import PlayCog
from cogs.tournaments.brackets import Brackets
from cogs.tournaments.cog import TournamentsCog
from cogs.upkeep.cog import UpkeepCog


async def setup(bot: ShipBot) -> None:
    services = bot.services
    context = DeliveryContext(bot, services)
    boards, brackets, cards = Boards(context), Brackets(context), Cards(context)
    posts = DailyPosts(context)
    opener = TableOpener(boards)
    features = [
        InvitationsCog(services, boards, opener, bot.tree),
        LobbyCog(services, boards, opener),
        PlayCog(services, boards),
        CoachCog(services, boards),
        StandingsCog(services),
        DailyCog(services, boards, posts),
        AllHandsCog(services, boards, cards),
        TournamentsCog(services, brackets),
        AdminCog(bot, services, posts),
        PrivacyCog(services),
    ]
    helpers: list[commands.Cog] = [
        ComponentRouter(services, features),
        UpkeepCog(bot, services, boards),
        StartupCog(bot, services, brackets, cards, boards, posts),
    ]
    for cog in (*features, *helpers):
        await bot.add_cog(cog)


async def teardown(bot: ShipBot) -> None:
    """Remove our cogs. The library only finds those that are defined in this very module."""
    for name, cog in list(bot.cogs.items()):
        if cog.__module__.startswith(f"{__package__}."):
            await bot.remove_cog(name)
