"""Writes `fixtures/revision_2/`. It is run on that release, and never to make a failing test pass.

    python -m tests.release.make_revision_2

The fixtures are from commit 9d92edc. The dice are fair, so each run gives other matches,
and a rare one fails for want of a position that it needs.
"""

import asyncio
import dataclasses
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from simcord.components import walk_components

from bot.refusals import WORDS
from bot.rules.dice import fair_draw
from bot.settings import NAMES
from tests.release import surface
from tests.release.server import FIXTURES, Server
from tests.support.world import World

ROOT = Path(__file__).parents[2]
REFUSAL = re.compile("|".join(re.sub(r"\\{\w+\\}", ".+", re.escape(w)) for w in WORDS.values()))

SETTINGS = {
    "DISCORD_TOKEN": "not.a.token",
    "DATABASE_URL": "sqlite:///elsewhere.db",
    "DISCORD_API_URL": "http://api.invalid/v10",
    "DISCORD_GATEWAY_URL": "ws://gateway.invalid",
    "DEV_GUILD_ID": "654",
    "SHARD_COUNT": "4",
    "SHARD_IDS": "1,2",
    "HEALTH_PORT": "6540",
    "HEALTH_HOST": "localhost",
    "LOG_LEVEL": "WARNING",
    "PRIVACY_POLICY_URL": "https://policy.invalid/ship",
}


def control(screen, action):
    """The first button or menu for an action that can be used, if the screen has one."""
    usable = (each for each in walk_components(screen.components) if not each.get("disabled"))
    return next((c for c in usable if c.get("custom_id", ":").split(":")[1] == action), None)


class Script:
    """Uses what the release has really drawn. Once `presses` is a list, each use goes into it."""

    def __init__(self, server):
        self.server = server
        self.world = server.world
        self.presses = None

    async def slash(self, member, channel, name, /, **options):
        return await self.world.slash(member, name, self.server.channels[channel], **options)

    async def use(self, member, screen, action, *values):
        found, before = control(screen, action), await self.server.state()
        assert found, f"no {action} on {screen}"
        id = found["custom_id"]
        if values:
            answer = self.world.shown(await member.select(screen, values, custom_id=id))
        else:
            answer = self.world.shown(await member.click(screen, custom_id=id))
        assert not REFUSAL.fullmatch(answer.text), answer
        if self.presses is not None:
            self.presses.append(
                {
                    "id": id,
                    "type": found["type"],
                    "values": [getattr(value, "id", value) for value in values],
                    "member": member.id,
                    "message": place(screen._message),
                    "changes": await self.server.state() != before,
                }
            )
        return answer

    async def use_all(self, member, screen, action):
        """Pick each of a menu's values, ending with the first."""
        for option in reversed(control(screen, action)["options"]):
            await self.use(member, screen, action, option["value"])

    async def duel(self, one, other, channel="past", **options):
        board = await self.slash(one, channel, "challenge", opponent=other, **options)
        await self.use(other, board, "accept")
        return board

    async def table(self, host, *guests, **options):
        board = await self.slash(host, "past", "ship", **options)
        for guest in guests:
            await self.use(guest, board, "join")
        await self.use(host, board, "start" if guests else "computer")
        return board

    async def live(self, board):
        return next((t for t in await self.server.live_tables() if t.message_id == board.id), None)

    async def mover(self, board):
        table = await self.live(board)
        return self.server.handles[table.players[table.match.mover].id]

    async def play(self, board, until=lambda match: False):
        """Everyone keeps their first cargo."""
        while (table := await self.live(board)) and not until(table.match):
            await self.use(
                await self.mover(board), board, "keep" if table.match.choices else "roll"
            )
        return table

    async def forfeit(self, member, board):
        await self.use(member, await self.use(member, board, "forfeit"), "concede")

    async def tournament(self, channel, organiser, *others):
        bracket = await self.slash(organiser, channel, "tournament", format="single")
        for member in others:
            await self.use(member, bracket, "cup_join")
        return bracket


def place(message):
    seen_by = int(message.interaction_metadata["user"]["id"]) if message.is_ephemeral else None
    return [message.channel_id, message.id, seen_by]


