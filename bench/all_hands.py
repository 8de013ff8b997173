"""500 members in one round for all hands: its replies, its card, its deadline and its CPU."""

import asyncio
import random
import re
import time
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from bench.load import side_by_side
from bench.report import percentile, report
from tests.support.loopback import Call, Loopback
from tests.support.payloads import Message
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.process import Process

MEMBERS, FEW = 500, 50
ARRIVAL_SECONDS = 10
PACE = (1.5, 4)  # the seconds from an answer to a member's next press
LATE_START = 45  # seconds into a round of one minute, so that its deadline finds most still playing
READY = {"roll", "review"}
NOISE = 1.15


@dataclass
class Round:
    """A round's card, and the members who press on it."""

    server: Loopback
    card: Message
    take_turn: str
    calls: list[Call] = field(default_factory=list)
    boards: list[Message] = field(default_factory=list)

    @classmethod
    async def open(cls, server: Loopback, minutes: int) -> "Round":
        place = server.new_place()
        call = await command(server, server.new_id(), place, "allhands", minutes=minutes)
        card = await reply_to(call)
        return cls(server, card, buttons(card)["hands_turn"])

    @property
    def playing(self) -> int:
        return sum("review" not in buttons(board) for board in self.boards)

    async def press(self, user: int, message: Message, custom_id: str) -> Call:
        call = await press(self.server, user, message, custom_id)
        self.calls.append(call)
        await call.seconds()
        return call

    async def play(self, pauses: list[float]) -> tuple[int, Message] | None:
        """A new member enters after the first pause, and makes a move after each of the others."""
        await asyncio.sleep(pauses[0])
        user = self.server.new_id()
        call = await self.press(user, self.card, self.take_turn)
        if not call.answered.done():
            return None
        async with asyncio.timeout(30):  # a new board gets its moves with its first edit
            while not (call.messages and READY & buttons(board := call.messages[-1]).keys()):
                await asyncio.sleep(0.05)
        self.boards.append(board)
        seat = Duel(self.server, board, (user, user))
        for pause in pauses[1:]:
            await asyncio.sleep(pause)
            if seat.over:
                break
            await self.press(user, board, seat.next_press())
        return user, board

    async def rush(self, dice: random.Random, after: float = 0) -> None:
        """Everyone arrives within ten seconds, plays at a human pace, and opens the ranking."""

        async def member() -> None:
            pauses = [dice.uniform(*PACE) for _ in range(40)]
            if seated := await self.play([after + dice.uniform(0, ARRIVAL_SECONDS), *pauses]):
                user, board = seated
                await self.press(user, board, buttons(board)["hands_ranking"])

        await asyncio.gather(*(member() for _ in range(MEMBERS)))


async def measure(folder: Path) -> None:
    await _rushes(folder)
    await _cpu(folder)


async def _rushes(folder: Path) -> None:
    dice, drawn = random.Random(654), defaultdict[int, list[float]](list)
    async with Loopback([1 << 22]) as server, Process(server, folder):
        whole, cut = await Round.open(server, 10), await Round.open(server, 1)
        server.on_shown = lambda message: drawn[message.id].append(time.perf_counter())
        rushes = asyncio.gather(whole.rush(dice), cut.rush(dice, after=LATE_START))
        await asyncio.sleep(59.5)
        cut_short = cut.playing
        await rushes
        await asyncio.sleep(5)  # for the cards
        _report_round(f"{MEMBERS} members who play their turns out", whole, drawn)
        _report_round(f"{MEMBERS} members who meet the deadline", cut, drawn)
        report("  tables that the deadline finished", cut_short, "")
        report("429s from rate limits", server.limits.refused.total(), "")


def _report_round(name: str, round: Round, drawn: dict[int, list[float]]) -> None:
    times = [call.answered.result() * 1000 for call in round.calls if call.answered.done()]
    edits = drawn[round.card.id]
    ranked = re.search(r"(\d+) have played", words(round.card))
    report(f"{name}: presses", len(round.calls), "")
    report("  unanswered", len(round.calls) - len(times), "", 0)
    report("  deferred", sum(call.kind in (5, 6) for call in round.calls), "")
    report("  median reply", percentile(times, 0.5), "ms")
    report("  99th percentile", percentile(times, 0.99), "ms")
    report("  slowest", max(times), "ms")
    report(
        "  members whom the card does not count", MEMBERS - int(ranked[1] if ranked else 0), "", 0
    )
    busiest = max(bisect_left(edits, at + 2) - index for index, at in enumerate(edits))
    report("  most edits of the card in any 2 s", busiest, "", 1)


async def _cpu(folder: Path) -> None:
    """Two bots hold the same crowd and take the same presses at once, so that drift hits both.

    In one, the members who are measured join the crowd's round. In the other they have their own.
    """
    for name in ("large", "small"):
        (folder / name).mkdir()
    async with (
        Loopback([1 << 22]) as one,
        Loopback([1 << 22]) as other,
        Process(one, folder / "large") as first,
        Process(other, folder / "small") as second,
    ):
        large, aside, small = [await Round.open(server, 10) for server in (one, other, other)]
        await asyncio.gather(_fill(large), _fill(aside))
        await asyncio.sleep(3)
        assert large.playing == aside.playing == (MEMBERS - FEW) // 2
        dice = random.Random(654)
        pauses = [[dice.uniform(0.5, 1.5) for _ in range(40)] for _ in range(FEW)]

        async def per_press(bot: Process, round: Round) -> float:
            cpu, presses = bot.cpu_seconds, len(round.calls)
            await asyncio.gather(*map(round.play, pauses))
            return (bot.cpu_seconds - cpu) / (len(round.calls) - presses)

        many, few = await asyncio.gather(per_press(first, large), per_press(second, small))
    report(f"CPU per press in a round of {FEW}", few * 1000, "ms")
    report(f"CPU per press in a round of {MEMBERS}", many * 1000, "ms")
    report(f"  against the round of {FEW}", many / few, "times", NOISE)


async def _fill(round: Round) -> None:
    """Seat all but a few. Half of them finish, and half stop after one roll."""
    await side_by_side(MEMBERS - FEW, lambda number: round.play([0] * (40 if number % 2 else 2)))
