"""Totals agree with a recount of the test's own, whatever comes between a correction's steps."""

import random
from collections import defaultdict
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count, groupby
from unittest.mock import patch

import pytest
from sqlalchemy import select

from bot.runtime import scheduler
from data.errors import StoreError
from data.queries import corrections, recounts
from data.queries.matches import Change
from data.records import DAY, Figures, MatchRow, Outcome, Player, Shards
from data.schema import metadata, results, rivalries, tallies
from tests.bot.conftest import GUILD, Game
from tests.support.world import eventually

pytestmark = pytest.mark.both_databases

MEMBERS = ANNE, BEN, CLEO = 7654321, 7654322, 7654323
NEW_YEAR = 20_454 * DAY


class Killed(BaseException):
    pass


class Harbour:
    """Ends random matches, and keeps its own list of the results that should be stored."""

    def __init__(self, game):
        self.game, self.store, self.dice = game, game.store, random.Random(654)
        self.now, self.ids, self.standing = NEW_YEAR - 3 * DAY, count(1), {}

    async def play(self, times=1, *, players=None, ahead=0):
        dice = self.dice
        for _ in range(times):
            self.now += dice.choice([1] * 12 + [2 * DAY])
            level = None if players else dice.choice([None] * 4 + ["captain", "allhands"])
            seated = players or dice.sample(MEMBERS, 1 if level else dice.choice([2, 2, 2, 3]))
            winner = seated[0] if level == "allhands" else dice.choice([*seated, seated[0]])
            figures = {
                id: Figures(
                    1, int(id == winner), 2, 1, 0, 3, *(dice.random() for _ in range(3))
                )._replace(faces=tuple(dice.choices(range(9), k=6)))
                for id in seated
            }
            row = MatchRow(*[None] * 19)._replace(id=next(self.ids), guild_id=GUILD, opened_at=0)
            row = row._replace(kind="open", channel_id=1, level="", language="", seed="")
            row = row._replace(house_rule=False)
            await self.store.matches.open(row, [Player(id, "Sailor") for id in seated])
            row = row._replace(ending="won", ended_at=self.now + ahead)
            outcome = Outcome(figures, tuple(seated), level)
            await self.store.matches.save(Change(row.id, 0, [], row, outcome=outcome))
            self.standing |= {(row.id, id): level for id in seated}

    def keep(self, wanted):
        self.standing = {k: level for k, level in self.standing.items() if wanted(*k, level)}

    async def void(self, match_id=None):
        voided = match_id or self.dice.choice(sorted(self.standing))[0]
        await self.store.corrections.void(GUILD, voided)
        self.keep(lambda match, member, level: match != voided)

    async def void_and_finish(self):
        await self.void()
        await self.store.corrections.finish(GUILD)

    async def reset(self):
        first_after = next(self.ids)
        self.keep(lambda match, member, level: level == "captain" or match > first_after)
        await self.store.corrections.reset(GUILD)

    async def forget(self):
        self.keep(lambda match, member, level: member != ANNE)
        await self.store.corrections.forget(ANNE, self.now)

    @contextmanager
    def before_each(self, method, interruption):
        """Interrupt each of the database's reads or writes, except the interruption's own."""
        database, busy = self.store.database, []
        real = getattr(database, method)

        async def interrupted(*arguments, **values):
            if not busy:
                busy.append(True)
                try:
                    await interruption()
                finally:
                    busy.clear()
            return await real(*arguments, **values)

        with patch.object(database, method, interrupted):
            yield

    def failing(self, error, after):
        writes = count()

        async def fail():
            if next(writes) >= after:
                raise error

        return self.before_each("write", fail)

    async def check(self):
        rows = self.store.database.rows
        stored = await rows(select(results).order_by(results.c.ended_at, results.c.match_id))
        assert {(r.match_id, r.user_id): r.level for r in stored} == self.standing
        assert {(t[1], t[2]): list(t[3:]) for t in await rows(select(tallies))} == recount(stored)
        met = defaultdict(list)
        for r in stored:
            if r.lineup and not r.level:
                met[r.lineup, r.user_id].append(r.won)
        assert sorted(map(tuple, await rows(select(rivalries)))) == sorted(
            (GUILD, *key, len(wins), sum(wins)) for key, wins in met.items()
        )
        assert not await self.store.corrections.unfinished(Shards())
        assert not await self.store.corrections.half_forgotten()


