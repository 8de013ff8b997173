"""The peak memory of a first start and a visit to every screen, beside a do-nothing bot's."""

import asyncio
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.report import report
from bot.demo import walk
from data.periods import next_month
from data.records import DAY
from tests.support.loopback import Loopback
from tests.support.payloads import Message, Place
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.process import Process

MOST_MB = 125
MONTH_LEFT = 15  # seconds, as the bot starts
LOCALES = ("en-US", "de", "es-ES", "fr", "pt-BR")
LONGEST = {"total": 20, "wins": 10, "target": 200}
# These would end or move something that the tour still needs.
SKIPPED = (
    "_yes",
    "concede",
    "down",
    "play",
    "leave",
    "withdraw",
    "decline",
    "refuse",
    "admin_channels",
    "setup",
)


class Visitor:
    """Plays each kind of game, and tries every other button and menu that turns up."""

    def __init__(self, server: Loopback, locale: str) -> None:
        self._server, self._locale = server, locale
        self.tried: set[str] = set()

    async def tour(self) -> None:
        server = self._server
        duel = await Duel.begin(server, self._place())
        user = duel.mover
        await self._explore(user, duel.board, only=["more"])
        await self._play_out(duel.board)
        self.tried.remove("more")  # which has Verify by now
        await self._explore(user, duel.board)

        table = await self._command(user, "ship", house_rule=True)
        await self._press(user, await self._press(user, table, "more"), "settings")
        await self._play_out(await self._press(user, table, "computer"))

        crowd = [server.new_id() for _ in range(32)]
        table = await self._command(crowd[0], "ship")
        for member in crowd[1:10]:
            await self._press(member, table, "join")
        await self._play_out(await self._press(crowd[0], table, "start"))
        await self._press(crowd[0], table, "review")

        sign_up = await self._command(crowd[0], "tournament")
        for member in crowd[1 : 32 if self._locale == LOCALES[0] else 8]:
            await self._press(member, sign_up, "cup_join")
        await self._press(crowd[0], sign_up, "cup_start")
        await self._explore(crowd[0], sign_up, only=["cup_matches"])

        await self._plan(crowd[0])
        await self._play_slowly(crowd[4], crowd[5])

        card = await self._command(crowd[1], "allhands")
        for member in crowd[1:4]:
            await self._play_out(await self._press(member, card, "hands_turn"))
        await self._press(
            crowd[1], await self._press(crowd[1], card, "hands_close"), "hands_close_yes"
        )
        await self._explore(crowd[1], card, only=["hands_ranking"])

        await self._play_out(voyage := await self._command(user, "daily"))
        await self._press(user, voyage, "share")
        await self._command(user, "odds", cargo=8, rolls_left=2, format="target")
        board = await self._command(crowd[2], "leaderboard")
        await self._explore(crowd[2], board, only=["csv"])
        for name in ("leaderboard", "stats", "rules", "privacy", "shipadmin"):
            await self._explore(user, await self._command(user, name))
        panel = await self._command(user, "shipadmin", time_zone="Europe/Berlin")
        for page in ("matches", "members", "tidying"):
            await self._pick(user, panel, "ship:admin_page", page)
            await self._explore(user, panel)
        await self._pick(user, panel, "ship:admin_daily", str(panel.place.channel_id))
        await self._set_up(user, panel)

    async def _set_up(self, user: int, panel: Message) -> None:
        """From the panel, with a search for each kind of zone. Then the game night's page."""
        await self._pick(user, panel, "ship:admin_page", "setup")
        for typed in ("a", "USA", "UTC+2", "Germany"):
            id = buttons(panel)["setup_find"]
            await (await press(self._server, user, panel, id)).seconds()
            answer = {"type": 18, "component": {"type": 4, "custom_id": "answer", "value": typed}}
            data = {"custom_id": id.replace("_find", "_found"), "components": [answer]}
            await (await self._server.interact(user, panel.place, data, panel)).seconds()
        await self._pick(user, panel, buttons(panel)["setup_channel"], str(panel.place.channel_id))
        await self._press(user, await self._press(user, panel, "setup_start"), "admin")
        await self._pick(user, panel, "ship:admin_page", "night")
        await self._explore(user, panel)

    async def crown(self) -> None:
        """Two members sail just before the month ends, and the champion is crowned."""
        server = self._server
        for member in (server.new_id(), server.new_id()):
            await self._play_out(await self._command(member, "daily"))
        panel = await self._command(member, "shipadmin")
        await self._pick(member, panel, "ship:admin_daily", str(panel.place.channel_id))
        async with asyncio.timeout(3 * MONTH_LEFT):
            while not (found := [m for m in server.messages.values() if "### 👑" in words(m)]):
                await asyncio.sleep(0.1)
        await self._press(member, found[0], "season")

    async def _play_slowly(self, one: int, other: int) -> None:
        board = await self._command(one, "challenge", opponent=other, pace="day", format="single")
        await self._command(other, "matches")
        await self._press(other, board, "accept")
        await self._command(one, "matches")
        await self._play_out(board)
        for period in ("month", "past"):
            await self._command(one, "leaderboard", board="season", period=period)

    async def _plan(self, organiser: int) -> None:
        server = self._server
        asked = await self._command(organiser, "tournament", starts_in="2000")
        sign_up = await self._press(organiser, asked, "cup_plan")
        await self._press(organiser, sign_up, "cup_join")
        await self._explore(organiser, sign_up, only=["cup_more"])
        moving = await command(server, organiser, sign_up.place, "tournament", starts_in="3d")
        await self._press(organiser, await reply_to(moving), "cup_move")

    def _place(self) -> Place:
        return self._server.new_place()._replace(locale=self._locale)

    async def _command(self, user: int, name: str, **options: Any) -> Message:
        return await reply_to(await command(self._server, user, self._place(), name, **options))

    async def _press(self, user: int, message: Message, action: str) -> Message:
        self.tried.add(action)
        return await reply_to(await press(self._server, user, message, buttons(message)[action]))

    async def _pick(self, user: int, message: Message, id: str, value: str) -> None:
        data = {"custom_id": id, "component_type": 3, "values": [value]}
        await (await self._server.interact(user, message.place, data, message)).seconds()

    async def _play_out(self, board: Message) -> None:
        async with asyncio.timeout(20):
            while "review" not in (offered := buttons(board)):
                if move := next((a for a in ("keep", "quick", "roll") if a in offered), None):
                    await self._press(Duel(self._server, board, (0, 0)).mover, board, move)
                else:
                    await asyncio.sleep(0.01)

    async def _explore(self, user: int, message: Message, only: Sequence[str] = ()) -> None:
        for part in list(walk(message.components)):
            action = part.get("custom_id", ":").split(":")[1]
            wanted = action in only if only else not action.endswith(SKIPPED)
            if not (action and wanted) or action in self.tried or part.get("disabled"):
                continue
            self.tried.add(action)
            for option in part.get("options", ()) if action != "admin_language" else ():
                await self._pick(user, message, part["custom_id"], option["value"])
            if "label" in part:
                call = await press(self._server, user, message, part["custom_id"])
                if await call.seconds() and call.original and call.original.private:
                    await self._explore(user, call.original)


