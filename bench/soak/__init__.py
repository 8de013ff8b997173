"""Random presses, failed replies, rate limits, outages and kills. Then an audit of it all."""

import asyncio
import random
from collections import Counter
from pathlib import Path

from discord import ChannelType

from bench.report import report
from bench.soak.audit import Audit
from bench.soak.hands import Hands
from bench.soak.members import Members
from bench.soak.mishaps import Mishaps
from bench.soak.witness import Witness
from data.store import Store
from tests.support.loopback import Loopback
from tests.support.payloads import Place
from tests.support.process import Process

GUILDS = [1 << 22, 2 << 22]
COMMANDS_ONLY, GUEST = 3 << 22, 4 << 22  # servers without the bot
CALM_SECONDS = 20  # of mishaps and no kills, at the end
FINISH_SECONDS = 180  # for a hang: the bot's pauses between tries add up to far less


async def measure(folder: Path, kills: int = 50, seed: int = 654) -> None:
    dice, counts = random.Random(seed), Counter({"kills": kills})
    async with Loopback(GUILDS) as server, Process(server, folder) as bot:
        witness, mishaps = Witness(server), Mishaps(server, dice, counts)
        members = Members(server, witness, dice, counts)
        hands = Hands(server, witness, members, dice, counts)
        playing = [
            *(asyncio.create_task(members.duel(place)) for place in await _tables(server)),
            *(asyncio.create_task(members.compete(place)) for place in await _halls(server)),
            *(asyncio.create_task(hands.hold(place)) for place in await _decks(server)),
            asyncio.create_task(hands.hold(server.new_place(), to_the_deadline=True)),
        ]
        weather = asyncio.create_task(mishaps.come_and_go())
        for _ in range(kills):
            await asyncio.sleep(dice.uniform(0.2, 4))
            await bot.kill()
            if dice.random() < 0.2:  # and once more while it starts
                bot.launch()
                await asyncio.sleep(dice.uniform(0.5, 2.5))
                await bot.kill()
            await bot.start()
        mishaps.after_last_kill()
        await asyncio.sleep(CALM_SECONDS)
        members.leaving = mishaps.over = True
        await weather
        finished, stuck = await asyncio.wait(playing, timeout=FINISH_SECONDS)
        await asyncio.gather(*finished)
        faults = [f"play never ended in {len(stuck)} channels"] if stuck else []
        faults += await members.press_overwritten()
        async with Store(bot.database_url) as store:
            faults += await Audit(server, witness, store, counts).faults(bot, folder)
        if "Traceback" in bot.log:
            faults.append(bot.log[bot.log.index("Traceback") :][:3000])
        counts["429s from rate limits"] = server.limits.refused.total()
    for name, count in counts.items():
        report(f"Soak, seed {seed}: {name}", count, "")
    report("  faults found", len(faults), "", 0)
    print(*faults, sep="\n", end="\n" * bool(faults))


async def _tables(server: Loopback) -> list[Place]:
    """Where duels are played."""
    threads = (ChannelType.public_thread, ChannelType.private_thread)
    return [
        *(server.new_place(guild) for guild in GUILDS * 3),
        *[await server.new_thread(server.new_place(), kind) for kind in threads],
        server.new_place(COMMANDS_ONLY),
        Place(GUEST, server.new_id(), guest=True),
        Place(None, server.new_id(), guest=True, context=2),
    ]


async def _halls(server: Loopback) -> list[Place]:
    """Where tournaments are held. In a thread, the matches have to take turns."""
    return [
        server.new_place(GUILDS[0]),
        server.new_place(GUILDS[1], ChannelType.news),
        await server.new_thread(server.new_place(), ChannelType.public_thread),
    ]


async def _decks(server: Loopback) -> list[Place]:
    """Where rounds for all hands are held, and closed early."""
    thread = await server.new_thread(server.new_place(), ChannelType.public_thread)
    return [*(server.new_place(guild) for guild in GUILDS * 3), thread]
