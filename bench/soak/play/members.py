"""How the soak's members press what they see: at times in bursts, and at times out of turn.

A press redraws a message, and would hide that the bot had left it untrue. So members look in the
ledger first, and leave alone whatever has ended.
"""

import asyncio
import re
from collections import defaultdict

from bench.soak.scene import Scene
from tests.support.loopback import Call
from tests.support.payloads import Message, Place
from tests.support.players import buttons, command, press, words

STRANGER = 7
SWITCHING = 0.08  # the chance before each move
MOVES = {"accept", "roll", "quick", "keep", "reroll", "hold"}


class Members:
    """Every member is an admin too."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._server, self._dice = scene, scene.server, scene.dice
        self._movers: dict[int, set[int]] = defaultdict(set)  # by board

    async def command(
        self, user: int, place: Place, name: str, **options: object
    ) -> Message | None:
        """Return the newest message that answers."""
        if await self._is_shut(place):
            return None
        call = await command(self._server, user, place, name, **options)
        await asyncio.wait([call.answered], timeout=1)
        await asyncio.sleep(0.2)
        return _newest([call])

    async def press(self, user: int, message: Message, custom_id: str) -> list[Call]:
        if await self._is_shut(message.place):
            return []
        burst, counts = self._dice.choice((1, 1, 1, 1, 2, 5)), self._scene.counts
        calls = [await press(self._server, user, message, custom_id) for _ in range(burst)]
        counts["presses"] += burst
        counts["presses of Quick roll"] += burst * (":quick:" in custom_id)
        await asyncio.wait([call.answered for call in calls], timeout=0.5)
        return calls

    async def ask(self, user: int, message: Message | None, action: str) -> Message | None:
        """Press a button if it is there, and return the newest message that answers."""
        if not (message and (custom_id := buttons(message).get(action))):
            return None
        return _newest(await self.press(user, message, custom_id))

    async def confirm(self, message: Message, action: str) -> None:
        """Press a button that asks first, and say yes."""
        admin = self._server.new_id()
        await self.ask(admin, await self.ask(admin, message, action), f"{action}_yes")

    async def move(self, board: Message) -> None:
        """Make a move on a public board, mostly as the player whose turn it is."""
        if moves := _moves(board):
            mover = int(re.findall(r"<@(\d+)>", words(board))[0])
            await self._perhaps_switch_quick_roll(mover, board)
            self._movers[board.id].add(mover)
            user = self._dice.choice((STRANGER, *sorted(self._movers[board.id]), *[mover] * 40))
            await self.press(user, board, self._dice.choice(moves))

    async def play_alone(self, user: int, board: Message | None, tries: int) -> None:
        """Play on a private board until it is over, or the bot does not answer."""
        for _ in range(tries):
            await self._scene.pause(0, 0.2)
            if not board or "review" in buttons(board):
                return
            if moves := _moves(board):  # a new board gets them with its first edit
                await self._perhaps_switch_quick_roll(user, board)
                calls = await self.press(user, board, self._dice.choice(moves))
                if not any(call.answered.done() for call in calls):
                    return

    async def _perhaps_switch_quick_roll(self, user: int, board: Message) -> None:
        """That redraws the board, so the press that follows is of the button that it replaced."""
        if self._scene.chance(SWITCHING):
            await self.ask(user, await self.ask(user, board, "more"), "quick_switch")

    async def _is_shut(self, place: Place) -> bool:
        """Nothing works in an archived thread until someone writes in it, which takes a while."""
        if not self._server.gateway.states[place.channel_id].archived:
            return False
        await asyncio.sleep(0.4)
        if self._scene.ending or self._scene.chance(0.1):
            await self._server.channels.chat(place)
        return True


def _moves(board: Message) -> list[str]:
    return [custom_id for action, custom_id in buttons(board).items() if action in MOVES]


def _newest(calls: list[Call]) -> Message | None:
    answers = (answer for call in calls for answer in call.messages)
    return max(answers, key=lambda answer: answer.id, default=None)
