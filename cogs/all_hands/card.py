"""The public card of each round for all hands, its roll-off's ping and its winner's message."""

from bot.all_hands.contest import Contest
from bot.i18n import speaking
from bot.platform.failures import DISCORD_FAILURES, is_final
from bot.tables.session import Session
from bot.tables.table import Ending, Table
from cogs.all_hands.views import MOST_PINGED, card_view, roll_off_ping, winner_view
from cogs.delivery.context import DeliveryContext
from cogs.delivery.live_message import LiveMessage
from cogs.delivery.reply import Interaction, Reply
from cogs.delivery.restored import redraw_restored
from cogs.delivery.sender import MessageSender, NoRoute
from cogs.ui.components import Drawing
from data.errors import StoreError

MAX_REPOSTS = 3  # until someone asks for the card


class Card(LiveMessage):
    """The live message of one round."""

    rest_seconds = 2

    def __init__(self, context: DeliveryContext, round: Contest) -> None:
        row = round.row
        super().__init__(context.services, MessageSender(context, row.channel_id, row.guild_id))
        self.round = round
        self._director = context.services.contests
        self._reposts = 0
        self._calling = False
        self._pings: dict[int, int | None] = {}  # by roll-off, in case storing one fails
        self._maybe_announced_at = row.announced_at  # by an earlier process
        if not context.services.tables.clock.time_limits:  # a bot with no clocks has no rate limits
            self.rest_seconds = 0

    @property
    def message_id(self) -> int | None:
        return self.round.row.message_id

    async def post(self, reply: Reply) -> None:
        """Answer with the card as a new message."""
        with self.replying():
            try:
                message_id = await reply.send_public((await self.draw(None)).view)
            except DISCORD_FAILURES as error:
                await reply.note_failure(error)
                return
            self.sender.remember(reply)
            self.outdated = bool(self.round.hands) or self.round.overdue
            await self._director.note(self.round, message_id=message_id)

    def look_for(self) -> None:
        """Redraw the card, which posts it again if it is gone."""
        self._reposts = 0
        self.refresh()

    async def remove_if_spare(self, message_id: int) -> None:
        """Take down an older card, which a kill left unrecorded."""
        if message_id < (self.message_id or 0) and message_id != self.round.row.ping_id:
            await self.sender.remove(message_id)

    async def draw(self, interaction: Interaction | None) -> Drawing:
        round = self.round
        past_cap = round.over and await self.services.store.all_hands.is_past_cap(round.row.id)
        with speaking(round.row.language):
            return Drawing(card_view(round, past_cap))

    async def repost(self) -> None:
        # The winner's message stands in for the podium. And something may delete all that we post.
        if not self.round.over and self._reposts < MAX_REPOSTS:
            nonce = f"h{self.message_id or self.round.row.id}"
            posted = await self.sender.send((await self.draw(None)).view, nonce=nonce)
            self._reposts += 1
            await self._director.note(self.round, message_id=posted.id)

    async def on_lost(self, error: Exception) -> None:
        """The round goes on without its card, as every board is private."""

    async def after_edits(self) -> None:
        round = self.round
        if self._calling or round not in self._director:
            return
        if round.over:
            await self.finish(
                self._remove_ping, self._announce, lambda: self._director.retire(round)
            )
        elif round.row.roll_off > round.row.pinged and not round.overdue:
            self._calling = True
            try:
                await self._call_roll_off()
            except (StoreError, *DISCORD_FAILURES) as error:
                self.services.metrics.note_failure(error)
                self.try_later()
                return
            finally:
                self._calling = False
            await self.catch_up()  # the roll-off may have ended meanwhile

    async def _call_roll_off(self) -> None:
        number = self.round.row.roll_off
        if number not in self._pings:
            await self._director.allow_for_late_ping(self.round)
            self._pings[number] = await self._ping()
            await self._remove_ping()
        await self._director.note(self.round, pinged=number, ping_id=self._pings[number])

    async def _ping(self) -> int | None:
        """Return the message's id. It raises only if another try is safe and could help."""
        round, row = self.round, self.round.row
        pings = [player.id for player in round.contenders[:MOST_PINGED] if player.id]
        with speaking(row.language):
            view = roll_off_ping(round)
        try:
            return (await self.sender.send(view, pings, f"r{row.roll_off}-{row.id}", once=True)).id
        except (NoRoute, *DISCORD_FAILURES) as error:
            if isinstance(error, NoRoute) or is_final(error):
                return None
            raise

    async def _remove_ping(self) -> None:
        if ping_id := self.round.row.ping_id:
            await self.sender.remove(ping_id)

    async def _announce(self) -> None:
        round, ranking = self.round, self.round.hands.ranking()
        if not ranking or not await self._may_announce():
            return
        if not round.row.announced_at:
            await self._director.note(round, announced_at=self.services.now())
        with speaking(round.row.language):
            view = winner_view(round, ranking[0])
        # Never as a follow-up, which takes no nonce.
        await self.sender.fresh().announce(view, f"a{round.row.id}")

    async def _may_announce(self) -> bool:
        if not (sent_at := self._maybe_announced_at):
            return True
        try:
            return await self.sender.may_repeat(sent_at)
        except DISCORD_FAILURES as error:
            if is_final(error):
                return False
            raise


class Cards:
    """Every live round's card. It subscribes to the director, so no caller redraws one."""

    def __init__(self, context: DeliveryContext) -> None:
        self._context = context
        self._director = director = context.services.contests
        self._cards = {round: Card(context, round) for round in director}
        self._subscriptions = [
            director.on_changed.subscribe(lambda round: self[round].refresh()),
            director.on_closed.subscribe(self._closed),
            context.services.tables.on_changed.subscribe(self._table_changed),
        ]

    def __getitem__(self, round: Contest) -> Card:
        card = self._cards.get(round) or Card(self._context, round)
        if round in self._director:
            self._cards[round] = card
        return card

    async def start(self) -> None:
        """Take up the rounds that were live before this was made."""
        self._director.resume()
        await redraw_restored(self._context, list(self._cards.values()))

    def close(self) -> None:
        """Stop following the rounds."""
        for unsubscribe in self._subscriptions:
            unsubscribe()
        for card in self._cards.values():
            card.close()

    def _table_changed(self, session: Session, before: Table | None) -> None:
        table = session.table
        if table.group_id and table.ending is Ending.VOID:
            self._context.services.tasks.start(self._correct_podium(table.group_id))

    async def _correct_podium(self, round_id: int) -> None:
        round = await self._director.find(round_id)
        if round not in self._director:  # or it has been told already
            await self[round].redraw()

    def _closed(self, round: Contest) -> None:
        self._cards.pop(round, None)
