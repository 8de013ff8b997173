"""The extension that the client loads: it builds each cog and gives it what it needs."""

from discord.ext import commands

from bot.client import ShipBot
from cogs.admin.cog import AdminCog
from cogs.all_hands.card import Cards
from cogs.all_hands.cog import AllHandsCog
from cogs.coach.cog import CoachCog
from cogs.core.router import ComponentRouter
from cogs.daily.cog import DailyCog
from cogs.daily.post import DailyPostCog
from cogs.delivery.context import DeliveryContext
from cogs.delivery.listener import DeliveryListener
from cogs.delivery.posts import Posts
from cogs.game_night.cog import GameNightCog
from cogs.privacy.cog import PrivacyCog
from cogs.seasons.crowning import register_crowning
from cogs.seasons.role import ChampionRole
from cogs.standings.cog import StandingsCog
from cogs.tables.boards import Boards
from cogs.tables.invitations import InvitationsCog
from cogs.tables.lobby import LobbyCog
from cogs.tables.opener import TableOpener
from cogs.tables.play import PlayCog
from cogs.tables.waiting import MatchesCog
from cogs.tournaments.bracket import Brackets
from cogs.tournaments.cog import TournamentsCog
from cogs.tournaments.threads import BoutThreads
from cogs.upkeep.cog import UpkeepCog
from cogs.welcome.cog import WelcomeCog


async def setup(bot: ShipBot) -> None:
    services = bot.services
    context = DeliveryContext(bot, services)
    posts = Posts(context)
    brackets, cards, boards = Brackets(posts), Cards(posts), Boards(posts)  # as a start draws them
    opener = TableOpener(boards)
    invitations = InvitationsCog(services, boards, opener, bot.tree)
    tournaments = TournamentsCog(services, brackets)
    services.tournaments.on_bout_due.subscribe(BoutThreads(context).make)
    invitations.on_play.subscribe(tournaments.match_elsewhere)
    daily_post = DailyPostCog(posts)
    game_night = GameNightCog(posts)
    champion_role = ChampionRole(context)
    admin = AdminCog(bot, services, daily_post, game_night, champion_role)
    features = [
        invitations,
        LobbyCog(services, boards, opener),
        PlayCog(services, boards),
        MatchesCog(services),
        CoachCog(services, boards),
        StandingsCog(services),
        DailyCog(services, boards, posts),
        AllHandsCog(services, boards, cards),
        tournaments,
        admin,
        *admin.pages,
        admin.setup,
        PrivacyCog(services),
    ]
    listeners: list[commands.Cog] = [
        ComponentRouter(services, features),
        DeliveryListener(context),
        UpkeepCog(bot, services, boards),
        daily_post,
        game_night,
        WelcomeCog(posts),
    ]
    register_crowning(posts)
    for cog in (*features, *listeners):
        await bot.add_cog(cog)
