"""The soak's tournaments, each in a channel of its own and among new members."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from bench.soak.ledger import Cup, OpenTable
from bench.soak.play.members import Members
from bench.soak.play.voids import Voids
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bench.soak.trouble.moderators import Moderators
from tests.support.payloads import Place
from tests.support.players import buttons

VOIDED_BOUTS = ((1, "a final"), (2, "a semi-final"), (0, "nothing"))

Venue = Callable[[], Awaitable[Place]]  # makes a new channel or thread


class Plot(NamedTuple):
    """What is meant to become of a tournament."""

    entrants: int = 4
    planned: bool = False
    cancelled: Literal["once called", "in play"] | None = None
    meddled_with: bool = False
    spared: bool = False  # or few calls would get through in time, and a short soak start none


class Cups:
    def __init__(
        self, scene: Scene, members: Members, voids: Voids, moderators: Moderators
    ) -> None:
        self._scene, self._members = scene, members
        self._voids, self._moderators = voids, moderators
        self._voided_bouts = itertools.cycle(VOIDED_BOUTS)

    async def hold(self, venue: Venue, plot: Plot) -> None:
        """Hold one tournament after another."""
        while not self._scene.ending:
            place = await venue()
            if plot.spared:
                self._scene.spared.add(place.channel_id)
            await self._open(place, plot)
            meddling = plot.meddled_with and asyncio.create_task(self._moderators.meddle(place))
            await self._see_through(place, plot)
            if meddling:
                meddling.cancel()
                await asyncio.wait([meddling])

    async def _open(self, place: Place, plot: Plot) -> None:
        terms = {"format": "single"} | ({"starts_in": "4m"} if plot.planned else {})
        while place.channel_id not in (await self._scene.ledger.look()).cups:
            await self._members.command(self._scene.server.new_id(), place, "tournament", **terms)

    async def _see_through(self, place: Place, plot: Plot) -> None:
        voided, what = next(self._voided_bouts)
        while True:
            await self._scene.pause(0, 0.1)
            look = await self._scene.ledger.look()
            cup = look.cups[place.channel_id]
            bouts = [table for table in look.tables if table.tournament_id == cup.id]
            if cup.stage == "sign_up":
                await self._sign_up(cup, plot)
            elif cup.stage != "running":
                return
            elif plot.cancelled and any(bout.bout == 1 for bout in bouts):
                await self._cancel(cup)
            else:
                await asyncio.gather(*map(self._move, bouts))
            for bout in bouts:
                if bout.bout == voided:
                    self._voids.order(bout.id, what)

    async def _sign_up(self, cup: Cup, plot: Plot) -> None:
        scene = self._scene
        if not (bracket := scene.witness.newest(Kind.BRACKET, cup.channel_id)):
            return
        called = scene.witness.standing(Kind.CALL, cup.channel_id)
        if (plot.planned and scene.ending) or (called and plot.cancelled == "once called"):
            await self._cancel(cup)
        elif len(cup.entrants) < plot.entrants:
            await self._members.ask(scene.server.new_id(), bracket, "cup_join")
            await asyncio.sleep(0.1)  # for the ledger to show it
        elif not plot.planned:
            action = "cup_start" if "cup_start" in buttons(bracket) else "cup_join"
            await self._members.ask(scene.server.new_id(), bracket, action)

    async def _cancel(self, cup: Cup) -> None:
        if bracket := self._scene.witness.newest(Kind.BRACKET, cup.channel_id):
            await self._members.confirm(bracket, "cup_cancel")

    async def _move(self, bout: OpenTable) -> None:
        if board := self._scene.witness.newest(Kind.BOARD, bout.id):
            await self._members.move(board)
