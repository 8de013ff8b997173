"""Holds each stored match, tournament and round to what the soak's members were shown."""

import asyncio
import json
import re
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from bench.soak.round_audit import RoundAudit
from bench.soak.witness import CROWN, Witness
from bot.rules import steps
from bot.tables.rows import read_table
from bot.tables.table import Ending, Table
from bot.tournaments.tournament import FINAL
from data.periods import EVERY_MATCH
from data.records import Player, Shards
from data.store import Store
from tests.support.loopback import Loopback
from tests.support.players import buttons, words
from tests.support.process import Process

RETIRE_SECONDS = 90  # announcements that failed are tried again after a pause


class Audit:
    def __init__(
        self, server: Loopback, witness: Witness, store: Store, counts: Counter[str]
    ) -> None:
        self._server, self._witness, self._store, self._counts = server, witness, store, counts
        self._posts: dict[int, dict[int, str]] = defaultdict(dict)  # by channel and id

    async def faults(self, bot: Process, folder: Path) -> list[str]:
        faults = [] if await self._all_retired() else ["something that began was never retired"]
        records = (await bot.shipbot("export", "--all")).stdout
        (folder / "all.jsonl").write_text(records)
        if (verified := await bot.shipbot("verify", "all.jsonl")).returncode:
            faults.append(verified.stdout + verified.stderr)
        exported = {int(json.loads(line)["id"]) for line in records.splitlines()}
        for message in self._server.messages.values():
            if not message.private:
                self._posts[message.place.channel_id][message.id] = words(message)
        tables = [read_table(stored) async for stored in self._store.matches.ended()]
        begun = [table for table in tables if table.match]
        faults += [f"match {table.id}: {fault}" for table in begun for fault in self._shown(table)]
        faults += [f"match {t.id} was not exported" for t in begun if t.id not in exported]
        played = [table for table in begun if not table.group_id]
        faults += [f"match {table.id}: {fault}" for table in played for fault in self._end(table)]
        faults += [f"match {id} was shown and never finished" for id in self._witness.shown]
        won = [table for table in played if table.ending is Ending.WON]
        faults += self._announcements(won)
        faults += [fault async for fault in self._totals(won)]
        for id in self._witness.brackets:
            bouts = [table for table in tables if table.tournament_id == id]
            faults += [f"tournament {id}: {fault}" async for fault in self._tournament(id, bouts)]
        for name, count in (("matches", len(played)), ("tournaments", len(self._witness.brackets))):
            self._counts[name] = count
            faults += [] if count else [f"no {name} were played"]
        rounds = RoundAudit(self._server, self._witness, self._store, self._counts)
        return faults + await rounds.faults([table for table in tables if table.group_id])

    async def _all_retired(self) -> bool:
        for _ in range(RETIRE_SECONDS):
            left = [each async for each in self._store.matches.unretired(Shards()) if each.events]
            cups = [
                each for each in await self._store.tournaments.unretired(Shards()) if each.bouts
            ]
            if not (left or cups or await self._store.all_hands.unretired(Shards())):
                return True
            await asyncio.sleep(1)
        return False

    def _shown(self, table: Table) -> Iterator[str]:
        states = {m.version: m for m in steps(table.rules, len(table.players), table.events)}
        latest: dict[int, int] = {}
        for message_id, version, text, is_late in self._witness.shown.pop(table.id, []):
            if version >= latest.get(message_id, 0):
                latest[message_id] = version
            elif not is_late:
                yield f"the board went back to version {version}"
            match = states.get(version)
            if match is None or match.over:
                yield f"version {version} was shown and lost"
                continue
            turn, mover = match.turn, table.players[match.mover].id
            told = (f"<@{mover}>", f"-# {turn.rolls_left} roll")
            if _free_dice(text) != turn.free or not all(part in text for part in told):
                yield f"version {version} was shown with other dice"

    def _end(self, table: Table) -> Iterator[str]:
        if table.ending is not Ending.WON:
            yield f"it ended as {table.ending}"
        elif _verdict(table) not in self._posts[table.channel_id].get(table.message_id or 0, ""):
            yield "its board does not name the winner"

    def _announcements(self, won: list[Table]) -> Iterator[str]:
        """Where the bot has only a token, a kill can lose one and the library can repeat one."""
        boards = {table.message_id for table in won}
        wins = Counter((table.channel_id, _verdict(table)) for table in won)
        for (channel, verdict), count in wins.items():
            told = sum(verdict in t for id, t in self._posts[channel].items() if id not in boards)
            if told != count and self._server.gateway.admits(self._server.places[channel]):
                yield f'channel {channel} was told "{verdict}" {told} times, and not {count}'

    async def _totals(self, won: list[Table]) -> AsyncIterator[str]:
        played = Counter((table.guild_id, player.id) for table in won for player in table.players)
        wins = Counter((table.guild_id, _winner(table).id) for table in won)
        for (guild, user), count in played.items():
            totals = await self._store.stats.totals(guild, user or 0, [EVERY_MATCH])
            if totals[EVERY_MATCH][:2] != (count, wins[guild, user]):
                yield f"the matches of member {user} are not counted exactly once"

    async def _tournament(self, id: int, bouts: list[Table]) -> AsyncIterator[str]:
        finals = [table for table in bouts if table.bout == FINAL]
        if len(finals) != 1 or any(table.ending is not Ending.WON for table in bouts):
            yield f"its matches ended as {[(table.bout, table.ending) for table in bouts]}"
            return
        champion, guild = _winner(finals[0]), finals[0].guild_id
        entrants = {player.id: player.name for table in bouts for player in table.players}
        losses = Counter(p.id for table in bouts for p in table.players if p != _winner(table))
        if losses != Counter(entrants.keys() - {champion.id}):
            yield "not everyone but the champion lost exactly once"
        if len({table.bout for table in bouts}) != len(bouts):
            yield "a match was played twice"
        for user in entrants:
            if await self._store.stats.titles(guild, user or 0) != (user == champion.id):
                yield f"member {user} has the wrong number of titles"
        brackets = list(self._witness.brackets[id].values())
        crowning = f"{CROWN} {champion.name} wins the tournament!"
        posts = self._posts[brackets[0].place.channel_id].values()
        if (crownings := list(posts).count(crowning)) != 1:
            yield f"{crownings} messages crown the champion"
        ended = [words(message) for message in brackets if crowning in words(message)]
        if not ended and any(message.id in self._witness.overwritten for message in brackets):
            self._counts["finished brackets that a late edit and a kill left outdated"] += 1
        elif not any(set(re.findall(r"sailor\d+", t)) == {*entrants.values()} for t in ended):
            yield "no bracket shows its champion and those who played"
        elif any("cup_cancel" in buttons(message) for message in brackets):
            self._counts["tournaments that left a spare sign-up"] += 1


def _free_dice(board: str) -> tuple[int, ...]:
    """Those in the mover's hand, as our emoji or as the keycaps that stand in for them."""
    hand = "".join(re.findall(r"(?m)^# .*", board))  # a board may leave it out before a roll
    faces = re.findall(r"(?<=<:die)[1-6]|[1-6](?=\N{VARIATION SELECTOR-16})", hand)
    return tuple(map(int, faces))


def _winner(table: Table) -> Player:
    assert table.winner is not None
    return table.players[table.winner]


def _verdict(table: Table) -> str:
    return f"🏆 {_winner(table).name} wins"
