"""The line above the channel, which tells the visitor what to do next."""

from typing import NamedTuple

from bot.demo.clock import Clock
from bot.demo.members import SimulatedMembers
from data.periods import next_month


class Status(NamedTuple):
    note: str
    progress: float | None = None  # from 0 to 1, while time passes
    offers_set_up: bool = False


class Guide:
    def __init__(self, clock: Clock, others: SimulatedMembers, visitor_id: int) -> None:
        self._clock, self._others, self._visitor_id = clock, others, visitor_id

    async def status(self) -> Status:
        clock = self._clock
        if clock.passing:
            day = f"Day {int(clock.days_passed) + 1} of {clock.days}"
            return Status(f"{day}. Ben, Cleo and Dev are playing…", clock.days_passed / clock.days)
        if note := self._at_night() or await self._in_slow_match() or self._in_season():
            return Status(note)
        if clock.days:
            missing = "No daily post, game night or crowning until you set up."
            return Status(missing, offers_set_up=True)
        return Status("This is the real bot, and you are Anne, an admin. Tap Set up.")

    def _at_night(self) -> str | None:
        if not (night := self._clock.night()):
            return None
        entry = night.hands.entry(self._visitor_id)
        if entry and not entry.live and self._visitor_id not in (p.id for p in night.awaited):
            return "Game night closes once everyone has played."
        if night.row.roll_off and not entry:
            return "Game night has gone to a roll-off."
        return "It is game night! Take your turn, or let time pass without you."

    async def _in_slow_match(self) -> str | None:
        tables = await self._others.slow_matches()
        movers = [table.players[table.live_match().mover] for table in tables]
        if any(mover.id == self._visitor_id for mover in movers):
            return "It is your turn. If you let a day pass, the clock plays it."
        return f"{movers[0].name} is away, and moves when you let a day pass." if movers else None

    def _in_season(self) -> str | None:
        clock = self._clock
        if clock.crowned:
            return "The champion is crowned! Play on, or let the next season pass."
        if clock.server.daily_channel:
            left = next_month(clock.today) - clock.today
            when = f"in {left} days" if left > 1 else "at midnight"
            return f"Let time pass while the others play. The crowning is {when}."
        return None
