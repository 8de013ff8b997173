"""Random presses, bursts, failed replies and kills. Then each match against what was shown.

python -m bench.soak [KILLS [SEED]]
"""

import asyncio
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from bench.report import missed, report
from bot.play.rows import read_table
from bot.play.table import Ending, Table
from bot.rules import steps
from cogs.delivery.live_message import LATE_EDIT_SECONDS
from data.periods import EVERY_MATCH
from data.records import Shards
from data.store import Store
from tests.support.loopback import Loopback
from tests.support.payloads import Message
from tests.support.players import buttons, command, press, words
from tests.support.process import Process
from tests.support.wire import Handler, refusal

CHANNELS, GUILD = 12, 1 << 22
FAULT_RATE = 0.05
CALM_SECONDS = 20  # of faults and no kills, at the end
FAULTS = ("unknown", "limited", "broken", "slow", "dropped", "cut off", "late", "504")
FORMATS = (
    {"format": "single"},
    {"format": "total", "length": 2},
    {"format": "wins", "length": 1},
    {"format": "target", "length": 10, "house_rule": True},
)


class LateRequest(NamedTuple):
    """A request that is carried out, and whose answer its sender will not hear."""

    calm: bool  # sent after the last kill


late_request: ContextVar[LateRequest | None] = ContextVar(
    "late_request", default=None
)  # the one being served


class Shown(NamedTuple):
    message_id: int
    version: int
    text: str
    late: bool


