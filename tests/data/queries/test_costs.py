"""What a job asks of the database does not grow with the history. SQLite's steps are counted."""

import shutil

import pytest
from sqlalchemy import Engine, event

from data.engine import scrubber
from data.records import DAY, Shards
from data.schema import all_hands, matches, tournaments, voyages
from data.store import Store
from tests.conftest import run_apart
from tests.support.history import everything, fill

GUILD, ANNE, BEN = 1 << 22, 11, 12
SIZES, START, SPAN = (300, 1200), 20_000 * DAY, 30 * DAY


@pytest.fixture(scope="module")
def histories(tmp_path_factory):
    """The path of each, and its last match. Tournaments, contests and voyages grow with it."""

    async def make(size):
        path = tmp_path_factory.mktemp("history") / "bot.db"
        async with Store(f"sqlite:///{path}") as store:
            await store.database.open(Shards())
            ids = await fill(store, GUILD, (ANNE, BEN), range(START, START + SPAN, SPAN // size))
            past = {"guild_id": 1, "channel_id": 1, "language": "en", "retired": True}
            cup = past | {"format": "wins", "length": 1, "stage": "finished", "organiser_id": 1}
            contest = past | dict.fromkeys(
                ("turns", "minutes", "closes_at", "roll_off", "pinged"), 1
            )
            sailed = {"guild_id": GUILD, "user_id": BEN, "score": 30, "streak": 1}
            await store.database.execute(
                tournaments.insert().values([cup | {"id": id} for id in ids]),
                all_hands.insert().values([contest | {"id": id} for id in ids]),
                voyages.insert().values(
                    [sailed | {"day": day, "match_id": id} for day, id in enumerate(ids)]
                ),
                matches.update().values(tournament_id=matches.c.id, bout=1),
            )
            made.append((path, (await store.matches.get(ids[-1])).row))

    made = []
    for size in SIZES:
        run_apart(make(size))
    return made


@pytest.fixture
def steps_of(histories, tmp_path, monkeypatch):
    """Runs a job on each history, and gives the steps of each of its commits and of all of it."""
    monkeypatch.setattr(scrubber, "SMALL_BYTES", 0)  # up to which a rebuild does read it all

    def connected(connection, _):
        def step():
            taken[connection] = taken.get(connection, 0) + 1

        connection.run_async(lambda driver: driver.set_progress_handler(step, 10))

    def committed(connection):
        commits.append(taken.pop(connection.connection.dbapi_connection, 0))

    async def run(job):
        found = []
        for number, (path, last) in enumerate(histories):
            async with Store(f"sqlite:///{shutil.copy(path, tmp_path / str(number))}") as store:
                await store.database.open(Shards())
                taken.clear()
                commits.clear()
                await job(store, last)
                found.append((list(commits), sum(commits) + sum(taken.values())))
        return found

    taken, commits, listeners = {}, [], {"connect": connected, "commit": committed}
    for name, listener in listeners.items():
        event.listen(Engine, name, listener)
    yield run
    for name, listener in listeners.items():
        event.remove(Engine, name, listener)


async def all_of(rows):
    return [row async for row in rows]


SHORT_JOBS = {
    "best total": lambda s, last: s.history.best_total(ANNE, last),
    "best voyage": lambda s, last: s.history.best_voyage(GUILD, BEN, 5000),
    "head to head": lambda s, last: s.stats.verdict(GUILD, [ANNE, BEN], last.id),
    "evening": lambda s, last: s.history.wins_in_channel(GUILD, 1, last.id),
    "recent": lambda s, last: s.stats.recent(GUILD, ANNE, 5),
    "titles": lambda s, last: s.stats.titles(GUILD, ANNE),
    "unfinished voyage": lambda s, last: s.stats.unfinished_voyage(GUILD, BEN),
    "latest": lambda s, last: s.matches.latest(GUILD, "won", 25),
    "live tables": lambda s, last: all_of(s.matches.unretired(Shards())),
    "live tournaments": lambda s, last: s.tournaments.unretired(Shards()),
    "live contests": lambda s, last: s.all_hands.unretired(Shards()),
    "last bouts": lambda s, last: s.tournaments.ended_since(last.ended_at),
    "what a void would take": lambda s, last: s.corrections.at_stake(last),
    "void": lambda s, last: s.corrections.void(GUILD, last.id),
    "forget a stranger": lambda s, last: s.corrections.forget(99, 0),
    "record voyage": lambda s, last: s.voyages.is_record(GUILD, 5000, 31),
    "day's podium": lambda s, last: s.leaderboards.podium(GUILD, 200),
    "voyages at sea": lambda s, last: s.voyages.at_sea(GUILD, 5000),
    "slow matches": lambda s, last: s.waiting.slow_seats(GUILD, ANNE),
    "resting tables": lambda s, last: s.waiting.soonest(Shards(), 5),
    "latest nights": lambda s, last: s.game_nights.latest(1, 3),
    "open night": lambda s, last: s.game_nights.any_open(1, 5000),
    "mark tries": lambda s, last: s.tries.mark(BEN, 30_000 * DAY),
}
LONG_JOBS = {
    "reset": lambda s, last: s.corrections.reset(GUILD),
    "forget": lambda s, last: s.corrections.forget(ANNE, 0),
    "erase": lambda s, last: s.servers.erase(GUILD),
}


@pytest.mark.parametrize("job", SHORT_JOBS)
async def test_a_short_job_costs_the_same(steps_of, job):
    (_, small), (_, large) = await steps_of(SHORT_JOBS[job])
    assert large <= 1.2 * small + 30


@pytest.mark.parametrize("job", LONG_JOBS)
async def test_no_commit_of_a_long_job_grows(steps_of, job):
    (small, _), (large, _) = await steps_of(LONG_JOBS[job])
    assert 0 < max(large) <= 1.2 * max(small)


async def test_reading_all_of_a_members_data_costs_the_same_for_each_match(steps_of):
    async def read(store, last):
        await everything(store, ANNE)
        await all_of(store.matches.of_member(ANNE))

    (_, small), (_, large) = await steps_of(read)
    assert 0 < large / SIZES[1] <= 1.05 * small / SIZES[0]