def recount(stored):
    in_scope = defaultdict(list)
    for r in stored:
        day = datetime.fromtimestamp(r.ended_at // 1000, UTC)
        year, week, _ = day.isocalendar()
        ranked = ["all", f"m-{day.year}-{day.month:02}", f"w-{year}-{week:02}"] * r.counted
        scopes = {
            None: ["every", *ranked],
            "captain": ["every", "captain"],
            "allhands": [f"allhands-{each}" for each in ranked],
        }
        for scope in scopes[r.level]:
            in_scope[scope, r.user_id].append(r.figures)
    totals = {}
    for key, figures in in_scope.items():
        *numbers, _, _, faces, scores = zip(*figures, strict=True)
        runs = [won * len(list(run)) for won, run in groupby(numbers[1])]
        counts = [list(map(sum, zip(*each, strict=True))) for each in (faces, scores)]
        sums = [pytest.approx(sum(each), rel=1e-12) for each in numbers]
        totals[key] = [*sums, runs[-1], max(runs), *counts]
    return totals


@pytest.fixture
async def harbour(migrated_url, monkeypatch, caplog):
    monkeypatch.setattr(corrections, "STEP", 6)
    monkeypatch.setattr(recounts, "PAGE", 6)
    game = Game(migrated_url)
    await game.store.database.open(Shards())
    yield Harbour(game)
    await game.tasks.finish(1)
    await game.close()
    assert "ERROR" not in [record.levelname for record in caplog.get_records("call")]


@pytest.mark.parametrize("seed", range(2))
async def test_matches_and_voids_between_the_steps_of_a_correction(harbour, seed):
    async def sometimes():
        luck = harbour.dice.random()
        if luck < 0.15:
            await harbour.play()
        elif luck < 0.18 and harbour.standing:
            await harbour.void()

    harbour.dice.seed(seed)
    await harbour.play(40)
    for correct in [harbour.void_and_finish] * 4 + [harbour.reset]:
        with harbour.before_each("rows", sometimes), harbour.before_each("write", sometimes):
            await correct()
        await harbour.store.corrections.finish(GUILD)
        await harbour.check()
    await harbour.play(20)
    await harbour.forget()
    await harbour.check()


async def test_a_recount_ends_though_its_members_never_stop_playing(harbour):
    await harbour.play(10, players=[ANNE, BEN])
    await harbour.void(2)
    with harbour.before_each("write", lambda: harbour.play(players=[ANNE, BEN])):
        await harbour.store.corrections.finish(GUILD)
    assert len(harbour.standing) == 2 * (10 - 1 + 2)  # one write for each of them
    await harbour.check()


MEANWHILE = {
    "a match with an earlier date": lambda harbour: harbour.play(players=[ANNE, BEN]),
    "another void": lambda harbour: harbour.void(2),
    "a forgetting": Harbour.forget,
}


@pytest.mark.parametrize("event", MEANWHILE)
async def test_between_a_recounts_reading_and_its_commit(harbour, event):
    async def once():
        if next(turns) == 0:
            await MEANWHILE[event](harbour)

    turns = count()
    await harbour.play(8, players=[ANNE, BEN])
    await harbour.play(players=[ANNE, BEN], ahead=400 * DAY)  # by a wrong clock
    await harbour.void(1)
    with harbour.before_each("write", once):
        await harbour.store.corrections.finish(GUILD)
    await harbour.check()
    stored = [await harbour.store.database.rows(t.select()) for t in metadata.sorted_tables]
    assert (str(ANNE) in str(stored)) == (event != "a forgetting")


@pytest.mark.parametrize("forgotten", ["never", "before", "meanwhile"])
async def test_a_void_frees_its_place_among_the_days_counted_matches(harbour, forgotten):
    async def after_the_first_step():
        if next(writes) == 1:
            await harbour.void(2)

    writes = count()
    with patch.object(harbour.dice, "choice", lambda options: options[0]):
        await harbour.play(7, players=[ANNE, BEN])
    if forgotten == "meanwhile":
        with harbour.before_each("write", after_the_first_step):
            await harbour.forget()
    else:
        if forgotten == "before":
            await harbour.forget()
        await harbour.void(2)
    await harbour.store.corrections.finish(GUILD)
    counted = select(results.c.match_id).where(results.c.counted).distinct()
    assert sorted(id for (id,) in await harbour.store.database.rows(counted)) == [1, 3, 4, 5, 6]
    await harbour.check()


@pytest.mark.parametrize("correction", ["void_and_finish", "reset", "forget"])
async def test_the_next_start_finishes_what_a_kill_cut_short(harbour, correction):
    for writes in count(1):
        await harbour.play(14, players=[ANNE, BEN])
        try:
            with harbour.failing(Killed, after=writes):
                await getattr(harbour, correction)()
            break
        except Killed:
            harbour.game.resume()
            await harbour.game.settle()
        await harbour.check()
        if writes == 7:
            break
    assert writes > 2
    await harbour.check()


async def test_what_is_played_after_a_reset_that_was_cut_short_stays(harbour):
    await harbour.play(20)
    with harbour.failing(Killed, after=2), suppress(Killed):
        await harbour.reset()
    await harbour.play(5)
    harbour.game.resume()
    await harbour.game.settle()
    await harbour.check()


@pytest.mark.parametrize("correction", ["void_and_finish", "reset", "forget"])
async def test_one_that_an_outage_cut_short_is_tried_again(harbour, correction, monkeypatch):
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", (0.01,))
    await harbour.play(14, players=[ANNE, BEN])
    with harbour.failing(StoreError("away"), after=1), pytest.raises(StoreError):
        await getattr(harbour, correction)()
    await eventually(lambda: not harbour.game.scheduler._jobs.get(harbour.store.corrections))
    await harbour.check()
