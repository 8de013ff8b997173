"""The simulated members, who press the same buttons as anyone else."""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

import simcord

from bot.all_hands.contest import Contest
from bot.demo.reading import id_of
from bot.services import Services
from bot.tables.modes import Kind
from bot.tables.table import Table, Terms
from bot.tournaments.tournament import Stage, Tournament

NAMES = ("Ben", "Cleo", "Dev")
GOOD_CARGO = 7  # which they keep
LAST_MINUTE = 2 * 3_600_000  # before its deadline, when they come to a slow match

# For how many seconds the visitor is left to look at the page before a move changes it.
UNSEEN = 0.0
GLANCE = 0.7
READ = 1.3
STUDY = 3.0
CHOOSE = 5.0


class Move(NamedTuple):
    """Something that the members would like to do."""

    occasion: Hashable  # they act once on each, so a refusal is not asked for again
    pause: float
    act: Callable[[], Awaitable[object]]


class SimulatedMembers:
    """They join whatever is opened in their channel, and take their turns."""

    def __init__(
        self, env: simcord.Env, channel: simcord.ChannelHandle, services: Services, visitor_id: int
    ) -> None:
        self._env, self._channel, self._services = env, channel, services
        self._visitor_id = visitor_id
        members = (env.guild.add_member(env.create_user(name)) for name in NAMES)
        self.by_id = {member.id: member for member in members}
        self._made: set[Hashable] = set()

    def next_move(self) -> Move | None:
        """The one with the shortest pause, or None if only the visitor can act."""
        fresh = (move for move in self._wishes() if move.occasion not in self._made)
        return min(fresh, key=lambda move: move.pause, default=None)

    async def make(self, move: Move) -> None:
        self._made.add(move.occasion)
        await move.act()

    async def catch_up(self) -> None:
        """Make every move that there is, with no pauses."""
        while move := self.next_move():
            await self.make(move)

    async def sail(self, day: int) -> None:
        """Play today's voyage if they have yet to, and whatever else there is."""
        for move in self._sail(day):
            if move.occasion not in self._made:
                await self.make(move)
        await self.catch_up()

    async def wait_until(self, moment: int) -> None:
        """Move the clock on by up to a day, with a stop at each deadline that they could miss."""
        while (now := self._services.now()) < moment:
            stops = [moment, *(each.row.closes_at for each in self._services.contests)]
            stops += map(_visited_at, await self.slow_matches())
            stop = min(at for at in stops if at > now)
            await self._env.advance_time((stop - now) / 1000)
            for table in await self.slow_matches():
                if _visited_at(table) <= stop:
                    await self._visit(table)
            if stop < moment:
                await self.catch_up()

    async def slow_matches(self) -> list[Table]:
        """Those in play. They are read from the store, where they rest."""
        ids = await self._services.store.waiting.slow(self._env.guild.id)
        return [table for table in await self._services.tables.look_at(ids) if table.turn]

    async def _visit(self, table: Table) -> None:
        """Play a slow match until the turn is the visitor's."""
        while table.turn and (move := next(self._in_match(table), None)):
            if move.occasion in self._made:
                return
            await self.make(move)
            (table,) = await self._services.tables.look_at([table.id])

    def _wishes(self) -> Iterator[Move]:
        for session in self._services.tables:
            table = session.table
            if table.kind is Kind.VOYAGE:  # so that its leaderboard has company
                yield from self._sail(table.day)
            if not (table.ending or (table.match and table.terms.slow)):
                yield from self._in_match(table) if table.match else self._in_lobby(table)
        for each in self._services.tournaments:
            yield from self._in_tournament(each.tournament)
        for contest in self._services.contests:
            yield from self._in_contest(contest)

    def _press(
        self,
        user_id: int | None,
        message_id: int | None,
        action: str,
        occasion: Hashable,
        pause: float,
    ) -> Iterator[Move]:
        """The press, if the member is simulated and the message has that button."""
        message = self._env.backend.messages.get(self._channel.id, {}).get(message_id or 0)
        if user_id in self.by_id and message and (id := id_of(action, message.components)):
            shown = simcord.ResponseMessage(self._env, message)
            click = partial(self.by_id[user_id].click, shown, custom_id=id)
            yield Move((user_id, message_id, action, occasion), pause, click)

    def _sail(self, day: int | None) -> Iterator[Move]:
        for member in self.by_id.values():
            sail = partial(member.slash, self._channel, "daily")
            yield Move((member.id, "daily", day), UNSEEN, sail)

    def _in_match(self, table: Table) -> Iterator[Move]:
        match = table.live_match()
        if table.mode.private:
            pause = UNSEEN
        elif table.seat_of(self._visitor_id) is None:
            pause = GLANCE
        else:  # until a turn's first roll, the board shows how the last one ended
            pause = READ if match.turn.rolls else STUDY
        choice = "keep" if (match.turn.cargo or 0) >= GOOD_CARGO else "reroll"
        mover, action = table.players[match.mover].id, choice if match.choices else "roll"
        return self._press(mover, table.message_id, action, table.version, pause)

    def _in_lobby(self, table: Table) -> Iterator[Move]:
        def press(user_id: int | None, action: str, pause: float) -> Iterator[Move]:
            return self._press(user_id, table.message_id, action, table.players, pause)

        if not table.mode.open_seats:
            for user_id in table.invited:
                yield from press(user_id, "accept", STUDY)
            return
        if table.terms.level is Terms().level:  # whoever picks a level wants the computer
            for user_id in self.by_id:
                if table.seat_of(user_id) is None or user_id in table.invited:
                    # The first to join takes Play the computer away.
                    yield from press(user_id, "join", GLANCE if table.players[1:] else CHOOSE)
        yield from press(table.players[0].id, "start", CHOOSE)

    def _in_tournament(self, tournament: Tournament) -> Iterator[Move]:
        if tournament.stage is Stage.SIGN_UP:
            for user_id in self.by_id:
                yield from self._press(user_id, tournament.row.message_id, "cup_join", None, GLANCE)

    def _in_contest(self, contest: Contest) -> Iterator[Move]:
        row = contest.row
        for user_id in [player.id for player in contest.awaited] if row.roll_off else self.by_id:
            yield from self._press(user_id, row.message_id, "hands_turn", row.roll_off, GLANCE)
        # Spare the visitor the rest of a round in which everyone has played.
        if contest.hands.ranked > len(NAMES) and not (row.roll_off or contest.over):
            yield Move((row.id, "close"), STUDY, partial(self.wait_until, row.closes_at))


def _visited_at(table: Table) -> int:
    return (table.due_at or 0) - LAST_MINUTE
