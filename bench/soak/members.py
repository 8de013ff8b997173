"""The soak's members, who press what they see: at times in bursts, and at times out of turn."""

import asyncio
import random
import re
from collections import Counter
from contextlib import suppress

from bench.soak.witness import Witness
from tests.support.loopback import Call, Loopback
from tests.support.payloads import Message, Place
from tests.support.players import buttons, command, press, words

STRANGER = 7
MOVES = {"accept", "roll", "quick", "keep", "reroll", "hold"}
ENDED = {"review", "cup_new", "hands_again"}  # on a last board, bracket and card
MEND_SECONDS = 90  # for a hang: the redraw after a late edit may itself fail and wait
FORMATS = (
    {"format": "single"},
    {"format": "total", "length": 2},
    {"format": "wins", "length": 1},
    {"format": "target", "length": 10, "house_rule": True},
)


class Members:
    def __init__(
        self, server: Loopback, witness: Witness, dice: random.Random, counts: Counter[str]
    ) -> None:
        self.leaving = False  # they finish what they are playing, and begin nothing
        self._server, self._witness, self._dice, self._counts = server, witness, dice, counts

    async def duel(self, place: Place) -> None:
        """Play one match after another in a channel, each between two new members."""
        while True:
            await asyncio.sleep(self._dice.random() * 0.03)
            if boards := self._live_boards(place):
                # A challenge that was posted late waits for the match that took the channel.
                await self._move(min(boards, key=lambda board: "accept" in buttons(board)))
            elif self.leaving:
                return
            else:
                terms = self._dice.choice(FORMATS)
                await self.command(place, "ship", opponent=self._server.new_id(), **terms)

    async def compete(self, place: Place) -> None:
        """Hold one tournament after another in a channel, each among new members."""
        while True:
            await asyncio.sleep(self._dice.random() * 0.06)
            if id := self._witness.running.get(place.channel_id):
                await asyncio.gather(*map(self._move, self._live_boards(place)), self._sign_up(id))
            elif self.leaving:
                return
            else:
                await self.command(place, "tournament", format="single")

    async def press_overwritten(self) -> list[str]:
        """A kill can come between a late edit and the bot's redraw. Any press must mend that."""
        with suppress(TimeoutError):
            async with asyncio.timeout(MEND_SECONDS):
                while self._outdated(calm=True):
                    await asyncio.sleep(0.2)
        faults = [
            f"a late edit left message {message.id} outdated, with no kill to excuse it"
            for message in self._outdated(calm=True)
        ]
        for message in self._outdated(calm=False):
            self._counts["messages outdated until a press"] += 1
            button = next(iter(buttons(message).values()), "")
            await (await press(self._server, STRANGER, message, button)).seconds()
        await asyncio.sleep(2)
        return faults

    def _live_boards(self, place: Place) -> list[Message]:
        return [board for board in self._witness.boards_at(place) if MOVES & buttons(board).keys()]

    def _outdated(self, *, calm: bool) -> list[Message]:
        return [
            message
            for id, late in self._witness.overwritten.items()
            if late.calm == calm
            and (message := self._server.messages.get(id))
            and not ENDED & buttons(message).keys()
        ]

    async def command(self, place: Place, name: str, **options: object) -> None:
        call = await command(self._server, self._server.new_id(), place, name, **options)
        await asyncio.wait([call.answered], timeout=1)
        await asyncio.sleep(0.1)

    async def _sign_up(self, id: int) -> None:
        """Anyone may start a tournament, as every member here is an admin."""
        _, message = max(self._witness.brackets[id].items())
        if "cup_join" in (offered := buttons(message)):
            enough = "cup_start" in offered and self._dice.random() < 0.5
            action = "cup_start" if enough else "cup_join"
            await self.press(self._server.new_id(), message, offered[action])

    async def _move(self, board: Message) -> None:
        if choices := [id for action, id in buttons(board).items() if action in MOVES]:
            mover = int(re.findall(r"<@(\d+)>", words(board))[0])
            # Ids are handed out in order, so a neighbour is often the rival.
            user = self._dice.choice((mover - 1, mover + 1, STRANGER, *[mover] * 40))
            await self.press(user, board, self._dice.choice(choices))

    async def press(self, user: int, message: Message, custom_id: str) -> list[Call]:
        burst = self._dice.choice((1, 1, 1, 1, 2, 5))
        calls = [await press(self._server, user, message, custom_id) for _ in range(burst)]
        self._counts["presses"] += burst
        self._counts["presses of Quick roll"] += burst * (":quick:" in custom_id)
        await asyncio.wait([call.answered for call in calls], timeout=0.5)
        return calls
