"""The members' own tables in a contest."""

import asyncio

from bot.all_hands.contest import Contest
from bot.all_hands.field import MOST_HANDS
from bot.rules import Reason, Refusal
from bot.tables.absence import has_rolled
from bot.tables.modes import Kind
from bot.tables.referee import Referee
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tables.tables import Tables
from data.queries.tries import SpentTries
from data.records import Player

LONG_MINUTES = 60
AT_ONCE = 5  # tables that the clock finishes in one go, so that presses elsewhere get in between


class Entries:
    """Seats each member once, and finishes their tables at the deadline."""

    def __init__(self, tables: Tables, referee: Referee, tries: SpentTries) -> None:
        self._tries = tries
        self._tables = tables
        self._referee = referee

    async def enter(self, contest: Contest, player: Player, language: str) -> int:
        """The id of a member's table: a new one if they have a turn to take, or else their last."""
        user_id = player.id
        assert user_id is not None
        while first_tap := contest.entering.get(user_id):
            await first_tap.wait()
        roll_off, hands = contest.row.roll_off, contest.hands
        invited = not roll_off or any(each.id == user_id for each in contest.contenders)
        if contest.over or contest.overdue or not invited or hands.entry(user_id, roll_off):
            if entry := hands.latest_entry(user_id):
                return entry.match_id
            raise Refusal(
                Reason.IN_ROLL_OFF if roll_off and not contest.over else Reason.ROUND_CLOSED
            )
        if not roll_off and len(hands) + len(contest.entering) >= MOST_HANDS:
            raise Refusal(Reason.TABLE_FULL, most=MOST_HANDS)
        contest.entering[user_id] = asyncio.Event()
        try:
            if await self._tries.has(contest.row.guild_id, contest.row.id, user_id):
                raise Refusal(Reason.ALREADY_ENTERED)
            return (await self._seat(contest, player, language)).table.id
        finally:
            contest.entering.pop(user_id).set()

    async def finish(self, contest: Contest) -> bool:
        """Play on for those who have rolled. Return whether nobody came to a roll-off.

        The clock then rolls for them all, as someone must win. In a long contest it rolls for any
        leader who has not come, as they may be asleep.
        """
        while contest.entering:
            await next(iter(contest.entering.values())).wait()
        row, contenders = contest.row, contest.contenders
        # Finished tables too, as a fault may have cut the clock's own rolls short.
        wanted = [e for e in contest.hands if e.live or e.roll_off == row.roll_off > 0]
        sessions = [await self._tables.find(entry.match_id) for entry in wanted]
        nobody_came = len(contenders) > 1 and not any(has_rolled(s.table) for s in sessions)
        if for_all := nobody_came or (len(contenders) > 1 and row.minutes >= LONG_MINUTES):
            unseated = [p for p in contenders if not contest.hands.entry(p.id, row.roll_off)]
            sessions += [await self._seat(contest, player, row.language) for player in unseated]

        def finish(table: Table) -> Table:
            if for_all:
                return self._referee.play_out(table, row.message_id or row.id)
            return self._referee.finish(table)

        for first in range(0, len(sessions), AT_ONCE):
            await asyncio.gather(
                *(self._tables.change(s, finish) for s in sessions[first : first + AT_ONCE])
            )
        return nobody_came

    async def _seat(self, contest: Contest, player: Player, language: str) -> TableSession:
        row = contest.row
        return await self._tables.open(
            kind=Kind.ENTRY,
            guild_id=row.guild_id,
            channel_id=row.channel_id,
            language=language,
            players=(player,),
            terms=contest.terms,
            group_id=row.id,
            roll_off=row.roll_off or None,
        )
