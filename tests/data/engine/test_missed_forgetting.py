"""A process that misses another's forgetting never writes the member back, and catches up."""

import pytest

from bot.rules import Format, Rules
from bot.tables import seating
from bot.tables.modes import Kind
from bot.tables.table import Ending
from bot.tournaments.tournament import Tournament
from data.records import Player, Shards
from data.schema import metadata
from tests.bot.conftest import CHANNEL, GUILD
from tests.support.world import eventually

ANNE, BEN = 987654321987654321, 876543210876543210
THERE = Shards(2, (1,))
# Refuses the id even for a moment, so that no later cleaning can hide a write.
TRIPWIRE = """
CREATE FUNCTION trip() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF NEW::text ~ '{}' THEN RAISE 'written back to %', TG_TABLE_NAME; END IF;
    RETURN NEW;
END $$
"""


def sailor(id):
    return Player(id, f"Sailor {id}")


@pytest.fixture
async def database_url(cluster):
    return await cluster.new_database()


@pytest.fixture
async def here(new_game):
    return await new_game(shards=Shards(2, (0,)))


@pytest.fixture
async def there(new_game, line, database_url, caplog):
    yield await new_game(line.to(database_url), THERE)
    assert "ERROR" not in [record.levelname for record in caplog.get_records("call")]


@pytest.fixture
def miss(here, there, line, monkeypatch):
    """Forget members during a cut. Afterwards `there` can write, and does not listen yet."""

    async def run(*user_ids):
        await there.settle()
        monkeypatch.setattr("data.engine.postgres.RECLAIM_SECONDS", 3600)
        line.cut()
        for user_id in user_ids:
            await here.forgetting.forget(user_id)
        assert await stored(here, *user_ids) == []

        async def arm(connection):
            await connection.exec_driver_sql(TRIPWIRE.format("|".join(map(str, user_ids))))
            for name in metadata.tables:
                await connection.exec_driver_sql(
                    f"CREATE TRIGGER trip AFTER INSERT OR UPDATE ON {name} "
                    "FOR EACH ROW EXECUTE FUNCTION trip()"
                )

        await here.store.database.write(arm)

    return run


async def stored(game, *user_ids):
    rows = str([await game.store.database.rows(each.select()) for each in metadata.sorted_tables])
    return [id for id in user_ids if str(id) in rows]


def ids(players):
    return [player.id for player in players]


async def lobby(game, host, *others):
    session = await game.open(host, kind=Kind.OPEN, channel=CHANNEL + 1)
    for id in others:
        await game.tables.change(session, lambda table, id=id: seating.join(table, sailor(id)))
    return session


async def cup(game, organiser, *others):
    rules = Rules.of(Format.SINGLE)
    session = await game.tournaments.open(GUILD, CHANNEL, sailor(organiser), rules, "en")
    for id in others:
        await game.tournaments.change(session, lambda each, id=id: each.join(sailor(id)))
    return session


async def contest(game, host, scores):
    where = {"guild_id": GUILD, "channel_id": CHANNEL, "language": "en"}
    session = await game.contests.open(minutes=3, host_id=host, turns=1, house_rule=False, **where)
    for id, score in scores.items():
        entry = game.tables.get(await game.contests.entries.enter(session, sailor(id), "en"))
        await game.settle()
        await game.turns(entry, score)
    return session


async def test_a_match_ends(there, miss):
    session = await there.open(ANNE, 2, format=Format.SINGLE)
    await there.turns(session, 12)
    await miss(ANNE)
    await there.tables.change(session, lambda t: t if t.ending else there.referee.forfeit(t, 2))
    assert (ids(session.table.players), session.table.winner) == ([None, 2], 1)


async def test_someone_joins_a_lobby_that_has_lost_two(there, miss):
    session = await lobby(there, ANNE, 2, BEN)
    await miss(ANNE, BEN)
    await there.tables.change(session, lambda table: seating.join(table, sailor(3)))
    assert ids(session.table.players) == [2, 3]