class Soak:
    def __init__(self, server: Loopback, seed: int) -> None:
        self.server, self.dice = server, random.Random(seed)
        self.counts: Counter[str] = Counter()
        self.shown: dict[int, list[Shown]] = defaultdict(list)  # by match
        self.overwritten: dict[int, LateRequest] = {}  # the messages whose latest edit is one
        self.boards: dict[int, Message] = {}  # each channel's newest
        self.calm = self.winding_down = False
        self._late: list[asyncio.Task[object]] = []
        server.on_shown, server.fault = self._note, self._fault

    async def play(self) -> None:
        """Two members in one channel, who press what they see, at times out of turn."""
        server, dice, place = self.server, self.dice, self.server.new_place()
        players = one, other = server.new_id(), server.new_id()
        while True:
            await asyncio.sleep(dice.random() * 0.03)
            board = self.boards.get(place.channel_id)
            offered = buttons(board) if board else {}
            if not board or not offered or "review" in offered:
                if self.winding_down:
                    return
                players = one, other = server.new_id(), server.new_id()
                call = await command(
                    server, one, place, "ship", opponent=other, **dice.choice(FORMATS)
                )
                await call.seconds()
                await asyncio.sleep(0.1)
                continue
            mover = int(re.findall(r"<@(\d+)>", words(board))[0])
            choices = [
                id
                for name, id in offered.items()
                if name in ("accept", "roll", "keep", "reroll", "hold")
            ]
            user = dice.choice((*players, 7)) if dice.random() < 0.1 else mover
            chosen, burst = dice.choice(choices), dice.choice((1, 1, 1, 1, 2, 5))
            calls = [await press(server, user, board, chosen) for _ in range(burst)]
            self.counts["presses"] += burst
            await asyncio.wait([call.answered for call in calls], timeout=0.5)

    async def press_overwritten(self) -> list[str]:
        """A kill can come between a late edit and the bot's redraw. Any press must mend that."""
        await asyncio.sleep(LATE_EDIT_SECONDS + 5)
        faults = []
        for id, (calm,) in list(self.overwritten.items()):
            board = self.server.messages.get(id)
            if board and "review" not in (offered := buttons(board)):
                if calm:
                    faults.append(
                        f"a late edit left board {id} outdated, with no kill to excuse it"
                    )
                self.counts["finished boards outdated until a press"] += 1
                await (await press(self.server, 7, board, next(iter(offered.values())))).seconds()
        await asyncio.sleep(2)
        return faults

    def _note(self, message: Message) -> None:
        offered, channel = buttons(message), message.place.channel_id
        self.overwritten.pop(message.id, None)
        if message.private or not offered:
            return
        if late := late_request.get():
            self.overwritten[message.id] = late
        if channel not in self.boards or message.id >= self.boards[channel].id:
            self.boards[channel] = message
        if move := offered.get("roll") or offered.get("keep"):
            match_id, version = map(int, move.split(":")[2:])
            self.shown[match_id].append(Shown(message.id, version, words(message), bool(late)))

    async def _fault(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        in_play = re.search("interactions|webhooks|channels", request.path)
        if self.winding_down or not in_play or self.dice.random() > FAULT_RATE:
            return await handler(request)
        self.counts["failed replies"] += 1
        kind = self.dice.choice(FAULTS)
        if kind == "cut off":
            await handler(request)
        if kind in ("dropped", "cut off", "late") and request.transport:
            request.transport.abort()
        if kind == "504":  # a proxy gives up, and what is behind it does not
            self._late.append(asyncio.create_task(self._serve_late(request, handler, True)))
        elif kind in ("slow", "late"):
            return await self._serve_late(request, handler, False)
        if kind == "unknown" and "callback" in request.path:
            return refusal(404, 10062)
        return refusal({"limited": 429, "504": 504}.get(kind, 502), 0)

    async def _serve_late(
        self, request: web.Request, handler: Handler, given_up: bool
    ) -> web.StreamResponse:
        calm = self.calm
        await asyncio.sleep(self.dice.choice((0.3, 3.2)))
        unheard = given_up or request.transport is None
        self.counts["requests carried out though unanswered"] += unheard
        token = late_request.set(LateRequest(calm) if unheard else None)
        try:
            return await handler(request)
        finally:
            late_request.reset(token)

    def check(self, table: Table) -> list[str]:
        assert table.match is not None
        faults, shown = [], self.shown.pop(table.id, [])
        states = {m.version: m for m in steps(table.rules, 2, table.events)}
        latest: dict[int, int] = {}
        for message_id, version, text, is_late in shown:
            if version >= latest.get(message_id, 0):
                latest[message_id] = version
            elif not is_late:
                faults.append(f"the board went back to version {version}")
            match = states.get(version)
            if match is None or match.over:
                faults.append(f"version {version} was shown and lost")
                continue
            turn, mover = match.turn, table.players[match.mover].id
            free = " ".join(map(str, turn.free)) or "–"
            told = (f"<@{mover}>", f"Free dice {free} ·", f"Rolls left {turn.rolls_left}")
            if not all(part in text for part in told):
                faults.append(f"version {version} was shown with other dice")
        if table.ending is not Ending.WON or table.winner is None:
            return [*faults, f"it ended as {table.ending}"]
        verdict = f"{table.players[table.winner].name} wins!"
        here = (m for m in self.server.messages.values() if m.place.channel_id == table.channel_id)
        announced = Counter(m.id == table.message_id for m in here if verdict in words(m))
        if announced != {True: 1, False: 1}:
            faults.append(
                f"{announced[True]} boards and {announced[False]} messages name the winner"
            )
        return faults


async def measure(folder: Path, kills: int = 50, seed: int = 654) -> None:
    async with Loopback([GUILD]) as server, Process(server, folder) as bot:
        soak = Soak(server, seed)
        channels = asyncio.gather(*(soak.play() for _ in range(CHANNELS)))
        for _ in range(kills):
            await asyncio.sleep(soak.dice.uniform(0.2, 4))
            await bot.kill()
            if soak.dice.random() < 0.2:  # and once more while it starts
                bot.launch()
                await asyncio.sleep(soak.dice.uniform(0.5, 2.5))
                await bot.kill()
            await bot.start()
        soak.calm = True
        await asyncio.sleep(CALM_SECONDS)
        soak.winding_down = True
        await asyncio.wait_for(channels, 120)
        faults = await soak.press_overwritten()
        async with Store(bot.database_url) as store:
            faults += await _audit(soak, store)
        (folder / "all.jsonl").write_text((await bot.shipbot("export")).stdout)
        if (verified := await bot.shipbot("verify", "all.jsonl")).returncode:
            faults.append(verified.stdout + verified.stderr)
        if "Traceback" in bot.log:
            faults.append(bot.log[bot.log.index("Traceback") :][:3000])
    for name, count in {"kills": kills, **soak.counts}.items():
        report(f"Soak, seed {seed}: {name}", count, "")
    report("  faults found", len(faults), "", 0)
    print(*faults, sep="\n", end="\n" * bool(faults))


async def _audit(soak: Soak, store: Store) -> list[str]:
    for _ in range(60):  # announcements that failed are tried again after a pause
        if not [stored async for stored in store.matches.on_show(Shards()) if stored.events]:
            break
        await asyncio.sleep(1)
    faults = []
    async for stored in store.matches.ended():
        if (table := read_table(stored)).match:
            soak.counts["matches"] += 1
            faults += [f"match {table.id}: {fault}" for fault in soak.check(table)]
            for seat, player in enumerate(table.players):  # each member plays once
                totals = await store.stats.totals(GUILD, player.id or 0, [EVERY_MATCH])
                if totals[EVERY_MATCH][:2] != (1, seat == table.winner):
                    faults.append(f"match {table.id} is not counted exactly once")
    faults += [f"match {id} was shown and never finished" for id in soak.shown]
    return faults if soak.counts["matches"] else ["no match was played"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(Path(scratch), *map(int, sys.argv[1:])))
    sys.exit(bool(missed))