async def measure(folder: Path) -> None:
    async with Loopback([1 << 22]) as server, _bot(server, folder) as bot:
        report("After a first start on an empty database", bot.memory / 1e6, "MB")
        report("Kinds of button and menu tried in each language", await _every_screen(server), "")
        report("Peak through every screen in five languages", _peak(bot), "MB", MOST_MB)
        for house_rule in (False, True):
            for format, length in LONGEST.items():
                duel = await Duel.begin(server, format=format, length=length, house_rule=house_rule)
        report("Peak once every longest match has been solved too", _peak(bot), "MB")
        report("Errors in the bot's log", bot.log.count("Traceback"), "", 0)

    for shortcut in ("keep_heap_small", "SMALL_BLOCKS"):
        await _without(shortcut, folder / shortcut)

    (folder / "board.json").write_text(json.dumps(duel.board.components))
    async with (
        Loopback([1 << 22]) as server,
        Process(server, folder, "-m", "bench.idle_bot", "board.json") as idle,
    ):
        board = Message(server.new_id(), server.new_place(), duel.board.components)
        for _ in range(100):
            await reply_to(await press(server, 1, board, "ship:roll"))
        report("Peak of a do-nothing bot", _peak(idle), "MB")


async def _without(shortcut: str, folder: Path) -> None:
    async with (
        Loopback([1 << 22]) as server,
        _bot(server, folder, "-m", "bench.untuned", shortcut) as bot,
    ):
        await _every_screen(server)
        report(f"Peak through every screen without {shortcut}", _peak(bot), "MB")


def _bot(server: Loopback, folder: Path, *program: str) -> Process:
    """With a .env file, as most hosts have one, and reading it loads a library."""
    now = server.clock.now()
    server.clock.skip(next_month(int(now * 1000) // DAY + 1) * DAY / 1000 - MONTH_LEFT - now)
    folder.mkdir(exist_ok=True)
    (folder / ".env").write_text("LOG_LEVEL=INFO\n")
    return Process(server, folder, *program)


async def _every_screen(server: Loopback) -> int:
    await Visitor(server, LOCALES[0]).crown()
    for locale in LOCALES:
        visitor = Visitor(server, locale)
        await visitor.tour()
    return len(visitor.tried)


def _peak(process: Process) -> float:
    """The most resident memory that Linux has seen, in MB."""
    status = Path(f"/proc/{process.running.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