@pytest.mark.parametrize("before", [(ANNE, 2), (2, ANNE)])
async def test_someone_signs_up(there, miss, before):
    session = await cup(there, *before)
    await miss(ANNE)
    await there.tournaments.change(session, lambda each: each.join(sailor(3)))
    assert ids(session.tournament.entrants) == [2, 3]


async def test_a_final_is_due(there, miss):
    session = await cup(there, 1, 2, 3, ANNE)
    in_order = session.tournament.entrants[::-1]
    await there.tournaments.change(
        session, lambda t: Tournament.start(t)._replace(entrants=in_order)
    )
    await there.settle()
    first = there.tables.at(CHANNEL)
    loser = next(id for id in ids(first.table.players) if id != ANNE)
    await there.tables.change(first, lambda table: there.referee.forfeit(table, loser))
    await miss(ANNE)
    second = there.tables.at(CHANNEL)
    assert ANNE not in ids(second.table.players)
    await there.turns(second, 12, 2)
    await eventually(lambda: session.tournament.over)
    assert session.tournament.row.champion_id == second.table.players[second.table.winner].id


@pytest.mark.parametrize("best", [{ANNE: 12, 2: 10}, {ANNE: 12, BEN: 12, 2: 10}])
async def test_a_contest_closes(there, miss, best):
    session = await contest(there, ANNE, best | {3: 2, 4: 3})
    await miss(ANNE, BEN)
    await there.contests.close_early(session)
    if BEN in best:  # nobody comes to their roll-off, so the clock would seat them
        there.contests.wake(session)
        await there.settle()
        async with session.lock:
            session.overdue = True
    there.contests.wake(session)
    await eventually(lambda: session.over)
    assert ids(each.player for each in session.hands.ranking()) == [2, 4, 3]


async def everything_live(game):
    await contest(game, ANNE, {ANNE: 12, 2: 10})
    await cup(game, ANNE, 2)
    await lobby(game, ANNE, 2)
    await game.open(ANNE, 2, 3, channel=CHANNEL + 2)


async def assert_caught_up(game):
    await eventually(lambda: ids(game.tables.at(CHANNEL + 1).table.players) == [2])
    await game.settle()
    (contest,), (cup,) = game.contests, game.tournaments
    assert (contest.row.host_id, [entry.hand for entry in contest.hands]) == (None, [2])
    assert (cup.tournament.row.organiser_id, ids(cup.tournament.entrants)) == (None, [2])
    table = game.tables.at(CHANNEL + 2).table
    assert (ids(table.players), set(table.match.playing)) == ([None, 2, 3], {1, 2})


async def test_a_process_catches_up_as_it_reconnects_and_spares_a_fresh_start(here, there, line):
    await everything_live(there)
    line.up = False
    line.cut()
    await here.forgetting.forget(ANNE)
    afresh = await here.open(ANNE, 5, channel=CHANNEL + 3, format=Format.SINGLE)
    await here.turns(afresh, 12, 2)
    line.up = True
    await assert_caught_up(there)
    kept = await here.store.matches.get(afresh.table.id)
    assert (kept.row.ending, kept.players[0]) == (Ending.WON, sailor(ANNE))


async def test_a_cut_that_nobody_is_told_of_is_noticed_at_the_next_write(here, there, line):
    await everything_live(there)
    line.stall()
    await here.forgetting.forget(ANNE)
    await there.store.set_note("any", "write")
    await assert_caught_up(there)
    assert await stored(here, ANNE) == []


async def test_a_process_that_was_stopped_catches_up_as_it_starts(here, there, new_game):
    await everything_live(there)
    await there.close()
    await here.forgetting.forget(ANNE)
    restarted = await new_game(shards=THERE)
    await restarted.restore()
    restarted.resume()
    await assert_caught_up(restarted)
    assert await stored(here, ANNE) == []