async def play_history(script):
    """Finished matches and settings. Returns the boards whose buttons are pressed later."""
    admin, anne, ben, cleo, dev, emre, *sailors = script.server.members.values()
    await script.play(duel := await script.duel(anne, ben, format="wins", length=2))
    await script.play(await script.duel(ben, cleo, format="target", length=20))
    await script.play(await script.table(anne, format="single"))
    await script.play(await script.table(anne, ben, cleo, format="total", length=2))
    await script.play(await script.table(*sailors, format="single"))  # a second leaderboard page
    await script.play(voyage := await script.slash(ben, "past", "daily"))

    # One has kept a cargo in an unfinished round, and the other forfeits.
    board = await script.duel(cleo, dev, format="total", length=20)
    await script.play(board, lambda match: match.round > 1 and match.choices and not match.cargoes)
    await script.use(await script.mover(board), board, "keep")
    await script.forfeit(await script.mover(board), board)

    board = await script.duel(dev, emre, format="single")
    voided = (await script.live(board)).id
    await script.play(board)
    question = await script.slash(admin, "past", "shipadmin", match=str(voided))
    await script.use(admin, question, "admin_void_yes")

    # The clock plays a turn.
    board = await script.duel(emre, anne, format="total", length=2)
    await script.world.wait(65)
    await script.play(board)

    card = await script.slash(sailors[9], "past", "privacy")
    await script.use(sailors[9], await script.use(sailors[9], card, "forget"), "forget_yes")
    await script.use(sailors[8], await script.slash(sailors[8], "past", "privacy"), "refuse")
    panel = await script.slash(admin, "past", "shipadmin", member=sailors[7])
    await script.use(admin, panel, "admin_channels", *script.server.channels.values())
    await script.use(admin, panel, "admin_format", "wins")
    await script.use(admin, panel, "admin_clock", "180")
    await script.use(admin, panel, "admin_language", "de")
    await script.use(admin, panel, "admin_hints")
    await script.use(admin, panel, "admin_house_rule")
    await script.world.wait(150)
    return {"finished": duel, "sailed": voyage}


async def leave_unfinished(script):
    """Everything that can be under way when a host upgrades."""
    _admin, anne, ben, cleo, dev, emre, *sailors = script.server.members.values()
    await script.use(anne, await script.tournament("cup", anne, ben, cleo, dev), "cup_start")
    await script.world.wait(3)  # new threads are paced
    first, second = (script.world.posts(t)[0] for t in script.server.channels["cup"].threads)
    await script.play(first)
    await script.play(second, lambda match: match.turns)

    voyage = await script.slash(anne, "past", "daily")
    await script.play(voyage, lambda match: len(match.turns) == 2)
    duel = await script.duel(anne, ben, "duel", format="total", length=3)
    assert await script.play(duel, lambda match: match.turns and match.turn.rolls)
    long = await script.duel(anne, ben, "long", format="total", length=20)
    assert await script.play(long, lambda match: match.choices)

    boards = {"long": long, "sign-up": await script.tournament("sign-up", emre, *sailors[:3])}
    boards["lobby"] = await script.slash(cleo, "lobby", "ship")
    boards["solo"] = await script.slash(dev, "solo", "ship")
    for host, answer in zip(sailors, ("yes", "no", "withdrawn"), strict=False):
        boards[answer] = await script.slash(host, answer, "challenge", opponent=emre)
    return boards


