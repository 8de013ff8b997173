"""The soak's daily voyages, and their Shares."""

from typing import NamedTuple

from bench.soak.play.members import Members
from bench.soak.play.voids import Voids
from bench.soak.scene import Scene
from bot.tables.table import Table
from tests.support.payloads import Message, Place
from tests.support.players import buttons

VOID_ONE_IN = 4


class Share(NamedTuple):
    """A voyage whose Share has been pressed."""

    match_id: int
    user: int
    name: str
    board: Message
    button: str  # which a late edit can take off a private board


class Voyages:
    def __init__(self, scene: Scene, members: Members, voids: Voids) -> None:
        self.shares: list[Share] = []
        self._scene, self._members, self._voids = scene, members, voids

    async def sail(self, place: Place) -> None:
        """Have one new member after another sail, and share the result."""
        scene, sailors = self._scene, []
        while not scene.ending:
            sailors.append(scene.server.new_id())
            await self._sail_once(sailors[-1], place)
            await scene.pause(0, 2)
        await scene.wind_down()
        for user in sailors:  # a command that was under way as a day closed began a second voyage
            await self._finish(user, place)

    async def _finish(self, user: int, place: Place) -> tuple[Table, Message | None]:
        """Return the member's latest voyage, and its board."""
        ledger, board = self._scene.ledger, None
        while not (sailed := await ledger.tables_of(user)) or not all(t.over for t in sailed):
            board = await self._members.command(user, place, "daily")
            await self._members.play_alone(user, board, tries=40)
        return max(sailed, key=lambda table: table.id), board

    async def _sail_once(self, user: int, place: Place) -> None:
        scene, (voyage, board) = self._scene, await self._finish(user, place)
        scene.counts["voyages"] += 1
        if scene.counts["voyages"] % VOID_ONE_IN == 0:
            self._voids.order(voyage.id, "a voyage")
        if board and str(voyage.id) in (share := buttons(board).get("share", "")):
            self.shares.append(Share(voyage.id, user, voyage.players[0].name, board, share))
            for _ in range(scene.dice.choice((1, 1, 2))):
                await self._members.ask(user, board, "share")
