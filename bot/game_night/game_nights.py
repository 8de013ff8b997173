"""Opens each server's game night when it is due."""

from typing import Any, NamedTuple

from bot.all_hands.contest import Contest
from bot.all_hands.contests import Contests
from bot.daily.closing import DayClosing
from bot.game_night.weeks import Night, first_night, night_in
from bot.i18n import ENGLISH
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import NotYet, Scheduler
from data.queries.game_nights import HeldNight
from data.records import ContestRow, Server, Shards
from data.store import Store

TURNS = 5  # as in a voyage, so that a season can add the two
MINUTES = range(10, 24 * 60 + 1)
DESERTED = 3  # nights in a row with no player, after which it rests
QUEUE = 15 * 60_000  # that a night may wait behind other servers', which is no downtime
AT_ONCE = 8  # nights that are opened together. One by one, each would wait for its own commit.


class Plan(NamedTuple):
    """What a server's game night will do. With neither, it is off."""

    next: Night | None = None
    resting: bool = False  # until someone sails
    skipped: Night | None = None  # until its time has passed


class GameNights:
    """After downtime, a night opens only if at least half its time is left."""

    def __init__(
        self,
        store: Store,
        scheduler: Scheduler,
        contests: Contests,
        closing: DayClosing,
        shards: Shards,
    ) -> None:
        self._store = store
        self._scheduler = scheduler
        self._contests = contests
        self._shards = shards
        self._agenda = Agenda(scheduler, self._advance, AT_ONCE)
        store.servers.on_changed.subscribe(self._wake)
        closing.on_voyage_ended.subscribe(self._wake)
        contests.on_changed.subscribe(self._contest_changed)

    def resume(self) -> None:
        for server in self._store.servers:
            self._wake(server.guild_id)

    async def plan(self, guild_id: int) -> Plan:
        server = self._store.servers[guild_id]
        if not (server.night_channel and server.allows(server.night_channel)):
            return Plan()
        held = await self._store.game_nights.latest(guild_id, DESERTED)
        if _is_deserted(server, held):
            return Plan(resting=True)
        skipped = night_in(server, server.night_skipped or 0)
        ahead = skipped.starts_at > self._scheduler.now()
        return Plan(self._next(server, held), skipped=skipped if ahead else None)

    async def change(self, guild_id: int, **settings: Any) -> None:
        """Set, move or stop a game night, with some of `Server`'s fields. It ends a rest."""
        await self._store.servers.change(guild_id, **settings, night_since=self._scheduler.now())

    async def skip(self, guild_id: int, week: int | None) -> None:
        """Hold none up to a week, or with None skip nothing after all."""
        await self.change(guild_id, night_skipped=week)

    def _wake(self, guild_id: int) -> None:
        if self._store.servers[guild_id].night_channel and self._shards.own(guild_id):
            self._agenda.wake(guild_id)

    def _contest_changed(self, contest: Contest, before: ContestRow | None) -> None:
        if contest.row.week and contest.over:  # someone may have sailed while it was deserted
            self._wake(contest.row.guild_id)

    def _next(self, server: Server, held: list[HeldNight]) -> Night:
        queued = min(max(0, 1000 * self._scheduler.uptime(server.guild_id)), QUEUE)
        late = int(server.night_minutes * 30_000 + queued)
        return first_night(server, self._scheduler.now() - late, held[0].week if held else 0)

    async def _advance(self, guild_id: int) -> int | None:
        held = await self._store.game_nights.latest(guild_id, DESERTED)
        server = self._store.servers[guild_id]
        if not (server.night_channel and server.allows(server.night_channel)):
            return None
        if _is_deserted(server, held):
            if await self._store.game_nights.sailed_since(guild_id, held[0]):
                await self.change(guild_id)
            return None
        night = self._next(server, held)
        if night.starts_at > self._scheduler.now():
            return night.starts_at
        if self._scheduler.uptime(guild_id) < 0:
            raise NotYet
        await self._contests.open(
            guild_id=guild_id,
            channel_id=server.night_channel,
            host_id=None,
            turns=TURNS,
            minutes=server.night_minutes,
            house_rule=False,
            language=ENGLISH,  # until its card is sent
            **night._asdict(),
        )
        return first_night(server, night.starts_at, night.week).starts_at


def _is_deserted(server: Server, held: list[HeldNight]) -> bool:
    since = server.night_since or 0
    return sum(night.deserted and night.starts_at >= since for night in held) == DESERTED
