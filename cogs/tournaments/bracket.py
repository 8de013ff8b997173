"""One tournament's message: keeps it true, calls the entrants, and announces the end."""

import asyncio
from collections.abc import Callable

from bot.i18n import speaking
from bot.platform.failures import DISCORD_FAILURES, UNKNOWN_CHANNEL, error_code
from bot.platform.permissions import permissions_in
from bot.tournaments.tournament import Stage, Tournament
from bot.tournaments.tournaments import TournamentSession
from cogs.delivery.context import DeliveryContext
from cogs.delivery.live_message import LiveMessage
from cogs.delivery.reply import Interaction, Reply
from cogs.delivery.sender import MessageSender
from cogs.tournaments.views.bracket import bracket_view, call_to_start, last_word
from cogs.ui.components import Drawing


class Bracket(LiveMessage):
    """The live message of one tournament: its sign-up, and then its bracket."""

    def __init__(self, context: DeliveryContext, session: TournamentSession) -> None:
        row = session.tournament.row
        super().__init__(context.services, MessageSender(context, row.channel_id, row.guild_id))
        self.session = session
        self._client = context.client

    @property
    def tournament(self) -> Tournament:
        return self.session.tournament

    @property
    def message_id(self) -> int | None:
        return self.tournament.row.message_id

    async def press(self, reply: Reply, action: Callable[[Tournament], Tournament]) -> None:
        """Apply the action of one of the message's buttons, and answer with the new state."""
        with self.replying():
            await self._change(lambda each: action(each).with_row(message_id=reply.message_id))
            await self.answer(reply)

    async def post(self, reply: Reply) -> None:
        """Answer with the sign-up as a new message."""
        with self.replying():
            shown = self.tournament
            try:
                await self._move_to(await reply.send_public((await self.draw(None)).view))
                self.outdated = looks_different(self.tournament, shown)
            except DISCORD_FAILURES as error:
                await reply.note_failure(error)
            await self.catch_up()

    async def call(self) -> bool:
        """Ping the entrants of a planned tournament. Return False if another try could help."""
        await self.redraw()  # the ping links to the sign-up, which may have been deleted
        tournament, row = self.tournament, self.tournament.row
        if tournament.planned_for and tournament.entrants:
            with speaking(row.language):
                view = call_to_start(tournament, self.sender.link_to(row.message_id))
            nonce = f"p{row.id + tournament.planned_for}"  # a new time needs a new ping
            try:
                await self.sender.announce(view, nonce, [p.id or 0 for p in tournament.entrants])
            except DISCORD_FAILURES as error:
                self.services.metrics.note_failure(error)
                return False
        return True

    async def draw(self, interaction: Interaction | None) -> Drawing:
        row = self.tournament.row
        with_picture = permissions_in(self._client, row.guild_id, row.channel_id).attach_files
        with speaking(row.language):
            return await asyncio.to_thread(
                bracket_view, self.tournament, self.session.deadline, with_picture
            )

    async def repost(self) -> None:
        if not self.tournament.over:
            view, files = await self.draw(None)
            nonce = f"t{self.message_id or self.tournament.row.id}"
            await self._move_to((await self.sender.send(view, nonce=nonce, files=files)).id)

    async def on_lost(self, error: Exception) -> None:
        # Its matches can go on without their bracket, for as long as the channel is there.
        if error_code(error) == UNKNOWN_CHANNEL:
            await self._change(lambda tournament: tournament.end(Stage.CANCELLED))

    async def after_edits(self) -> None:
        if self.tournament.over:
            await self.finish(
                self._announce, lambda: self.services.tournaments.retire(self.session)
            )

    async def _announce(self) -> None:
        row = self.tournament.row
        with speaking(row.language):
            view = last_word(self.tournament)
        if view:
            await self.sender.announce(view, f"c{row.id}")

    async def _change(self, action: Callable[[Tournament], Tournament]) -> None:
        await self.services.tournaments.change(self.session, action)

    async def _move_to(self, message_id: int | None) -> None:
        await self._change(lambda tournament: tournament.with_row(message_id=message_id))


def looks_different(one: Tournament, other: Tournament) -> bool:
    """Whether a change shows. A move to a new message does not."""
    return one.with_row(message_id=None) != other.with_row(message_id=None)
