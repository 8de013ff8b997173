"""The soak's duels."""

from bench.soak.play.members import Members
from bench.soak.play.voids import Voids
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from tests.support.payloads import Message, Place
from tests.support.players import buttons

FORMATS = (
    {"format": "single"},
    {"format": "total", "length": 2},
    {"format": "wins", "length": 1},
    {"format": "target", "length": 10, "house_rule": True},
)
VOID_ONE_IN = 6


class Duels:
    def __init__(self, scene: Scene, members: Members, voids: Voids) -> None:
        self._scene, self._members, self._voids = scene, members, voids
        self._begun: set[int] = set()

    async def play(self, place: Place, *, dawdling: bool = False) -> None:
        """Play one match after another in a channel, each between two new members."""
        scene, server, wound_down = self._scene, self._scene.server, False
        while True:
            await scene.pause(0, 0.1)
            ids = await self._open_tables(place)
            if boards := {id: b for id in ids if (b := scene.witness.newest(Kind.BOARD, id))}:
                # A challenge that was posted late waits for the match that took the channel.
                id = min(boards, key=lambda id: "accept" in buttons(boards[id]))
                await self._move(id, boards[id], dawdling)
            elif not scene.ending:
                terms = scene.dice.choice(FORMATS) | {"opponent": server.new_id()}
                await self._members.command(server.new_id(), place, "ship", **terms)
                await scene.pause(0, 1)
            elif not wound_down:
                await scene.wind_down()
                # The bot does not reopen a member's thread whose archiving has ended a match.
                await server.channels.unarchive(place)
                wound_down = True
            elif not (ids and scene.is_sure(place)):  # or a board is still to come
                return

    async def _open_tables(self, place: Place) -> list[int]:
        """In a channel, and in the threads to which its challenges have moved."""
        places, look = self._scene.server.places, await self._scene.ledger.look()
        return [
            table.id
            for table in look.tables
            if place.channel_id in (table.channel_id, places[table.channel_id].parent_id)
        ]

    async def _move(self, id: int, board: Message, dawdling: bool) -> None:
        scene = self._scene
        if id not in self._begun:
            self._begun.add(id)
            if len(self._begun) % VOID_ONE_IN == 0:
                self._voids.order(id, "a duel")
        if dawdling and not scene.ending and "accept" not in buttons(board):
            if not scene.witness.standing(Kind.PING, board.place.channel_id):
                return
            await scene.pause(0, 3)  # so that a kill may find the ping standing
        await self._members.move(board)
