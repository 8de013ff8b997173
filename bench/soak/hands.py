"""The soak's rounds for all hands, whose members tap twice, wander off and come back."""

import asyncio
import random
import time
from collections import Counter, defaultdict

from bench.soak.members import MOVES, Members
from bench.soak.witness import Witness
from tests.support.loopback import Loopback
from tests.support.payloads import Message, Place
from tests.support.players import buttons

CREWS = (0, 2, 2, 2, 3, 3, 4, 8)  # how many a host waits for; small crews often tie at nothing
CROWD = 30  # in a round that is left to its deadline
TERMS = ({"turns": 1}, {"turns": 1}, {"turns": 1, "house_rule": True}, {"turns": 2})
CARD_SECONDS = 8  # for a slow card, as a round that nobody closes lasts a minute
PATIENCE = (0, 2, 4, *[30] * 9)  # the tries that a member makes before wandering off


class Hands:
    def __init__(
        self,
        server: Loopback,
        witness: Witness,
        members: Members,
        dice: random.Random,
        counts: Counter[str],
    ) -> None:
        self._server, self._witness, self._members = server, witness, members
        self._dice, self._counts = dice, counts
        self._crews: dict[int, list[int]] = defaultdict(list)  # by round

    async def hold(self, place: Place, *, to_the_deadline: bool = False) -> None:
        """Hold one round after another in a channel, each among new members."""
        called_at = 0.0
        while True:
            await asyncio.sleep(self._dice.random() * 0.6)
            id, card = self._witness.open_round(place) or (0, None)
            if card and card.id in self._server.messages:
                await self._take_part(id, card, to_the_deadline)
            elif not card and self._members.leaving:
                if time.monotonic() - called_at > CARD_SECONDS:
                    return
            else:  # in an open round, the command brings back a lost card
                called_at = time.monotonic()
                await self._members.command(
                    place, "allhands", minutes=1, **self._dice.choice(TERMS)
                )

    async def _take_part(self, id: int, card: Message, to_the_deadline: bool) -> None:
        crew = self._crews[id]
        wanted = CROWD if to_the_deadline else self._dice.choice(CREWS)
        if "hands_close" not in buttons(card):  # a roll-off, which the beaten try to enter too
            await asyncio.gather(*(self._play(user, card) for user in crew), asyncio.sleep(1))
        elif not (self._members.leaving or len(crew) >= wanted):
            returning = self._dice.sample(crew, min(1, len(crew)))
            crew += (newcomers := [self._server.new_id() for _ in range(min(wanted, 3))])
            await asyncio.gather(*(self._play(user, card) for user in returning + newcomers))
        elif self._members.leaving or not to_the_deadline:
            crew += (latecomers := [self._server.new_id()] * (self._dice.random() < 0.3))
            await asyncio.gather(self._close(card), *(self._play(u, card) for u in latecomers))
            await asyncio.sleep(1)
        if not self._members.leaving and self._dice.random() < 0.08:
            self._counts["cards deleted"] += bool(self._server.messages.pop(card.id, None))

    async def _close(self, card: Message) -> None:
        """Anyone may close a round, as every member here is an admin."""
        admin = self._server.new_id()
        if question := await self._ask(admin, card, "hands_close"):
            await self._ask(admin, question, "hands_close_yes")

    async def _play(self, user: int, card: Message) -> None:
        board = await self._ask(user, card, "hands_turn")
        for _ in range(self._dice.choice(PATIENCE)):
            await asyncio.sleep(self._dice.random() * 0.2)
            if not board or "review" in buttons(board):
                return
            if not (moves := sorted(MOVES & buttons(board).keys())):
                continue  # a new board gets its moves with its first edit
            calls = await self._members.press(user, board, buttons(board)[self._dice.choice(moves)])
            if not any(call.answered.done() for call in calls):
                return

    async def _ask(self, user: int, message: Message, action: str) -> Message | None:
        """Press a button if it is still there, and return the newest message that answers."""
        if not (custom_id := buttons(message).get(action)):
            return None
        calls = await self._members.press(user, message, custom_id)
        answers = (answer for call in calls for answer in call.messages)
        return max(answers, key=lambda answer: answer.id, default=None)
