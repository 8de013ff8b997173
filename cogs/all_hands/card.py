"""A contest's messages: its public card, its roll-off's ping and its winner's message."""

from functools import partial

from bot.all_hands.contest import Contest
from bot.game_night.game_nights import Plan
from bot.i18n import speaking
from bot.services import Services
from cogs.all_hands.views import MOST_PINGED, card_view, roll_off_ping, winner_view
from cogs.delivery.event_message import EventMessage
from cogs.delivery.event_messages import EventMessages
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.delivery.reply import Interaction
from cogs.ui.components import Drawing
from data.queries.all_hands import CARD, CONTEST_WINNER, ROLL_OFF_PING
from data.records import ContestRow, PostRow

MAX_REPOSTS = 3  # until someone asks for the card, as something may delete all that we post


class Card(EventMessage[Contest]):
    """The live message of one contest, which goes on without it, as every board is private."""

    kind = CARD
    rest_seconds = 2

    def __init__(self, posts: Posts, contest: Contest) -> None:
        super().__init__(posts, posts.context.services.contests, contest)
        self._reposts = 0
        if not self.services.tables.clock.time_limits:  # such a bot has no rate limits either
            self.rest_seconds = 0

    def refresh(self) -> None:
        if self.session.row.week:
            self.outdated = True
            self.queue()
        else:
            super().refresh()

    def queue(self) -> None:
        """Thousands of servers may share a game night, and live play must not wait behind them."""
        row = self.session.row
        if not row.week:
            super().queue()
            return
        if row.day is None:  # which is stored before the first try
            self.maybe_posted = False
        self.context.night_lane.add(self, self.catch_up, first=not (row.message_id or row.over))

    def differs_from(self, before: ContestRow) -> bool:
        """The start of a game night's time comes just before its card is drawn."""
        row = self.session.row
        return super().differs_from(before) and bool(row.message_id or row.over or not row.week)

    def look_for(self) -> None:
        self._reposts = 0
        super().look_for()

    async def draw(self, interaction: Interaction | None) -> Drawing:
        contest = await self.services.contests.find(self.session.row.id)
        plan = await _plan_after(self.services, contest.row)
        with speaking(contest.row.language):
            return Drawing(card_view(contest, plan))

    async def move_to(self, message_id: int) -> None:
        contests = self.services.contests
        await contests.change(self.session, lambda row: row._replace(message_id=message_id))

    async def may_repost(self) -> bool:
        row, services = self.session.row, self.services
        if row.week and not row.message_id:
            language = self.context.language_of(row.guild_id)
            with services.closing.holding_today(row.guild_id) as day:
                return await services.contests.start_night(self.session, day, language)
        return self._reposts < MAX_REPOSTS

    def on_reposted(self) -> None:
        self._reposts += 1


class Cards(EventMessages[Card]):
    def __init__(self, posts: Posts) -> None:
        self._services = posts.context.services
        self._contests = self._services.contests
        super().__init__(posts, self._contests, CARD, partial(Card, posts))
        posts.register(ROLL_OFF_PING, PostKind(self._draw_ping))
        posts.register(CONTEST_WINNER, PostKind(self._draw_winner))

    async def _draw_ping(self, row: PostRow) -> Notice | None:
        contest = self._contests.get(row.subject)
        if not contest or contest.is_due or contest.over or contest.row.roll_off != row.number:
            return None
        with speaking(contest.row.language):
            pings = [player.id or 0 for player in contest.contenders[:MOST_PINGED]]
            return Notice(roll_off_ping(contest), pings=pings)

    async def _draw_winner(self, row: PostRow) -> Notice:
        contest = await self._contests.find(row.subject)
        plan = await _plan_after(self._services, contest.row)
        with speaking(contest.row.language):
            return Notice(winner_view(contest, plan))


async def _plan_after(services: Services, row: ContestRow) -> Plan:
    """Only the result of a server's latest game night tells of the next."""
    if row.week and row.over:
        latest = await services.store.game_nights.latest(row.guild_id, 1)
        if latest and latest[0].id == row.id:
            return await services.game_nights.plan(row.guild_id)
    return Plan()
