"""Holds all that the soak's members were shown to what the bot has stored."""

import json
from collections import Counter
from pathlib import Path

from bench.soak.audit.cups import cup_faults
from bench.soak.audit.daily import daily_faults, share_faults
from bench.soak.audit.leftovers import leftover_faults
from bench.soak.audit.matches import match_faults
from bench.soak.audit.promises import Fault
from bench.soak.audit.rounds import night_faults, round_faults
from bench.soak.audit.seasons import season_faults
from bench.soak.audit.slow import slow_faults
from bench.soak.play import Play
from bench.soak.scene import Scene, comes_true
from bench.soak.subjects import Kind
from bot.tables.table import Ending
from tests.support.players import press, words
from tests.support.process import Process


class Audit:
    def __init__(self, scene: Scene, play: Play) -> None:
        self._scene, self._play = scene, play
        self._rankings: dict[int, str] = {}  # by round
        self._pressed_again = False

    async def settle(self, seconds: float) -> set[Fault]:
        """Give the bot a while to put all right, and return what it has not."""
        return await self._scene.left_after(seconds, self._faults)

    async def press_again(self) -> None:
        """Press every Share again, and the Ranking of each round that had a void."""
        scene, server = self._scene, self._scene.server
        for _id, user, _name, board, button in self._play.voyages.shares:
            await (await press(server, user, board, button)).seconds()
        self._pressed_again = True
        for table in await scene.ledger.ended():
            if table.group_id and table.ending is Ending.VOID:
                await self._read_ranking(table.group_id)

    async def verify_records(self, bot: Process, folder: Path) -> set[Fault]:
        begun = {table.id for table in await self._scene.ledger.ended() if table.match}
        records = (await bot.shipbot("export", "--all")).stdout
        exported = {int(json.loads(line)["id"]) for line in records.splitlines()}
        faults = {Fault("a match was not exported", f"match {id}") for id in begun - exported}
        (folder / "all.jsonl").write_text(records)
        if (verified := await bot.shipbot("verify", "all.jsonl")).returncode:
            faults.add(Fault("the records do not verify", verified.stdout + verified.stderr))
        return faults

    async def coverage(self) -> Counter[str]:
        """How much there was to judge."""
        ledger, witness = self._scene.ledger, self._scene.witness
        counts = Counter(f"messages: {subject.kind}" for subject in witness.subjects.values())
        for table in await ledger.ended():
            if table.match and not table.mode.private:
                counts[f"{'slow ' * table.terms.slow}matches: {table.ending}"] += 1
        for cup in (await ledger.look()).cups.values():
            counts[f"{'planned ' * bool(cup.starts_at)}tournaments: {cup.stage}"] += 1
            calls = witness.posted(Kind.CALL, cup.channel_id)
            counts["planned tournaments: called again"] += len(calls) > 1
        for round in await ledger.rounds():
            counts.update({"rounds for all hands": 1, "roll-offs": round.roll_off})
            counts["game nights"] += bool(round.week)
        return counts

    async def _read_ranking(self, id: int) -> None:
        server, newest = self._scene.server, self._scene.witness.newest
        if message := newest(Kind.ROUND_WINNER, id) or newest(Kind.CARD, id):
            call = await press(server, server.new_id(), message, f"ship:hands_ranking:{id}")
            await call.seconds()
            await comes_true(lambda: any(map(words, call.messages)), 5)
            self._rankings[id] = "".join(map(words, call.messages))

    async def _faults(self) -> set[Fault]:
        scene, play, tables = self._scene, self._play, await self._scene.ledger.ended()
        lost_cards, shares = play.hands.lost_cards, play.voyages.shares
        unretired, waiting = await scene.ledger.unretired(), await scene.ledger.waiting()
        return {
            *(Fault("something was never retired", name) for name in unretired),
            *[fault async for fault in match_faults(scene, tables + waiting)],
            *[fault async for fault in cup_faults(scene, tables)],
            *[fault async for fault in round_faults(scene, tables, lost_cards, self._rankings)],
            *[fault async for fault in daily_faults(scene, tables, play.daily_posts)],
            *[fault async for fault in night_faults(scene, play.game_nights)],
            *[fault async for fault in season_faults(scene, tables, play.daily_posts)],
            *slow_faults(scene, tables + waiting, play.slow.left),
            *share_faults(scene, tables, shares, pressed_again=self._pressed_again),
            *leftover_faults(scene, tables + waiting),
        }
