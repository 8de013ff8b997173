"""A tournament's messages: its sign-up and bracket, its call, and its last word."""

import asyncio
from collections.abc import Callable
from functools import partial

from bot.i18n import speaking
from bot.platform.failures import UNKNOWN_CHANNEL, error_code
from bot.platform.permissions import FOR_THREADS, missing, permissions_in
from bot.tournaments.tournament import Stage, Tournament
from bot.tournaments.tournaments import TournamentSession
from cogs.delivery.event_message import EventMessage
from cogs.delivery.event_messages import EventMessages
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.delivery.reply import Interaction, Reply
from cogs.tournaments.views.bracket import Wait, bracket_view
from cogs.tournaments.views.posts import call_to_start, last_word
from cogs.tournaments.views.sign_up import sign_up_view
from cogs.ui.components import Drawing
from data.queries.tournaments import BRACKET, CALL, LAST_WORD
from data.records import PostRow


class Bracket(EventMessage[TournamentSession]):
    """The live message of one tournament: its sign-up, and then its bracket."""

    kind = BRACKET

    def __init__(self, posts: Posts, session: TournamentSession) -> None:
        super().__init__(posts, posts.context.services.tournaments, session)

    async def press(self, reply: Reply, action: Callable[[Tournament], Tournament]) -> None:
        """Apply the action of one of the message's buttons, and answer with the new state."""
        with self.replying():
            await self._change(lambda each: action(each).with_row(message_id=reply.message_id))
            await self.answer(reply)

    async def draw(self, interaction: Interaction | None) -> Drawing:
        session = await self.services.tournaments.find(self.session.tournament.id)
        tournament, deadline = session.tournament, session.sign_up and session.sign_up.deadline
        granted = permissions_in(self.context.client, tournament.guild_id, tournament.channel_id)
        in_the_way = session.waits_for
        wait = Wait(in_the_way.table, missing(granted, *FOR_THREADS)) if in_the_way else None
        with speaking(tournament.row.language):
            if tournament.stage is Stage.SIGN_UP:
                return Drawing(sign_up_view(tournament, deadline or None))
            return await asyncio.to_thread(bracket_view, tournament, wait, granted.attach_files)

    async def move_to(self, message_id: int) -> None:
        await self._change(lambda tournament: tournament.with_row(message_id=message_id))

    async def on_lost(self, error: Exception) -> None:
        # Its matches can go on without their bracket, for as long as the channel is there.
        if error_code(error) == UNKNOWN_CHANNEL:
            await self._change(lambda tournament: tournament.end(Stage.CANCELLED))

    async def _change(self, action: Callable[[Tournament], Tournament]) -> None:
        await self.services.tournaments.change(self.session, action)


class Brackets(EventMessages[Bracket]):
    def __init__(self, posts: Posts) -> None:
        self._tournaments = posts.context.services.tournaments
        super().__init__(posts, self._tournaments, BRACKET, partial(Bracket, posts))
        posts.register(CALL, PostKind(self._draw_call))
        posts.register(LAST_WORD, PostKind(self._draw_last_word))

    def look_for(self, session: TournamentSession) -> None:
        """Redraw a bracket, which posts it again if it is gone, or cancels if its channel is."""
        if bracket := self.get(session.tournament.id):  # it may still be being stored
            bracket.look_for()

    async def _draw_call(self, row: PostRow) -> Notice | None:
        tournament = (await self._tournaments.find(row.subject)).tournament
        called_off = tournament.over and tournament.stage is not Stage.FINISHED
        if called_off or tournament.row.starts_at != row.number or not _entrants(tournament):
            return None
        with speaking(tournament.row.language):
            view = call_to_start(tournament)
        return Notice(view, pings=_entrants(tournament), stale=not tournament.planned_for)

    async def _draw_last_word(self, row: PostRow) -> Notice:
        tournament = (await self._tournaments.find(row.subject)).tournament
        pings = [] if tournament.stage is Stage.FINISHED else _entrants(tournament)
        with speaking(tournament.row.language):
            return Notice(last_word(tournament), pings=pings)


def _entrants(tournament: Tournament) -> list[int]:
    return [player.id for player in tournament.entrants if player.id]
