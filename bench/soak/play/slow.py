"""The soak's slow matches, which share their channels and last through days of downtime."""

import itertools
import time
from enum import Enum, auto

from bench.soak.play.members import Members
from bench.soak.play.voids import Voids
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.tables.table import Table
from tests.support.payloads import Message, Place
from tests.support.players import buttons

FORMATS = ({"format": "single"}, {"format": "total", "length": 2})
BREAK_SECONDS = 4  # in which a table rests


class Plot(Enum):
    PLAYED = auto()  # with breaks
    VOIDED = auto()
    LEFT = auto()  # to the clock, once it has begun
    IGNORED = auto()  # as an offer


PLOTS = (Plot.LEFT, Plot.PLAYED, Plot.IGNORED, Plot.LEFT, Plot.VOIDED, Plot.LEFT, Plot.PLAYED)


class SlowMatches:
    """Those that are open when the soak ends stay so, for the audit to judge."""

    def __init__(self, scene: Scene, members: Members, voids: Voids) -> None:
        self.left: set[int] = set()  # the matches in which nobody moves
        self._scene, self._members, self._voids = scene, members, voids
        self._plots = itertools.cycle(PLOTS)

    async def play(self, place: Place) -> None:
        """Open one table after another, each between two new members."""
        while not self._scene.ending:
            if table := await self._open(place):
                await self._see_through(table.id, place, next(self._plots))
            await self._scene.linger(0.5, 3)

    async def _open(self, place: Place) -> Table | None:
        scene, host = self._scene, self._scene.server.new_id()
        rival = {"opponent": scene.server.new_id()} if scene.chance(0.6) else {}
        terms = scene.dice.choice(FORMATS) | rival
        await self._members.command(host, place, "ship", pace="day", **terms)
        return next(iter(await scene.ledger.tables_of(host)), None)

    async def _see_through(self, id: int, place: Place, plot: Plot) -> None:
        scene, seen_at = self._scene, time.monotonic()
        while plot is not Plot.IGNORED and not scene.ending:
            await scene.pause(0, 0.2)
            if not (table := await scene.ledger.table(id)) or table.ending:
                if plot is Plot.VOIDED:
                    self._voids.order(id, "a slow match")
                return
            if not (board := scene.witness.newest(Kind.BOARD, id)):
                if not scene.is_sure(place) or time.monotonic() > seen_at + BREAK_SECONDS:
                    return
            elif not table.match:
                guest = next(iter(table.invited), scene.server.new_id())
                await self._members.ask(guest, board, "accept" if table.invited else "join")
            elif plot is Plot.LEFT:
                self.left.add(id)
                return
            else:
                await self._visit(table, board)

    async def _visit(self, table: Table, board: Message) -> None:
        scene, ping = self._scene, self._scene.witness.newest(Kind.SLOW_PING, table.id)
        mover = table.players[table.live_match().mover].id or 0
        if scene.chance(0.1):
            await scene.linger(BREAK_SECONDS, BREAK_SECONDS)
        elif ping and scene.is_sure(board.place) and scene.chance(0.15):
            await self._members.ask(mover, ping, "down")
        elif stale := buttons(board).get("accept") or buttons(board).get("join"):
            await self._members.press(mover, board, stale)  # only a press may reach a guest's
        else:
            await self._members.move(board)
