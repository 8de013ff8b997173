"""The soak's rounds for all hands, whose members tap twice, wander off and come back."""

import asyncio
import itertools

from bench.soak.ledger import Round
from bench.soak.merits import LEAST_FOR_A_WIN, merits_of
from bench.soak.play.members import Members
from bench.soak.play.voids import Voids
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from tests.support.payloads import Message, Place

CREWS = (0, 2, 2, 3, 3, 3, 3, 4, 8)  # how many a host waits for; small crews often tie at nothing
CROWD = 30  # in a round that is left to its deadline
TERMS = ({"turns": 1}, {"turns": 1}, {"turns": 1, "house_rule": True}, {"turns": 2})
PATIENCE = (0, 2, 4, *[30] * 9)  # the tries that a member makes before wandering off


class Hands:
    def __init__(self, scene: Scene, members: Members, voids: Voids) -> None:
        self.lost_cards: set[int] = set()  # the rounds of which a member deleted one
        self._scene, self._members, self._voids = scene, members, voids
        self._void_last = itertools.cycle((True, False))
        self._void_winner = itertools.cycle((True, False))

    async def hold(self, place: Place, *, to_the_deadline: bool = False) -> None:
        """Hold one round after another in a channel, each among new members."""
        scene = self._scene
        while True:
            if round := await self._round_at(place):
                await self._see_through(place, round.id, to_the_deadline)
                await self._void_one(round.id)
            elif scene.ending:
                return
            else:
                await self._call(place)

    async def attend(self, place: Place) -> None:
        """Play in each game night that the bot opens in a channel."""
        while (round := await self._round_at(place)) or not self._scene.ending:
            if round:
                await self._see_through(place, round.id, to_the_deadline=True)
                await self._void_one(round.id)

    async def _round_at(self, place: Place) -> Round | None:
        await self._scene.pause(0, 0.6)
        return (await self._scene.ledger.look()).rounds.get(place.channel_id)

    async def _call(self, place: Place) -> None:
        host, terms = self._scene.server.new_id(), self._scene.dice.choice(TERMS)
        await self._members.command(host, place, "allhands", minutes=1, **terms)

    async def _see_through(self, place: Place, id: int, to_the_deadline: bool) -> None:
        scene, crew = self._scene, list[int]()
        wanted = CROWD if to_the_deadline else scene.dice.choice(CREWS)
        while (round := await self._round_at(place)) and round.id == id:
            if not (card := scene.witness.newest(Kind.CARD, id)):
                if id in self.lost_cards:  # the bot cannot know, until the command makes it look
                    await self._call(place)
                continue
            if round.roll_off:  # which the beaten try to enter too
                await asyncio.gather(*(self._play(user, card) for user in crew), asyncio.sleep(1))
            elif len(crew) < wanted and not scene.ending:
                returning = scene.dice.sample(crew, min(1, len(crew)))
                newcomers = [scene.server.new_id() for _ in range(min(wanted - len(crew), 3))]
                crew += newcomers
                await asyncio.gather(*(self._play(user, card) for user in returning + newcomers))
            elif not round.week and (scene.ending or not to_the_deadline):
                crew += (latecomers := [scene.server.new_id()] * scene.chance(0.2))
                closing = self._members.confirm(card, "hands_close")
                await asyncio.gather(closing, *(self._play(user, card) for user in latecomers))
            if not scene.ending and scene.chance(0.04) and card.id in scene.server.messages:
                del scene.server.messages[card.id]
                scene.counts["cards deleted"] += 1
                self.lost_cards.add(id)

    async def _play(self, user: int, card: Message) -> None:
        board = await self._members.ask(user, card, "hands_turn")
        await self._members.play_alone(user, board, self._scene.dice.choice(PATIENCE))

    async def _void_one(self, round_id: int) -> None:
        entries = await self._scene.ledger.entries(round_id)
        firsts = {table.players[0]: table.id for table in entries if not table.roll_off}
        ranked = [firsts[player] for player in merits_of(entries)]
        if len(ranked) == LEAST_FOR_A_WIN and next(self._void_last):
            self._voids.order(ranked[-1], "the last of three entries")
        elif len(ranked) >= LEAST_FOR_A_WIN and next(self._void_winner):
            self._voids.order(ranked[0], "a round's winner")
