"""/allhands: a round that a whole server plays at once, each member on a private board."""

from contextlib import suppress
from typing import Annotated

from discord import app_commands
from msgspec import Meta

from bot.all_hands.contest import MINUTES, TURNS, USUAL_MINUTES, USUAL_TURNS, Contest
from bot.i18n import N_, _
from bot.rules import Reason, Refusal
from bot.services import Services
from bot.tables.modes import Kind
from bot.tables.table import Table
from cogs.all_hands.card import Cards
from cogs.all_hands.views import already_open, close_question, entry_parts, ranking_view
from cogs.core import options
from cogs.core.checks import check_channel, check_server
from cogs.core.cog import FeatureCog, answered, pressed, servers_only
from cogs.delivery.access import obstacle_to_posting
from cogs.delivery.reply import Reply
from cogs.tables.boards import Boards
from cogs.tables.views.solo import Solo
from cogs.ui.components import notice
from data.errors import StoreError

Turns = Annotated[int, Meta(ge=TURNS[0], le=TURNS[-1])]
Minutes = Annotated[int, Meta(ge=MINUTES[0], le=MINUTES[-1])]


class AllHandsCog(FeatureCog):
    def __init__(self, services: Services, boards: Boards, cards: Cards) -> None:
        super().__init__(services)
        self.contests = services.contests
        self.boards = boards
        self.cards = cards
        boards.solos[Kind.ENTRY] = self._entry_parts

    def admit(self, reply: Reply) -> None:
        super().admit(reply)
        check_server(reply)

    @app_commands.command(description=N_("A round that everyone can play at once, with no sign-up"))
    @app_commands.describe(
        turns=N_("Turns for each player. Without it, 3"),
        minutes=N_("How long it stays open. Without it, 3"),
        house_rule=options.HOUSE_RULE,
    )
    @servers_only
    @answered
    async def allhands(
        self,
        reply: Reply,
        turns: app_commands.Range[int, 1, 5] = USUAL_TURNS,
        minutes: app_commands.Range[int, 1, 1440] = USUAL_MINUTES,
        house_rule: bool | None = None,
    ) -> None:
        if turns not in TURNS or minutes not in MINUTES:  # Discord's own apps send no such thing
            raise Refusal(Reason.UNKNOWN_CONTROL)
        await self._call(
            reply, turns, minutes, reply.server.house_rule if house_rule is None else house_rule
        )

    @pressed("hands_again")
    async def again(self, reply: Reply, turns: Turns, minutes: Minutes, house_rule: bool) -> None:
        self.services.command_limit.spend(reply.user_id)
        await self._call(reply, turns, minutes, house_rule)

    @pressed("hands_play")
    async def play(self, reply: Reply) -> None:
        await self.again(reply, USUAL_TURNS, USUAL_MINUTES, reply.server.house_rule)

    @pressed("hands_turn")
    async def take_turn(self, reply: Reply, id: int) -> None:
        contest = await self._contest(reply, id)
        if contest.over and reply.message_id == contest.row.message_id:  # it is out of date
            await reply.update(*await self.cards[contest].draw(None))
        elif not (contest.over or contest.row.message_id or reply.on_private_message):
            await self.cards[contest].move_to(reply.message_id or 0)  # its posting was cut short
        match_id = await self.contests.entries.enter(contest, reply.player, reply.language)
        await (await self.boards.find(match_id)).post(reply)

    @pressed("hands_ranking")
    async def ranking(self, reply: Reply, id: int) -> None:
        await reply.send_private(ranking_view(await self._contest(reply, id), reply.user_id, 0))

    @pressed("hands_page")
    async def turn_page(self, reply: Reply, id: int, page: int) -> None:
        await reply.update(ranking_view(await self._contest(reply, id), reply.user_id, page))

    @pressed("hands_close")
    async def ask_to_close(self, reply: Reply, id: int) -> None:
        await reply.send_private(close_question(await self._own_contest(reply, id)))

    @pressed("hands_close_yes")
    async def close(self, reply: Reply, id: int) -> None:
        await self.contests.close_early(await self._own_contest(reply, id))
        await reply.update(notice(_("The round is closed.")))

    async def _entry_parts(self, table: Table) -> Solo:
        rank = None
        with suppress(StoreError, Refusal):
            rank = await self.contests.rank_of(table)
        return entry_parts(table, self.services.dice, rank)

    async def _call(self, reply: Reply, turns: int, minutes: int, house_rule: bool) -> None:
        check_channel(reply)
        if contest := self.contests.at(reply.channel_id):
            card = self.cards[contest]
            card.look_for()
            await reply.send_private(already_open(contest, card.sender.link_to(card.message_id)))
            return
        # Its end is posted with no command to answer.
        if obstacle := obstacle_to_posting(reply.interaction):
            raise obstacle
        self.services.challenge_limit.spend(reply.user_id)
        contest = await self.contests.open(
            guild_id=reply.guild_id,
            channel_id=reply.channel_id,
            host_id=reply.user_id,
            turns=turns,
            minutes=minutes,
            house_rule=house_rule,
            language=reply.server_language,
        )
        await self.cards[contest].post(reply)

    async def _contest(self, reply: Reply, id: int) -> Contest:
        self.services.command_limit.spend(reply.user_id)
        contest = await self.contests.find(id)
        if contest.row.channel_id != reply.channel_id:
            raise Refusal(Reason.ROUND_GONE)
        return contest

    async def _own_contest(self, reply: Reply, id: int) -> Contest:
        contest = await self._contest(reply, id)
        if not (reply.is_admin or reply.user_id == contest.row.host_id):
            raise Refusal(Reason.CANNOT_CLOSE)
        return contest
