"""Members who use the bot through the loopback server."""

import asyncio
import re
from dataclasses import dataclass
from typing import Any

from bot.demo import walk, words_of
from tests.support import payloads
from tests.support.loopback import Call, Loopback
from tests.support.payloads import Message, Place


def buttons(message: Message) -> dict[str, str]:
    """The ids of those that can be pressed, by action."""
    live = (
        c["custom_id"]
        for c in walk(message.components)
        if "custom_id" in c and not c.get("disabled")
    )
    return {custom_id.split(":")[1]: custom_id for custom_id in live}


def words(message: Message) -> str:
    return words_of(message).replace("**", "")


async def command(server: Loopback, user: int, place: Place, name: str, **options: Any) -> Call:
    return await server.interact(user, place, payloads.command(name, place, options), None)


async def press(server: Loopback, user: int, message: Message, custom_id: str) -> Call:
    data = {"custom_id": custom_id, "component_type": 2}
    return await server.interact(user, message.place, data, message)


async def choose_setting(server: Loopback, place: Place, action: str, value: int) -> None:
    """Have an admin pick a value from one of the panel's menus."""
    admin = server.new_id()
    panel = await reply_to(await command(server, admin, place, "shipadmin"))
    data = {"custom_id": f"ship:{action}", "component_type": 3, "values": [str(value)]}
    await reply_to(await server.interact(admin, place, data, panel))


async def reply_to(call: Call) -> Message:
    """The message that answers. If the bot deferred, wait for what it shows afterwards."""
    if await call.seconds() is None or call.original is None:
        raise TimeoutError("the bot did not answer")
    async with asyncio.timeout(30):
        while call.kind == 6 and call.original.components is call.pressed_on:
            await asyncio.sleep(0.005)
        while call.kind == 5 and not call.messages[-1].components:
            await asyncio.sleep(0.005)
    return call.messages[-1] if call.kind == 5 else call.original


@dataclass
class Duel:
    server: Loopback
    board: Message
    players: tuple[int, int]

    @classmethod
    async def begin(cls, server: Loopback, place: Place | None = None, **options: Any) -> "Duel":
        one, other = server.new_id(), server.new_id()
        place = place or server.new_place()
        board = await reply_to(await command(server, one, place, "ship", opponent=other, **options))
        await reply_to(await press(server, other, board, buttons(board)["accept"]))
        return cls(server, board, (one, other))

    @property
    def over(self) -> bool:
        return "review" in buttons(self.board)

    @property
    def mover(self) -> int:
        return int(re.findall(r"<@(\d+)>", words(self.board))[0])

    def next_press(self) -> str:
        offered = buttons(self.board)
        poor = re.search(r"= [2-6]\b", words(self.board))
        return offered.get("roll") or offered["reroll" if poor else "keep"]

    async def move(self) -> Call:
        return await press(self.server, self.mover, self.board, self.next_press())

    async def play_out(self) -> int:
        """Return the number of presses that it took."""
        presses = 0
        while not self.over:
            await reply_to(await self.move())
            presses += 1
        return presses
