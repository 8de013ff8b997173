"""Walks through the real bot on SimCord and photographs each screen at phone width.

`make screenshot` renews the README's picture. `make screens` writes them all to screens/.
"""

import asyncio
import random
import re
import shutil
import sys
from functools import partialmethod
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserType
from simcord.results import ResponseMessage

from bot.demo import DemoServer, artwork, demo_server, labels_of, text_of
from bot.play.timeouts import Timeouts
from bot.rules import Faces
from bot.rules.dice import fair_draw

PHONE = (390, 1500)
CREW = ("Cleo", "Dev", "Emre", "Farah")


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)


class Tour:
    def __init__(self, scene: DemoServer, folder: Path) -> None:
        self.env, self.channel, self.anne, self.ben = scene
        crew = [self.env.guild.add_member(self.env.create_user(name)) for name in CREW]
        self.members = [self.anne, self.ben, *crew]
        self.folder = folder

    async def shoot(self, name: str, message: Any, viewer: Any = None) -> None:
        message = getattr(message, "response", message)
        viewers = [viewer or self.anne]
        async with self.env.preview(
            self.channel, viewers=viewers, assets=artwork(self.env)
        ) as preview:
            path = self.folder / f"{name}.png"
            await preview.screenshot(path, target=message, viewport=PHONE, allow_incomplete=True)

    async def step(self, board: Any) -> None:
        words = text_of(board.components)
        mover = next(member for member in self.members if member.mention in words)
        cargo = re.search(r"Cargo \*\*(\d+)", words)
        await mover.click(
            board, label="Roll" if not cargo else "Keep" if int(cargo[1]) > 4 else "Reroll"
        )

    async def play(self, board: Any, until: str = "$^") -> None:
        while "Review" not in labels_of(board.components):
            if re.search(until, text_of(board.components), re.DOTALL):
                return
            await self.step(board)

    async def slash(self, command: str, member: Any = None, **options: Any) -> Any:
        return (await (member or self.anne).slash(self.channel, command, **options)).response

    async def readme(self) -> Any:
        board = await self.slash("challenge", opponent=self.ben, format="total")
        await self.ben.click(board, label="Accept")
        await self.play(board, until=r"Round [3-5].*cargo \*\*.*Cargo \*\*")
        await self.shoot("board", board)
        return board

    async def everything(self) -> None:
        anne, ben, shoot = self.anne, self.ben, self.shoot
        board = await self.readme()
        await shoot("busy", await self.slash("ship", self.members[2]), self.members[2])
        await shoot("forfeit", await anne.click(board, label="Forfeit"))
        await self.env.advance_time(301)
        await shoot("reminder", self.last())
        await self.play(board)
        await shoot("winner", self.last())
        await shoot("result", board)
        await shoot("review", await anne.click(board, label="Review"))
        await shoot("verify", await anne.click(board, label="Verify"))
        await anne.click(board, label="Rematch")
        await shoot("rematch", offer := self.last())
        await ben.click(offer, label="Decline")
        await shoot("closed", offer)

        await shoot("table", board := await self.slash("ship", house_rule=True))
        await anne.click(board, label="Play the computer")
        await self.play(board, until=r"-# Round.*Cargo \*\*")
        await shoot("computer", board)
        if "Hint" in labels_of(board.components):
            await shoot("hint", await anne.click(board, label="Hint"))
        await self.play(board)
        await shoot("computer-result", board)

        board = await self.slash("ship")
        for member in self.members[1:5]:
            await member.click(board, label="Join")
        await shoot("table-of-five", board)
        await anne.click(board, label="Start")
        await self.play(board, until=r"(→.*){3}")
        await shoot("five", board)
        await self.play(board)
        await shoot("five-review", await anne.click(board, label="Review"))
        await shoot("challenge", board := await self.slash("challenge", opponent=ben, length=8))
        await ben.click(board, label="Accept")
        await self.play(board, until="Tie at")
        await shoot("tie", board)
        await self.play(board)

        while "Roll-off" not in text_of(board.components):
            await self.env.advance_time(30)
            board = await self.slash("challenge", opponent=ben, format="single")
            await ben.click(board, label="Accept")
            await self.play(board, until="Roll-off")
        await shoot("roll-off", board)
        await self.play(board)

        await shoot("daily", board := await self.slash("daily"))
        await self.play(board)
        await shoot("daily-result", board)
        await shoot("daily-shared", await anne.click(board, label="Share"))
        await self.tournament()
        await self.env.advance_time(30)
        for command in ("leaderboard", "rules", "shipadmin", "privacy"):
            await shoot(command, await self.slash(command))
        await shoot("stats", await self.slash("stats", versus=ben))
        await shoot(
            "admin-void", await anne.click(await self.slash("shipadmin"), label="Void a match")
        )
        await shoot("odds", await self.slash("odds", cargo=8, rolls_left=2))

    async def tournament(self) -> None:
        bracket = await self.slash("tournament", self.ben, format="single")
        for member in self.members:
            if member is not self.ben:
                await member.click(bracket, label="Join")
        await self.shoot("sign-up", bracket)
        await self.ben.click(bracket, label="Start")
        await self.shoot("bracket", bracket)

    def last(self) -> Any:
        return ResponseMessage(self.env, [*self.env.backend.messages[self.channel.id].values()][-1])


async def main(everything: bool) -> None:
    dice = random.Random(7)

    def draw(seed: bytes, message_id: int, counter: int, sides: int, count: int) -> Faces:
        return tuple(dice.randint(1, sides) for _ in range(count))

    # SimCord launches Playwright's own browser, and any Chromium will do.
    launch = partialmethod(BrowserType.launch, executable_path=chromium())
    BrowserType.launch = launch  # type: ignore[assignment,method-assign]
    # The whole tour takes minutes, in which no clock may run out.
    setting = (Timeouts(turn=600, computer=3000), fair_draw) if everything else (Timeouts(), draw)
    async with demo_server(*setting) as scene:
        tour = Tour(scene, Path("screens" if everything else "docs"))
        tour.folder.mkdir(exist_ok=True)
        await (tour.everything() if everything else tour.readme())


if __name__ == "__main__":
    asyncio.run(main("--all" in sys.argv))
