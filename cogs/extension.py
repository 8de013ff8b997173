"""The extension that the client loads: it builds each cog and gives it what it needs."""

from discord.ext import commands

from bot.client import ShipBot
from cogs.admin import AdminCog
from cogs.all_hands import AllHandsCog
from cogs.coach import CoachCog
from cogs.core.opener import TableOpener
from cogs.core.router import ComponentRouter
from cogs.daily import DailyCog
from cogs.delivery.all_hands import Cards
from cogs.delivery.boards import Boards
from cogs.delivery.brackets import Brackets
from cogs.delivery.context import DeliveryContext
from cogs.delivery.daily_posts import DailyPosts
from cogs.invitations import InvitationsCog
from cogs.lobby import LobbyCog
from cogs.play import PlayCog
from cogs.privacy import PrivacyCog
from cogs.standings import StandingsCog
from cogs.startup import StartupCog
from cogs.tournaments import TournamentsCog
from cogs.upkeep import UpkeepCog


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