async def press_everything(script, boards):
    """Uses only tables that are in the saved database, so that a test can repeat each press."""
    admin, anne, ben, cleo, dev, emre, *sailors = script.server.members.values()
    use, use_all, slash = script.use, script.use_all, script.slash

    duel = boards["long"]
    for action in ("hint", "hold", "reroll", "keep"):
        assert await script.play(duel, lambda match: match.choices)
        await use(await script.mover(duel), duel, action)
    await script.play(duel, lambda match: not match.choices)
    await use(await script.mover(duel), duel, "roll")
    await use(anne, await use(anne, duel, "forfeit"), "play_on")
    await use(sailors[3], await slash(sailors[3], "long", "ship"), "thread")
    await use(sailors[4], await slash(sailors[4], "long", "ship", format="target"), "solo")
    await script.forfeit(anne, duel)

    lobby = boards["lobby"]
    await use_all(cleo, lobby, "format")
    await use(cleo, lobby, "format", "total")
    await use_all(cleo, lobby, "length")
    await use(cleo, lobby, "house_rule")
    for member, action in ((dev, "join"), (emre, "join"), (dev, "leave"), (cleo, "start")):
        await use(member, lobby, action)
    await use_all(dev, boards["solo"], "level")
    await use(dev, boards["solo"], "computer")
    await use(emre, boards["yes"], "accept")
    await use(emre, boards["no"], "decline")
    await use(sailors[2], boards["withdrawn"], "withdraw")

    await use(anne, await use(anne, boards["finished"], "review"), "review_page")
    await use(anne, boards["finished"], "verify")
    await use(anne, boards["finished"], "rematch")
    await use(ben, boards["sailed"], "share")

    bracket = boards["sign-up"]
    for member, action in ((dev, "cup_join"), (dev, "cup_leave"), (emre, "cup_start")):
        await use(member, bracket, action)
    await use(emre, await use(emre, bracket, "cup_cancel"), "cup_cancel_yes")

    leaderboard = await slash(cleo, "past", "leaderboard")
    await use(cleo, leaderboard, "standings")
    await use_all(cleo, leaderboard, "board")
    await use_all(cleo, leaderboard, "period")

    card = await slash(cleo, "past", "privacy")
    for action in ("download", "refuse", "forget", "privacy", "forget", "forget_yes"):
        await use(cleo, card, action)

    panel = await slash(admin, "yes", "shipadmin")
    for action in ("admin_format", "admin_clock", "admin_language"):
        await use_all(admin, panel, action)
    for action in ("admin_hints", "admin_house_rule", "admin_end", "admin", "admin_end"):
        await use(admin, panel, action)
    for action in ("admin_end_yes", "admin_void"):
        await use(admin, panel, action)
    oldest = control(panel, "admin_void_pick")["options"][-1]["value"]
    await use(admin, panel, "admin_void_pick", oldest)
    await use(admin, panel, "admin_void_yes")
    for action, value in (("admin_hide", dev), ("admin_unhide", str(dev.id))):
        await use(admin, panel, "admin_members")
        await use(admin, panel, action, value)
    await use(admin, panel, "admin_reset")
    await use(admin, panel, "admin_reset_yes")
    await use(admin, panel, "admin_channels", script.server.channels["past"])


async def save_store(server, path):
    env = server.world.env
    channels = [*server.channels.values(), *server.channels["cup"].threads]
    left = {
        "time": env.now().isoformat(),
        "ids": list(server.handles),
        "threads": [[server.channels["cup"].id, t.id] for t in server.channels["cup"].threads],
        "messages": [
            place(message)
            for channel in channels
            for message in env.backend.messages[channel.id].values()
            if message.components
        ],
        "settings": dataclasses.asdict(server.store.servers[server.guild.id]),
    }
    write_json("server.json", left)
    write_json("standings.json", await server.standings())
    with closing(sqlite3.connect(path)) as database:
        write("database.sql", database.iterdump())
    export = [sys.executable, "-m", "bot", "export", "--all"]
    settings = os.environ | {"DATABASE_URL": f"sqlite:///{path}"}
    write("records.jsonl", subprocess.check_output(export, env=settings, text=True).splitlines())


async def run_the_bot(path):
    world = World(f"sqlite:///{path}", fair_draw)
    await world.start()
    try:
        write_json("commands.json", surface.commands(world))
        script = Script(await Server.found(world))
        boards = await play_history(script) | await leave_unfinished(script)
        await save_store(script.server, path)
        script.presses = []
        await press_everything(script, boards)
    finally:
        await world.stop()
    world.env.raise_errors()
    source = "".join(file.read_text("utf-8") for file in (ROOT / "cogs").rglob("*.py"))
    routed = set(re.findall(r'@pressed\("(\w+)"\)', source))
    assert routed == {press["id"].split(":")[1] for press in script.presses}
    write("presses.jsonl", map(json.dumps, script.presses))


def write(name, lines):
    (FIXTURES / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_json(name, value):
    """One key on each line."""
    lines = (f" {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items())
    write(name, ["{", ",\n".join(lines), "}"])


if __name__ == "__main__":
    assert list(SETTINGS) == NAMES
    write_json("settings.json", SETTINGS)
    write_json("cli.json", surface.cli())
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run_the_bot(Path(folder) / "bot.db"))
