"""Random presses, failed replies, lost access, kills and downtime. Then an audit of it all."""

import asyncio
import itertools
import random
from pathlib import Path

from bench.report import report
from bench.soak.audit import Audit
from bench.soak.audit.promises import Fault
from bench.soak.audit.refused_edits import end_with_edits_refused
from bench.soak.deadlines import Deadlines
from bench.soak.ledger import Ledger
from bench.soak.lives import Life, first_start, lives
from bench.soak.play import GUILDS, Play
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bench.soak.trouble.ambush import Ambush
from bench.soak.trouble.mishaps import Mishaps
from bench.soak.trouble.moderators import Moderators
from bench.soak.witness import Witness
from data.store import Store
from tests.support.loopback import Loopback
from tests.support.messages import NONCE_SECONDS
from tests.support.process import Process

CALM_SECONDS = 20  # of mishaps and no kills, at the end
# Only a faulty bot uses these up. What failed thrice in the calm is tried again 40 s later.
FINISH_SECONDS, SETTLE_SECONDS = 120, 75
LAST_LIFE_SECONDS = 5
# With nothing to judge, an audit would pass whatever the bot does.
ESSENTIAL = (
    "matches: won",
    "matches: void",
    "tournaments: finished",
    "presses of Quick roll",
    "game nights",
    "slow matches: won",
    "slow tables at rest, at each kill",
    "slow turns that started afresh",
    "slow turns that the clock played",
    *(f"messages: {kind}" for kind in Kind if kind not in (Kind.PING, Kind.WELCOME)),
)


class Soak:
    def __init__(self, scene: Scene, bot: Process) -> None:
        self._scene, self._bot = scene, bot
        self._ambush, self._moderators = Ambush(scene), Moderators(scene)
        self._mishaps = Mishaps(scene, self._ambush)
        self._play = Play(scene, self._moderators)
        self._deadlines = Deadlines(scene)
        self.audit = Audit(scene, self._play)

    async def run(self, kills: int, folder: Path) -> set[Fault]:
        scene, posts = self._scene, self._play.daily_posts
        parts = await self._play.parts()
        playing = {asyncio.create_task(p): name for name, each in parts.items() for p in each}
        trouble = asyncio.gather(self._mishaps.come_and_go(), self._moderators.chatter())
        for number, life in enumerate(lives(kills, scene.dice), 1):
            await self._live(life, last=number == kills)
        self._mishaps.after_last_kill()
        await asyncio.sleep(CALM_SECONDS)
        scene.ending = True
        await trouble

        async def unfinished() -> set[asyncio.Task[None]]:
            return {task for task in playing if not task.done()}

        stuck = await scene.left_after(FINISH_SECONDS, unfinished)
        await asyncio.gather(*playing.keys() - stuck)
        faults = {Fault("play never ended", playing[task]) for task in stuck if task.cancel()}
        faults |= await end_with_edits_refused(scene)
        await posts.fall_due()
        faults |= await self.audit.settle(SETTLE_SECONDS)
        lasting = await self._start_once_more(folder)
        mended = {Fault(f"until a restart, {what}", where) for what, where in faults - lasting}
        await self._deadlines.look()
        return lasting | mended | self._deadlines.faults

    async def _live(self, life: Life, *, last: bool) -> None:
        """Let the bot live, kill it, and start it again after its downtime."""
        scene, bot, posts = self._scene, self._bot, self._play.daily_posts
        if life.ends_a_day:
            await posts.spare()
        await self._play.game_nights.fall_due()
        await asyncio.sleep(life.seconds)
        if life.ends_a_day:
            await posts.fall_due()
        await self._deadlines.look()
        async with scene.ledger.closed():
            await bot.kill()
            await self._while_down(life)
            if last:
                self._play.game_nights.pass_over_the_next()
            if scene.chance(0.2):  # and once more while it starts
                bot.launch()
                await scene.pause(0.5, 2.5)
                await bot.kill()
            await bot.start()

    async def _while_down(self, life: Life) -> None:
        clock = self._scene.server.clock
        for place in self._ambush.release():
            await self._moderators.chat(place)
        if life.downtime:
            await self._mishaps.land()
            seconds = life.skipped(clock.now(), self._deadlines.typical(self._play.slow.left))
            self._deadlines.note_downtime(seconds)
            clock.skip(seconds)
        if life.ends_a_day:
            await self._moderators.archive_all()

    async def _start_once_more(self, folder: Path) -> set[Fault]:
        """With every nonce forgotten, a start must post nothing again."""
        await self._bot.kill()
        self._scene.server.clock.skip(NONCE_SECONDS)
        await self._bot.start()
        verifying = asyncio.create_task(self.audit.verify_records(self._bot, folder))
        await asyncio.gather(self.audit.press_again(), asyncio.sleep(LAST_LIFE_SECONDS))
        return await self.audit.settle(LAST_LIFE_SECONDS * 3) | await verifying


async def measure(folder: Path, kills: int = 50, seed: int = 654) -> None:
    async with Loopback(GUILDS) as server:
        server.clock.skip(first_start(server.clock.now()) - server.clock.now())
        hasty = Process(server, folder, "-m", "bench.soak.hasty", "run")
        async with hasty as bot, Store(bot.database_url) as store:
            scene = Scene(server, Witness(server), Ledger(store), random.Random(seed))
            soak = Soak(scene, bot)
            faults = await soak.run(kills, folder)
            counts = scene.counts + await soak.audit.coverage()
    if "Traceback" in bot.log:
        faults.add(Fault("the bot logged an error", bot.log[bot.log.index("Traceback") :][:3000]))
    faults |= {Fault("the soak had none of these", name) for name in ESSENTIAL if not counts[name]}
    counts.update({"kills": kills, "429s from rate limits": server.limits.refused.total()})
    for name, count in sorted(counts.items()):
        report(f"Soak, seed {seed}: {name}", count, "")
    report("  faults found", len(faults), "", 0)
    for what, alike in itertools.groupby(sorted(faults), lambda fault: fault.what):
        first, *others = alike
        print(f"{1 + len(others):>6}  {what}: {first.where}")
